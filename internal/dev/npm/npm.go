// Package npm writes the npm packages: a wrapper, and one with the binary for each platform, of which npm installs the one that fits.
package npm

import (
	"archive/tar"
	"compress/gzip"
	_ "embed"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"agent-browser/internal/config"
	"agent-browser/internal/frontend/argv"
	"agent-browser/internal/frontend/daemon"
	"agent-browser/internal/frontend/script"
)

//go:generate go run agent-browser/internal/dev/bundle node src/index.ts generated/index.js
//go:generate go run agent-browser/internal/dev/bundle node src/install.ts generated/install.js
//go:generate go run agent-browser/internal/dev/bundle node src/shim.ts generated/shim.js

var (
	//go:embed generated/index.js
	index []byte
	//go:embed generated/install.js
	installer []byte
	//go:embed generated/shim.js
	shim []byte
)

var (
	releaseTag = regexp.MustCompile(`^v?(\d+\.\d+\.\d+(-[\w.-]+)?)$`)
	nodeNames  = strings.NewReplacer("windows", "win32", "amd64", "x64")
)

type object = map[string]any

// Release is what goes into the packages.
type Release struct {
	// Version is a tag or a commit.
	Version string
	// Binaries holds a path for each platform, such as linux/amd64.
	Binaries map[string]string
	// Source is the folder that has the licence and the README.
	Source string
}

func (r Release) semanticVersion() string {
	if tag := releaseTag.FindStringSubmatch(r.Version); tag != nil {
		return tag[1]
	}
	return "0.0.0-g" + r.Version
}

// Pack writes the tarballs into a folder.
func (r Release) Pack(dir string) error {
	platforms := object{}
	for platform, binary := range r.Binaries {
		system, cpu, _ := strings.Cut(nodeNames.Replace(platform), "/")
		name := strings.Join([]string{config.PackageName, system, cpu}, "-")
		platforms[name] = r.semanticVersion()
		content, err := os.ReadFile(binary)
		if err != nil {
			return err
		}
		manifest := object{"name": name, "description": "The binary of " + config.PackageName + " for one platform.", "os": []string{system}, "cpu": []string{cpu}, "preferUnplugged": true}
		if err := r.write(dir, manifest, map[string][]byte{"bin/" + filepath.Base(binary): content}); err != nil {
			return err
		}
	}
	readme, err := os.ReadFile(filepath.Join(r.Source, "README.md"))
	if err != nil {
		return err
	}
	const command = "bin/" + argv.Program
	return r.write(dir, object{
		"name": config.PackageName, "description": "Lets coding agents verify their work on a local web app, in a real browser.",
		"type": "commonjs", "main": "index.js", "types": "index.d.ts", "bin": object{argv.Program: command},
		"scripts": object{"postinstall": "node install.js"}, "engines": object{"node": ">=20"}, "optionalDependencies": platforms,
	}, map[string][]byte{
		command: append([]byte("#!/usr/bin/env node\n"), shim...), "install.js": installer, "README.md": readme,
		"index.js": index, "index.d.ts": []byte(declarations(daemon.Served)), "commands.json": encode(script.Positionals(daemon.Served)),
	})
}

func encode(value any) []byte {
	encoded, _ := json.MarshalIndent(value, "", "  ") // text always encodes
	return append(encoded, '\n')
}

func (r Release) write(dir string, manifest object, files map[string][]byte) (err error) {
	manifest["version"], manifest["license"] = r.semanticVersion(), "MIT"
	files["package.json"] = encode(manifest)
	if files["LICENSE"], err = os.ReadFile(filepath.Join(r.Source, "LICENSE")); err != nil {
		return err
	}
	// npm names the tarball of @scope/name as scope-name.
	name := strings.NewReplacer("@", "", "/", "-").Replace(manifest["name"].(string))
	file, err := os.Create(filepath.Join(dir, name+"-"+r.semanticVersion()+".tgz"))
	if err != nil {
		return err
	}
	zipped := gzip.NewWriter(file)
	archive := tar.NewWriter(zipped)
	defer func() { err = errors.Join(err, archive.Close(), zipped.Close(), file.Close()) }()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header := &tar.Header{Name: "package/" + name, Size: int64(len(files[name])), Mode: 0o644}
		if path.Dir(name) == "bin" {
			header.Mode = 0o755
		}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(files[name]); err != nil {
			return err
		}
	}
	return nil
}
