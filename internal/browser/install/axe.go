package install

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/home"
	"agent-browser/internal/base/text"
)

const (
	// AxeVersion is the release of axe-core that audit runs.
	AxeVersion = "4.14.1"
	// axeHash is the SHA-256 of that release's axe.min.js.
	axeHash    = "29348999450cdf2849a8e70b7912fc2da85a849da39c0d0d5394f51d4a9ed95c"
	axeFile    = "axe-core-" + AxeVersion + ".min.js"
	largestAxe = 8 << 20
)

func isAxe(script []byte) bool { return fmt.Sprintf("%x", sha256.Sum256(script)) == axeHash }

func findAxe() (string, bool) {
	for _, cache := range home.CacheDirs() {
		if script, err := os.ReadFile(filepath.Join(cache, axeFile)); err == nil && isAxe(script) {
			return string(script), true
		}
	}
	return "", false
}

// EnsureAxe returns axe-core's script, which it first fetches with npm unless an intact copy is installed.
func EnsureAxe(ctx context.Context) (string, error) {
	if script, ok := findAxe(); ok {
		return script, nil
	}
	lock, err := lockCache(ctx)
	if err != nil {
		return "", err
	}
	defer func() { _ = lock.Unlock() }()
	if script, ok := findAxe(); ok {
		return script, nil
	}
	cache := filepath.Dir(lock.Path())
	script, err := downloadAxe(ctx, filepath.Join(cache, "axe-core.partial"))
	if err != nil {
		return "", fault.New(fault.NotInstalled, "cannot install axe-core %s: %v", AxeVersion, err).
			WithHint("check that npm is installed and reaches its registry; `audit --only layout,keyboard` works without axe-core")
	}
	return string(script), files.Write(filepath.Join(cache, axeFile), script)
}

func downloadAxe(ctx context.Context, scratch string) ([]byte, error) {
	if err := os.MkdirAll(scratch, 0o700); err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	pack := exec.CommandContext(ctx, "npm", "pack", "axe-core@"+AxeVersion, "--ignore-scripts", "--loglevel", "error", "--cache", scratch, "--fetch-retries", "0", "--no-update-notifier")
	pack.Dir = scratch
	if said, err := pack.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("npm pack: %w %s", err, text.Clip(text.Collapse(string(said)), 200))
	}
	archive, err := os.Open(filepath.Join(scratch, "axe-core-"+AxeVersion+".tgz"))
	if err != nil {
		return nil, err
	}
	defer func() { _ = archive.Close() }()
	return unpackAxe(archive)
}

func unpackAxe(archive io.Reader) ([]byte, error) {
	unzipped, err := gzip.NewReader(archive)
	if err != nil {
		return nil, err
	}
	for entries := tar.NewReader(unzipped); ; {
		entry, err := entries.Next()
		if err != nil {
			return nil, fmt.Errorf("looking for axe.min.js in the package: %w", err)
		}
		if entry.Name != "package/axe.min.js" {
			continue
		}
		script, err := io.ReadAll(io.LimitReader(entries, largestAxe))
		if err == nil && !isAxe(script) {
			return nil, fmt.Errorf("the download is not the script as it was published (its SHA-256 is %x)", sha256.Sum256(script))
		}
		return script, err
	}
}
