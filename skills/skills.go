// Package skills holds the skill that teaches an agent this tool, and installs it.
package skills

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"agent-browser/internal/base/files"
)

// Name is the skill's name, and its folder's.
const Name = "agent-browser"

// manifestName records what was installed, so that an edit can be told from an older release.
const manifestName = ".installed.json"

//go:generate go run ./reference agent-browser/references/commands.md
//go:embed agent-browser
var embedded embed.FS

// Files maps each of the skill's files, by its slash path, to its content.
func Files() map[string][]byte {
	content := map[string][]byte{}
	_ = fs.WalkDir(embedded, Name, func(path string, entry fs.DirEntry, _ error) error { // embedded files can always be read
		if !entry.IsDir() {
			content[strings.TrimPrefix(path, Name+"/")], _ = embedded.ReadFile(path)
		}
		return nil
	})
	return content
}

// Condition is the state of an installed skill.
type Condition string

// The values of Condition.
const (
	Missing Condition = "missing"
	Current Condition = "current"
	// Stale is another release's skill, as it was installed.
	Stale  Condition = "stale"
	Edited Condition = "edited"
)

// Git may change line endings, which is no edit.
func digest(content []byte) string {
	return fmt.Sprintf("%x", sha256.Sum256(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))))
}

// Inspect compares the skill in a skills folder with this release's.
func Inspect(skillsDir string) Condition {
	dir := filepath.Join(skillsDir, Name)
	var installed map[string]string
	data, _ := os.ReadFile(filepath.Join(dir, manifestName))
	_ = json.Unmarshal(data, &installed) // without a manifest, any difference is an edit
	present, current := 0, 0
	for name, content := range Files() {
		onDisk, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			continue
		}
		if present++; digest(onDisk) == digest(content) {
			current++
		} else if digest(onDisk) != installed[name] {
			return Edited
		}
	}
	switch {
	case present == 0:
		return Missing
	case current == len(Files()):
		return Current
	}
	return Stale
}

// Install writes the skill into a skills folder, over whatever is there.
func Install(skillsDir string) error {
	dir := filepath.Join(skillsDir, Name)
	installed := map[string]string{}
	for name, content := range Files() {
		installed[name] = digest(content)
		if err := files.WriteShared(filepath.Join(dir, name), content); err != nil {
			return err
		}
	}
	manifest, _ := json.MarshalIndent(installed, "", "  ") // strings always encode
	return files.WriteShared(filepath.Join(dir, manifestName), append(manifest, '\n'))
}
