package apps

// Nobody opens these apps with agent-browser before their first measurement. Until then, check them only with -check.

var heldOut1Apps = []App{
	{
		Name: "datasette", Technology: "server-rendered, CodeMirror",
		Conda:   []string{python, "datasette=0.65.2"},
		Prepare: [][]string{{"python", "seed.py"}},
		Command: []string{"datasette", "serve", "port.db", "--host", "127.0.0.1", "--port", "@PORT@"},
		Pages:   []string{"/port/ships", "/port"},
	},
	{
		Name: "verdaccio", Technology: "React, Material UI",
		NPM:     []string{"verdaccio@6.8.0"},
		Command: []string{"node", "@INSTALL@/node_modules/verdaccio/bin/verdaccio", "--config", "config.yaml", "--listen", "127.0.0.1:@PORT@"},
		Seed:    seedVerdaccio,
		Pages:   []string{"/", "/-/web/detail/tide-tables"},
	},
	{
		Name: "marimo", Technology: "React, Radix, web components",
		Conda:   []string{python, "marimo=0.20.2"},
		Command: []string{"marimo", "run", "app.py", "--headless", "--host", "127.0.0.1", "--port", "@PORT@"},
		Env:     []string{"MARIMO_SKIP_UPDATE_CHECK=1"},
		Pages:   []string{"/"},
	},
	{
		Name: "tinymce", Technology: "rich-text editor in a frame",
		NPM:   []string{"tinymce@8.9.2"},
		Pages: []string{"/"},
	},
	{
		Name: "tabulator", Technology: "virtualized data grid",
		NPM:   []string{"tabulator-tables@6.5.3"},
		Pages: []string{"/"},
	},
}

var heldOut2Apps = []App{
	{
		Name: "prometheus", Technology: "React, CodeMirror, canvas charts",
		Conda:   []string{"prometheus=2.34.0"},
		Command: []string{"prometheus", "--config.file=prometheus.yml", "--web.listen-address=127.0.0.1:@PORT@"},
		Pages:   []string{"/graph", "/targets", "/flags"},
	},
	{
		Name: "nicegui", Technology: "Vue, Quasar, Socket.IO",
		Conda:   []string{python, "nicegui=3.12.1"},
		Command: []string{"python", "app.py"},
		Pages:   []string{"/"},
	},
	{
		Name: "maildev", Technology: "mail client, Socket.IO",
		Conda: []string{node}, NPM: []string{"maildev@3.0.0"},
		Command: []string{"node", "@INSTALL@/node_modules/.bin/maildev", "--web", "@PORT@", "--web-ip", "127.0.0.1", "--smtp", "@SPARE_PORT@", "--ip", "127.0.0.1"},
		Seed:    seedMail,
		Pages:   []string{"/"},
		Avoid:   "relay",
	},
	{
		Name: "jsoneditor", Technology: "Svelte, CodeMirror",
		NPM:   []string{"vanilla-jsoneditor@3.13.0"},
		Pages: []string{"/"},
	},
	{
		Name: "grapesjs", Technology: "Backbone page builder, with a frame",
		NPM:   []string{"grapesjs@0.23.6"},
		Pages: []string{"/"},
	},
}
