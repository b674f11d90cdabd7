package guest

import (
	"io/fs"
	"strings"
	"syscall"
	"testing"

	"agent-browser/internal/base/fault"
)

// macOS answers EPERM for another app's data folder.
func TestAForbiddenDataFolderIsNamed(t *testing.T) {
	_, err := findChromeIn([]string{"Edge", "Chrome"}, "browser", func(path string) ([]byte, error) {
		if strings.HasPrefix(path, "Edge") {
			return nil, fs.ErrNotExist
		}
		return nil, &fs.PathError{Op: "open", Path: path, Err: syscall.EPERM}
	})
	if failure := fault.From(err); !strings.Contains(failure.Message, "DevToolsActivePort: operation not permitted") || !strings.Contains(failure.Hint, "Full Disk Access") {
		t.Fatalf("got %+v", failure)
	}
}
