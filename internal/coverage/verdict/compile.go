package verdict

import (
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"agent-browser/internal/coverage"
	"agent-browser/internal/source"
)

// mapping ties an offset in compiled code to a place in its source.
type mapping struct {
	offset int
	place
}

// compile strips a script of its types, comments and optional spaces. The mappings are in the order of the code.
func compile(script, path string, jsx api.JSX) (code string, all []mapping, _ error) {
	loader := api.LoaderJSX
	if strings.HasSuffix(path, ".tsx") {
		loader = api.LoaderTSX
	} else if strings.HasSuffix(path, "ts") {
		loader = api.LoaderTS
	}
	compiled := api.Transform(script, api.TransformOptions{
		Loader: loader, JSX: jsx, MinifyWhitespace: true, LegalComments: api.LegalCommentsNone, Sourcemap: api.SourceMapExternal, SourcesContent: api.SourcesContentExclude,
		Sourcefile: "source", Charset: api.CharsetUTF8, TsconfigRaw: `{"compilerOptions": {"experimentalDecorators": true}}`,
	})
	mappings, err := source.Mappings(compiled.Map)
	code = coverage.Units(string(compiled.Code))
	starts := []int{0}
	for line := range strings.Lines(code) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	for _, m := range mappings {
		all = append(all, mapping{starts[m.Line] + m.Column, place{m.SourceLine, m.SourceColumn}})
	}
	return code, all, err
}
