package verdict

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"agent-browser/internal/base/lazy"
	"agent-browser/internal/coverage"
)

const (
	serverCode = "server code"
	styles     = "styles"
	markup     = "markup"
)

var (
	scriptKinds    = []string{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"}
	componentKinds = []string{".vue", ".svelte"}
	// otherKinds are sources that no browser counts.
	otherKinds = map[string][]string{
		styles:     {".css", ".scss", ".sass", ".less", ".styl", ".pcss"},
		serverCode: {".py", ".rb", ".go", ".java", ".kt", ".scala", ".cs", ".rs", ".ex", ".exs", ".clj", ".swift", ".c", ".cpp", ".sql", ".prisma", ".templ"},
		"data":     {".json", ".yaml", ".yml", ".toml", ".graphql", ".gql", ".po", ".csv"},
		markup:     {".mdx", ".svg", ".pug", ".haml", ".slim", ".razor"},
	}

	notSource   = lazy.Regexp(`(^|/)(\.|node_modules/|agent\.browser\.config\.)|(-lock\.(json|yaml)|\.d\.[cm]?ts)$`)
	testPath    = lazy.Regexp(`\.(test|spec|stories|cy)\.\w+$|(^|/)(__tests__|__mocks__|e2e|tests?)/`)
	configPath  = lazy.Regexp(`\.config\.\w+$`)
	serverPath  = lazy.Regexp(`(^|/)(server|backend|pages/api|migrations|scripts)/|(^|[/.+])(server|route|middleware)\.\w+$`)
	serverText  = lazy.Regexp(`(?m)^\s*['"]use server['"]|(from |require\(|import )['"](node:\w+|fs|http|https|child_process|express|fastify|koa|server-only|next/(server|headers))['"/]`)
	clientText  = lazy.Regexp(`(?m)^\s*['"]use client['"]`)
	browserText = lazy.Regexp(`\b(document|window|localStorage|navigator)\.\w|\b(onmessage|addEventListener|postMessage)\b|from ['"](react|preact|vue|svelte|solid-js|lit|@angular)\b`)
	usesHooks   = lazy.Regexp(`\buse(State|Effect|Reducer|Ref|Context)\(|\bon[A-Z]\w+=\{`)
)

func otherKind(file string) string {
	for kind, extensions := range otherKinds {
		if slices.Contains(extensions, path.Ext(file)) {
			return kind
		}
	}
	return ""
}

func isScript(file string) bool    { return slices.Contains(scriptKinds, path.Ext(file)) }
func isComponent(file string) bool { return slices.Contains(componentKinds, path.Ext(file)) }

func isSource(file string) bool {
	return !notSource().MatchString(file) && (isScript(file) || isComponent(file) || coverage.IsTemplate(file) || otherKind(file) != "")
}

// whyNotInBrowser returns "" for browser code. A file that a page has ever loaded is that; of another, only its name and its text can tell.
func whyNotInBrowser(store coverage.Store, file, content string) string {
	switch {
	case otherKind(file) != "":
		return otherKind(file)
	case store.Has(file) || isComponent(file):
		return ""
	case testPath().MatchString(file):
		return "tests"
	case !isScript(file), clientText().MatchString(content):
		return ""
	case configPath().MatchString(file):
		return "configuration"
	case serverPath().MatchString(file) || serverText().MatchString(content):
		return serverCode
	case hasServerComponents(store, file):
		if usesHooks().MatchString(content) {
			return ""
		}
		return serverCode
	case strings.HasSuffix(file, "x") || browserText().MatchString(content) || hasLoadedNeighbour(store, file):
		return ""
	}
	return "no page has loaded it"
}

// hasServerComponents says whether a file is part of a Next.js app with the App Router, where components run on the server unless they say otherwise.
func hasServerComponents(store coverage.Store, file string) bool {
	for dir := path.Dir(file); ; dir = path.Dir(dir) {
		if manifest, err := store.Source(path.Join(dir, "package.json")); err == nil {
			isThere := func(folder string) bool {
				_, err := os.Stat(filepath.Join(store.Project.Root, dir, folder))
				return err == nil
			}
			return (strings.Contains(manifest, `"next"`) || isThere(".next")) && (isThere("app") || isThere("src/app"))
		}
		if dir == "." {
			return false
		}
	}
}

func hasLoadedNeighbour(store coverage.Store, file string) bool {
	entries, _ := os.ReadDir(filepath.Join(store.Project.Root, path.Dir(file))) // the file itself was just read
	return path.Dir(file) != "." && slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		return isScript(entry.Name()) && store.Has(path.Join(path.Dir(file), entry.Name()))
	})
}
