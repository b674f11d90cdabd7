package saves

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"agent-browser/internal/base/files"
)

func TestASaveIsKnownAtOnceAndOnlyOnce(t *testing.T) {
	root := t.TempDir()
	w, err := Watch(root, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	w.add(root, false)
	var since time.Time
	for _, name := range []string{"a.js", "b.css", "a.js", ".hidden"} {
		if err := os.WriteFile(filepath.Join(root, name), []byte(name), 0o600); err != nil {
			t.Fatal(err)
		}
		var paths []string
		for _, save := range w.Since(since) {
			paths, since = append(paths, save.Path), save.At
		}
		if want := slices.DeleteFunc([]string{name}, isPassedOver); !slices.Equal(paths, want) {
			t.Errorf("after saving %s, got %v", name, paths)
		}
	}
}

func TestARouteThatIsNamedLikeAToolsFolderIsWatched(t *testing.T) {
	root := t.TempDir()
	saveAll := func() {
		for _, name := range []string{"package.json", "coverage/index.html", "app/coverage/page.jsx"} {
			if err := files.Write(filepath.Join(root, name), nil); err != nil {
				t.Fatal(err)
			}
		}
	}
	saveAll()
	w, err := Watch(root, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	w.add(root, false)
	saveAll()
	var paths []string
	for _, save := range w.Since(time.Time{}) {
		paths = append(paths, save.Path)
	}
	if !slices.Equal(paths, []string{"package.json", "app/coverage/page.jsx"}) {
		t.Error(paths)
	}
}
