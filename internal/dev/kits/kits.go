// Package kits builds pages out of third-party UI kits, for the tests and the benchmark.
package kits

import (
	"fmt"
	"path/filepath"

	"github.com/evanw/esbuild/pkg/api"
)

// Pages that show a kit's controls, by their entry files. The last text of each is "Last of all".
const (
	AntDesign   = "antd.jsx"
	MaterialUI  = "mui.jsx"
	ElementPlus = "element-plus.js"
	Shoelace    = "shoelace.js"
)

// Small apps, each with a form in a dialog that posts to /echo.
const (
	AntDesignForm  = "antd-form.jsx"
	MaterialUIForm = "mui-form.jsx"
	ShoelaceForm   = "shoelace-form.js"
)

// Body is the markup of any of them.
const Body = `<link rel=stylesheet href=kit.css><div id=app></div><script src=kit.js></script>`

// Build bundles a page from the checkout's node_modules, and returns the files that Body needs by name.
func Build(checkout, entry string) (map[string]string, error) {
	built := api.Build(api.BuildOptions{
		EntryPoints: []string{filepath.Join(checkout, "internal", "dev", "kits", "testdata", entry)}, Outfile: "kit.js", Bundle: true, JSX: api.JSXAutomatic,
		Define: map[string]string{"process.env.NODE_ENV": `"production"`}, Alias: map[string]string{"vue": "vue/dist/vue.esm-bundler.js"},
	})
	if len(built.Errors) > 0 {
		return nil, fmt.Errorf("%s; run npm ci in the checkout", built.Errors[0].Text)
	}
	files := map[string]string{"kit.css": ""}
	for _, file := range built.OutputFiles {
		files[filepath.Base(file.Path)] = string(file.Contents)
	}
	return files, nil
}
