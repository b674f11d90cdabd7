package apps

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"time"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/gofrs/flock"
)

// installFolder is named after the pins, so that checkouts with different pins can share the cache.
func (a App) installFolder() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	pins := sha256.Sum256(fmt.Append(nil, a.Conda, a.NPM, a.bundleSource()))
	return filepath.Join(cache, "agent-browser-corpus", fmt.Sprintf("%s-%x", a.Name, pins[:4])), nil
}

func (a App) bundleSource() string {
	source, _ := fs.ReadFile(sites, path.Join("sites", a.Name, a.Bundle)) // most apps have none
	return string(source)
}

// Install installs the app under the user's cache folder unless it is there, and returns its folder.
func (a App) Install(ctx context.Context) (string, error) {
	folder, err := a.installFolder()
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(folder), 0o755); err != nil {
		return "", err
	}
	lock := flock.New(folder + ".lock")
	if _, err := lock.TryLockContext(ctx, 200*time.Millisecond); err != nil {
		return "", err
	}
	defer func() { _ = lock.Unlock() }()

	// A conda environment cannot be moved, so a marker file stands in for an atomic rename.
	marker := filepath.Join(folder, "installed")
	if _, err := os.Stat(marker); err == nil {
		return folder, nil
	}
	if err := errors.Join(os.RemoveAll(folder), os.Mkdir(folder, 0o755)); err != nil {
		return "", err
	}
	if err := a.installInto(ctx, folder); err != nil {
		return "", fmt.Errorf("installing %s: %w", a.Name, err)
	}
	return folder, os.WriteFile(marker, nil, 0o644)
}

func (a App) installInto(ctx context.Context, folder string) error {
	if len(a.Conda) > 0 {
		args := []string{"create", "--quiet", "--yes", "--no-pyc", "--override-channels", "-c", "conda-forge", "-p", filepath.Join(folder, "env")}
		if err := run(exec.CommandContext(ctx, "micromamba", append(args, a.Conda...)...)); err != nil {
			return err
		}
	}
	if len(a.NPM) > 0 {
		args := []string{"install", "--prefix", folder, "--save-exact", "--ignore-scripts", "--no-audit", "--no-fund"}
		npm := exec.CommandContext(ctx, "npm", append(args, a.NPM...)...)
		// npm leaves out the native builds that are not meant for the Node that runs it.
		npm.Env = append(os.Environ(), searchPath(folder))
		if err := run(npm); err != nil {
			return err
		}
	}
	if a.Bundle == "" {
		return nil
	}
	result := api.Build(api.BuildOptions{
		Stdin:      &api.StdinOptions{Contents: a.bundleSource(), ResolveDir: folder},
		Outfile:    filepath.Join(folder, "bundle", "main.js"),
		Bundle:     true,
		Write:      true,
		Format:     api.FormatESModule,
		Conditions: []string{"production"},
		Define:     map[string]string{"process.env.NODE_ENV": `"production"`},
	})
	if len(result.Errors) > 0 {
		return fmt.Errorf("bundling %s: %s", a.Bundle, result.Errors[0].Text)
	}
	return nil
}

// searchPath puts the app's own programs first.
func searchPath(install string) string {
	return "PATH=" + filepath.Join(install, "env", "bin") + string(os.PathListSeparator) + os.Getenv("PATH")
}

// run shows a command's output only if it fails.
func run(command *exec.Cmd) error {
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", command, err, tail(output))
	}
	return nil
}

func tail(output []byte) []byte { return output[max(0, len(output)-3000):] }
