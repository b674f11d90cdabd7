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
		Name: "panel", Technology: "Bokeh widgets in shadow roots, canvas",
		Conda:   []string{python, "panel=1.9.4"},
		Command: []string{"panel", "serve", "app.py", "--address", "127.0.0.1", "--port", "@PORT@", "--allow-websocket-origin", "127.0.0.1:@PORT@"},
		Pages:   []string{"/app"},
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
		Name: "bpmn", Technology: "SVG diagram editor",
		NPM:   []string{"bpmn-js@18.31.1"},
		Pages: []string{"/"},
	},
	{
		Name: "nicegui", Technology: "Vue, Quasar, Socket.IO",
		Conda:   []string{python, "nicegui=3.12.1"},
		Command: []string{"python", "app.py"},
		Pages:   []string{"/"},
	},
	{
		Name: "maildev", Technology: "AngularJS, Socket.IO", StoresChanges: true,
		NPM:     []string{"maildev@2.2.1"},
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
