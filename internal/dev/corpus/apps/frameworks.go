package apps

import (
	"cmp"
	"slices"
)

// Component is the file of an app that the edit loop changes. It renders a heading "Heading v0" and a button "Save", whose
// handler has a line that ends with the comment "// PLANT".
type Component struct {
	File string
	// Markup is set where the template is a file of its own.
	Markup string
}

// MarkupFile is the file that holds the heading and the button.
func (c Component) MarkupFile() string { return cmp.Or(c.Markup, c.File) }

var react = []string{"react@19.3.1", "react-dom@19.3.1"}

const vite = "vite@8.4.6"

// npmProgram runs a program that the app's own packages installed.
func npmProgram(name string, args ...string) []string {
	return slices.Concat([]string{"@STATE@/node_modules/.bin/" + name}, args)
}

func next(name, bundler string) App {
	return App{
		Name: name, Technology: "Next.js with " + bundler, Site: "next",
		NPM:     append([]string{"next@16.5.3"}, react...),
		Command: npmProgram("next", "dev", "--"+bundler, "--hostname", "127.0.0.1", "--port", "@PORT@"), Env: []string{"NEXT_TELEMETRY_DISABLED=1"},
		Pages: []string{"/"}, Component: &Component{File: "src/Panel.jsx"},
	}
}

// frameworkApps are small apps of ours, each on a real dev server.
var frameworkApps = []App{
	{
		Name: "vite", Technology: "Vite, React", Source: "react",
		NPM:     append([]string{vite, "@vitejs/plugin-react@6.4.0"}, react...),
		Command: npmProgram("vite", "--host", "127.0.0.1", "--port", "@PORT@"),
		Pages:   []string{"/"}, Component: &Component{File: "src/Panel.jsx"},
	},
	next("next", "turbopack"),
	next("next-webpack", "webpack"),
	{
		Name: "webpack", Technology: "webpack-dev-server, React", Source: "react",
		Conda: []string{node},
		NPM: append([]string{
			"webpack@5.114.5", "webpack-cli@8.0.0", "webpack-dev-server@6.5.0", "html-webpack-plugin@5.6.8", "swc-loader@0.2.7", "@swc/core@1.16.32",
		}, react...),
		Command: npmProgram("webpack", "serve", "--host", "127.0.0.1", "--port", "@PORT@"),
		Pages:   []string{"/"}, Component: &Component{File: "src/Panel.jsx"},
	},
	{
		Name: "rsbuild", Technology: "Rsbuild, React", Source: "react",
		Conda: []string{node}, NPM: append([]string{"@rsbuild/core@2.3.10", "@rsbuild/plugin-react@2.1.1"}, react...),
		Command: npmProgram("rsbuild", "dev", "--host", "127.0.0.1", "--port", "@PORT@"),
		Pages:   []string{"/"}, Component: &Component{File: "src/Panel.jsx"},
	},
	{
		Name: "parcel", Technology: "Parcel, React", Source: "react",
		// Parcel cannot read JSON with the newest @lezer/lr.
		Conda: []string{node}, NPM: append([]string{"parcel@2.16.4", "@lezer/lr@1.4.2"}, react...),
		Command: npmProgram("parcel", "serve", "index.html", "--no-autoinstall", "--host", "127.0.0.1", "--port", "@PORT@"),
		Pages:   []string{"/"}, Component: &Component{File: "src/Panel.jsx"},
	},
	{
		Name: "astro", Technology: "Astro",
		Conda: []string{node}, NPM: []string{"astro@7.5.3"},
		Command: npmProgram("astro", "dev", "--host", "127.0.0.1", "--port", "@PORT@"), Env: []string{"ASTRO_TELEMETRY_DISABLED=1", "ASTRO_DISABLE_UPDATE_CHECK=true"},
		Pages: []string{"/"}, Component: &Component{File: "src/Panel.astro"},
	},
	{
		Name: "nuxt", Technology: "Nuxt, Vue",
		Conda: []string{node}, NPM: []string{"nuxt@4.7.1", "vue@3.5.49"},
		Command: npmProgram("nuxt", "dev", "--host", "127.0.0.1", "--port", "@PORT@"), Env: []string{"NUXT_TELEMETRY_DISABLED=1"},
		Pages: []string{"/"}, Component: &Component{File: "app/components/Panel.vue"},
	},
	{
		Name: "sveltekit", Technology: "SvelteKit",
		Conda: []string{node}, NPM: []string{"@sveltejs/kit@3.7.0", "@sveltejs/vite-plugin-svelte@7.4.0", "svelte@5.64.0", vite},
		Command: npmProgram("vite", "dev", "--host", "127.0.0.1", "--port", "@PORT@"),
		Pages:   []string{"/"}, Component: &Component{File: "src/Panel.svelte"},
	},
	{
		Name: "angular", Technology: "Angular CLI",
		Conda: []string{node},
		NPM: []string{
			"@angular/cli@22.3.2", "@angular/build@22.3.2", "@angular/core@22.3.4", "@angular/common@22.3.4", "@angular/compiler@22.3.4",
			"@angular/compiler-cli@22.3.4", "@angular/platform-browser@22.3.4", "typescript@6.0.2", "rxjs@7.8.2", "tslib@2.8.1",
		},
		Command: npmProgram("ng", "serve", "--host", "127.0.0.1", "--port", "@PORT@"), Env: []string{"NG_CLI_ANALYTICS=false"},
		Pages: []string{"/"}, Component: &Component{File: "src/panel.ts", Markup: "src/panel.html"},
	},
}
