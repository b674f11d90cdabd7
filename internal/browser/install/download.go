package install

import (
	"context"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/mxschmitt/playwright-go"
	"golang.org/x/mod/sumdb/dirhash"

	"agent-browser/internal/base/fault"
)

const (
	registryVariable = "PLAYWRIGHT_GO_NPM_REGISTRY"
	// driverHash covers every file of playwright-core as playwright-go unpacks it. It changes with that module's version.
	driverHash = "h1:jd2kd2wYEj4byuPJojUHKZBpUiu/ZnBclp5l+WoACow="
)

// registry is where the user's npm gets packages, or "" for the default.
func registry(ctx context.Context, scratch string) string {
	if chosen := os.Getenv(registryVariable); chosen != "" {
		return chosen
	}
	// npm makes its cache even for this, and may spin for ever on a home folder that it cannot write.
	configured, _ := exec.CommandContext(ctx, "npm", "config", "get", "registry", "--cache", scratch, "--logs-max", "0", "--no-update-notifier").Output() // no npm, no setting
	return strings.TrimSpace(string(configured))
}

// download unpacks the driver into dir, and runs none of it.
func download(ctx context.Context, dir string) error {
	if err := os.RemoveAll(dir); err != nil {
		return fault.File(err, "install the driver")
	}
	node := SystemNode()
	driver, err := playwright.NewDriver(&playwright.RunOptions{DriverDirectory: dir, Logger: slog.New(slog.DiscardHandler)})
	if err == nil {
		err = withEnvironment(map[string]string{nodeVariable: node, cliVariable: "", registryVariable: registry(ctx, filepath.Dir(dir))}, driver.DownloadDriver)
	}
	if err == nil {
		return verify(dir)
	}
	failure := fault.New(fault.NotInstalled, "cannot install Playwright's driver: %v", err)
	if node == "" {
		return failure.WithHint("install Node %d or newer, then run `agent-browser setup`", oldestNode)
	}
	return failure.WithHint("check the network, free disk space and `npm config get registry`; then run `agent-browser setup`")
}

func verify(dir string) error {
	hash, err := dirhash.HashDir(filepath.Join(dir, "package"), "", dirhash.Hash1)
	if err != nil {
		return fault.File(err, "check the driver")
	}
	if hash != driverHash {
		return fault.New(fault.NotInstalled, "the download is not playwright-core %s as it was published (its hash is %s), so it was not installed", DriverVersion(), hash).
			WithHint("check the mirror that %s or `npm config get registry` names", registryVariable)
	}
	return nil
}
