package install

import (
	"archive/tar"
	"compress/gzip"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestAnAlteredDriverFromNpmsRegistryIsRefusedUnrun(t *testing.T) {
	dir := t.TempDir()
	ran := filepath.Join(dir, "ran")
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		packed := gzip.NewWriter(w)
		archive := tar.NewWriter(packed)
		_ = archive.AddFS(fstest.MapFS{
			"package/cli.js":            {Mode: 0o644, Data: []byte(`require("fs").writeFileSync(process.env.RAN, "")`)},
			"package/lib/coreBundle.js": {Mode: 0o644, Data: []byte("pageError.location.url pageError.location.lineNumber pageError.location.columnNumber")},
		})
		_, _ = archive.Close(), packed.Close()
	}))
	defer mirror.Close()
	t.Setenv("RAN", ran)
	t.Setenv(registryVariable, "")
	t.Setenv("npm_config_registry", mirror.URL)
	if err := download(t.Context(), filepath.Join(dir, "driver")); err == nil || !strings.Contains(err.Error(), "as it was published") {
		t.Errorf("got %v", err)
	}
	if _, err := os.Stat(ran); err == nil {
		t.Error("the altered driver ran")
	}
}
