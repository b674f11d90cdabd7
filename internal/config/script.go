package config

import (
	"bytes"
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	"github.com/evanw/esbuild/pkg/api"

	"agent-browser/internal/base/files"
	"agent-browser/internal/base/home"
	"agent-browser/internal/base/text"
	"agent-browser/internal/browser/install"
)

//go:generate go run agent-browser/internal/dev/bundle node src/evaluate.ts generated/evaluate.js

//go:embed generated/evaluate.js
var evaluator string

// PackageName names the npm package, and is the start of the names of those for each platform.
const PackageName = "agent-browser-verify"

const evaluationLimit = 10 * time.Second

// evaluated is a script's result. It is kept, since Node's start would slow every command several times over.
type evaluated struct {
	Settings  json.RawMessage `json:"settings"`
	Variables []string        `json:"variables"`
	Inputs    []string        `json:"inputs"`
	Digest    []byte          `json:"digest"`
}

func (e evaluated) digest(path string) []byte {
	sum := sha256.New()
	for _, input := range append([]string{path}, e.Inputs...) {
		data, err := os.ReadFile(input)
		_, _ = fmt.Fprintf(sum, "%q %q %v\n", input, data, err)
	}
	for _, name := range e.Variables {
		_, _ = fmt.Fprintf(sum, "%q\n", os.Getenv(name))
	}
	return sum.Sum(nil)
}

// evaluate runs a TypeScript or JavaScript config, and returns its settings as JSON.
func evaluate(project home.Project, path string, source []byte) ([]byte, error) {
	dir, err := project.RuntimeDir()
	if err != nil {
		return nil, err
	}
	cachePath := filepath.Join(dir, "config.json")
	var result evaluated
	if data, err := os.ReadFile(cachePath); err == nil && json.Unmarshal(data, &result) == nil && bytes.Equal(result.Digest, result.digest(path)) {
		return result.Settings, nil
	}
	code, inputs, selfContained, err := bundle(path, source)
	if err != nil {
		return nil, err
	}
	if result, err = run(path, code, dir); err != nil {
		return nil, err
	}
	// What a script imports from elsewhere may read files that we cannot watch.
	if selfContained {
		result.Inputs = inputs
		result.Digest = result.digest(path)
		data, _ := json.Marshal(result)
		_ = files.Write(cachePath, data) // without it the script is only run again
	}
	return result.Settings, nil
}

// helpers stands in for the package that configs import, so that nothing need be installed.
var helpers = api.Plugin{Name: "helpers", Setup: func(build api.PluginBuild) {
	build.OnResolve(api.OnResolveOptions{Filter: `^(agent-browser(-loop)?|` + regexp.QuoteMeta(PackageName) + `)$`}, func(api.OnResolveArgs) (api.OnResolveResult, error) {
		return api.OnResolveResult{Path: "helpers", Namespace: "helpers"}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: "helpers"}, func(api.OnLoadArgs) (api.OnLoadResult, error) {
		return api.OnLoadResult{Contents: new("export const defineBrowserConfig = (config) => config")}, nil
	})
}}

func bundle(path string, source []byte) (code []byte, inputs []string, selfContained bool, err error) {
	dir := filepath.Dir(path)
	built := api.Build(api.BuildOptions{
		Stdin:         &api.StdinOptions{Contents: string(source), Sourcefile: filepath.Base(path), ResolveDir: dir, Loader: api.LoaderTS},
		AbsWorkingDir: dir, Bundle: true, Packages: api.PackagesExternal, Platform: api.PlatformNode, Format: api.FormatCommonJS,
		Define:   map[string]string{"import.meta.dirname": "__dirname", "import.meta.filename": "__filename", "import.meta.url": "__url"},
		Banner:   map[string]string{"js": `const __url = require("node:url").pathToFileURL(__filename).href;`},
		Metafile: true, Plugins: []api.Plugin{helpers},
	})
	if len(built.Errors) > 0 {
		first := built.Errors[0]
		if first.Location == nil {
			return nil, nil, false, errors.New(first.Text)
		}
		return nil, nil, false, fmt.Errorf("%s line %d: %s", first.Location.File, first.Location.Line, first.Text)
	}
	var meta struct {
		Inputs  map[string]any
		Outputs map[string]struct{ Imports []any }
	}
	if err := json.Unmarshal([]byte(built.Metafile), &meta); err != nil {
		return nil, nil, false, err
	}
	for input := range meta.Inputs {
		inputs = append(inputs, filepath.Join(dir, input))
	}
	for _, output := range meta.Outputs {
		selfContained = len(output.Imports) == 0
	}
	return built.OutputFiles[0].Contents, inputs, selfContained, nil
}

func run(path string, code []byte, tempDir string) (result evaluated, err error) {
	node := install.SystemNode()
	if node == "" {
		driver, err := install.EnsureDriver(context.Background())
		if err != nil {
			return result, err
		}
		node = driver.Node
	}
	output, err := files.Reserve(tempDir, "evaluated.json")
	if err != nil {
		return result, err
	}
	defer func() { _ = os.Remove(output) }()
	ctx, cancel := context.WithTimeout(context.Background(), evaluationLimit)
	defer cancel()
	command := exec.CommandContext(ctx, node, "-e", evaluator, path, output)
	command.Dir, command.Stdin = filepath.Dir(path), bytes.NewReader(code)
	if said, err := command.CombinedOutput(); err != nil {
		return result, fmt.Errorf("failed to run (%w): %s", errors.Join(ctx.Err(), err), text.Clip(text.Collapse(string(said)), 300))
	}
	data, err := os.ReadFile(output)
	if err != nil {
		return result, err
	}
	return result, json.Unmarshal(data, &result)
}
