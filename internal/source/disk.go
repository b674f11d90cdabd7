package source

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"agent-browser/internal/base/files"
	"agent-browser/internal/base/lazy"
)

const (
	deepestServedFolder = 3
	mostSearchedFolders = 1000
)

var (
	servedFolders = []string{"public", "static", "www", "wwwroot"}
	builtFolders  = []string{"node_modules", "vendor", "dist", "build", "out", "venv"}
	// Astro maps a component's script to a reprinted copy of it, whose lines are others.
	scriptOfAstro = lazy.Regexp(`(\?|%3F)astro&type=script`)
	punctuation   = lazy.Regexp(`\W+`)
)

// onDisk completes a path that starts at the server's folder, which may lie below the project's. It does so only if just one file fits.
func (r *Resolver) onDisk(file string) string {
	if r.Root == "" || !filepath.IsLocal(file) || strings.Contains(file, ":") || files.Exists(filepath.Join(r.Root, file)) {
		return file
	}
	if r.folders == nil {
		r.folders = upperFolders(r.Root)
	}
	var found []string
	for _, folder := range r.folders {
		// A bare name says too little, unless the folder is one that servers hand out.
		if (strings.Contains(file, "/") || slices.Contains(servedFolders, path.Base(folder))) && files.Exists(filepath.Join(r.Root, folder, file)) {
			found = append(found, path.Join(folder, file))
		}
	}
	if len(found) != 1 {
		return file
	}
	return found[0]
}

func upperFolders(root string) []string {
	folders := []string{""}
	for i := 0; i < len(folders) && len(folders) < mostSearchedFolders && strings.Count(folders[i], "/")+1 < deepestServedFolder; i++ {
		entries, _ := os.ReadDir(filepath.Join(root, folders[i])) // a folder that cannot be read holds nothing
		for _, entry := range entries {
			if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && !slices.Contains(builtFolders, entry.Name()) {
				folders = append(folders, path.Join(folders[i], entry.Name()))
			}
		}
	}
	return folders
}

func (r *Resolver) readOwn(file string) (content string, isOwn bool) {
	if r.Root == "" || !filepath.IsLocal(file) {
		return "", false
	}
	data, err := files.ReadText(filepath.Join(r.Root, file), LargestScript)
	return string(data), err == nil
}

// lineOfExcerpt finds the one line of a frame's file that has the words of its line in the map's copy, or gives 0.
func (r *Resolver) lineOfExcerpt(linked *linkedMap, frame Frame) (found int) {
	if linked == nil || len(linked.SourcesContent) != 1 || linked.SourcesContent[0] == nil {
		return 0
	}
	wanted := punctuation().ReplaceAllString(lineAt(*linked.SourcesContent[0], frame.Line), "")
	original, _ := r.readOwn(frame.File)
	for i, line := range strings.Split(original, "\n") {
		if wanted != "" && strings.Contains(punctuation().ReplaceAllString(line, ""), wanted) {
			if found > 0 {
				return 0
			}
			found = i + 1
		}
	}
	return found
}

func lineAt(content string, number int) string {
	if lines := strings.Split(content, "\n"); number >= 1 && number <= len(lines) {
		return lines[number-1]
	}
	return ""
}
