package flow

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/home"
	"agent-browser/internal/flow/format"
)

func isFlow(name string) bool {
	stem, found := strings.CutSuffix(strings.ToLower(name), format.Extension)
	// Flow, the type checker, has files such as index.js.flow.
	return found && name[0] != '.' && !slices.Contains([]string{".js", ".jsx", ".mjs", ".cjs"}, filepath.Ext(stem))
}

// discover lists the flows at and under the paths.
func discover(dir string, paths []string) (found []string, err error) {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	for _, written := range paths {
		root := home.Resolve(dir, written)
		if info, err := os.Stat(root); err != nil {
			return nil, fault.File(err, "find flows")
		} else if !info.IsDir() {
			found = append(found, root)
			continue
		}
		err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			// Another worktree inside this one has flows of its own.
			name := entry.Name()
			if entry.IsDir() && path != "." && (name == "node_modules" || name[0] == '.' && name != ".agent-browser" || files.Exists(filepath.Join(root, path, ".git"))) {
				return fs.SkipDir
			}
			if !entry.IsDir() && isFlow(name) {
				found = append(found, filepath.Join(root, path))
			}
			return nil
		})
		if err != nil {
			return nil, fault.File(err, "find flows")
		}
	}
	slices.Sort(found)
	return slices.Compact(found), nil
}
