// Package extension holds the companion extension, and the bridge through which it relays chrome.debugger.
package extension

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/home"
)

//go:generate go run agent-browser/internal/dev/bundle script src/worker.ts generated/worker.js

var (
	//go:embed generated/worker.js
	worker []byte
	//go:embed manifest.json
	manifest []byte
)

// Dir is the folder that the user loads into Chrome.
func Dir() string { return filepath.Join(home.ConfigDir(), "extension") }

func grantPath() string { return filepath.Join(home.ConfigDir(), "extension-grant") }

// ID is what Chrome calls the extension. The manifest's public key fixes it.
func ID() string {
	var declared struct{ Key string }
	_ = json.Unmarshal(manifest, &declared) // the manifest is ours
	key, _ := base64.StdEncoding.DecodeString(declared.Key)
	sum := sha256.Sum256(key)
	var id []byte
	for _, b := range sum[:16] {
		id = append(id, 'a'+b>>4, 'a'+b&15)
	}
	return string(id)
}

// IsInstalled says whether the extension has been unpacked.
func IsInstalled() bool {
	_, err := os.Stat(filepath.Join(Dir(), "manifest.json"))
	return err == nil
}

// Install unpacks this build's extension. One that is running reloads itself when it sees another manifest.
func Install() error {
	build := fmt.Appendf(nil, "%.6x", sha256.Sum256(append(worker[:len(worker):len(worker)], manifest...)))
	stamped := bytes.Replace(manifest, []byte("BUILD"), build, 1)
	path := filepath.Join(Dir(), "manifest.json")
	if present, _ := os.ReadFile(path); bytes.Equal(present, stamped) {
		return nil
	}
	if err := files.Write(filepath.Join(Dir(), "worker.js"), worker); err != nil {
		return err
	}
	return errors.Join(os.Chmod(Dir(), 0o700), changeBridges(func(map[string]string) {}), files.Write(path, stamped))
}

// Authorize lets the next session drive the browser.
func Authorize() error { return files.Write(grantPath(), nil) }

// IsAuthorized says whether there is a grant that no session has used up.
func IsAuthorized() bool {
	_, err := os.Stat(grantPath())
	return err == nil
}

// Revoke ends the grant, and every session that is using the extension.
func Revoke() error {
	if err := os.Remove(grantPath()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fault.File(err, "remove the grant")
	}
	if !IsInstalled() {
		return nil
	}
	return changeBridges(func(bridges map[string]string) { clear(bridges) })
}

func readBridges() map[string]string {
	bridges := map[string]string{}
	data, _ := os.ReadFile(filepath.Join(Dir(), "bridges.json"))
	_ = json.Unmarshal(data, &bridges) // what cannot be read lists no bridge
	return bridges
}

// changeBridges edits the list of secrets by port, which the daemons of all projects share.
func changeBridges(change func(map[string]string)) error {
	lock := flock.New(filepath.Join(home.ConfigDir(), "extension.lock"))
	if err := lock.Lock(); err != nil {
		return fault.File(err, "lock the extension's folder")
	}
	defer func() { _ = lock.Unlock() }()
	bridges := readBridges()
	change(bridges)
	data, _ := json.Marshal(bridges) // strings always encode
	return files.Write(filepath.Join(Dir(), "bridges.json"), data)
}
