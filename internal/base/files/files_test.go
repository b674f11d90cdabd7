package files

import (
	"os"
	"path/filepath"
	"testing"

	"pgregory.net/rapid"

	_ "agent-browser/internal/dev/seeded"
)

func TestANameStaysInItsFolderAndOverwritesNothing(t *testing.T) {
	dir, taken := t.TempDir(), map[string]bool{}
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.OneOf(rapid.StringMatching(`(\.\./|/|\\|\.|a|\x00|\.gitignore){0,6}`), rapid.StringN(0, 400, -1)).Draw(t, "name")
		path, err := Reserve(dir, name)
		if err != nil || filepath.Dir(path) != dir || taken[path] || filepath.Base(path)[0] == '.' {
			t.Fatalf("got %q, %v", path, err)
		}
		if taken[path] = true; CheckName("test", name) == nil && filepath.Dir(filepath.Join(dir, name)) != dir {
			t.Fatal("a name that leaves the folder passed the check")
		}
	})
}

func TestOnlyOurOwnOldFilesAreRemoved(t *testing.T) {
	dir := t.TempDir()
	if err := Write(filepath.Join(dir, "0-mine.png"), nil); err != nil {
		t.Fatal(err)
	}
	var newest string
	for range 5 {
		newest, _ = WriteDated(dir, ".png", []byte("x"), 2)
	}
	entries, _ := os.ReadDir(dir)
	if _, err := os.Stat(newest); err != nil || len(entries) != 3 || entries[0].Name() != "0-mine.png" {
		t.Errorf("got %v, %v", entries, err)
	}
}
