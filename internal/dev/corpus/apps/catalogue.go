package apps

const (
	python = "python=3.12"
	node   = "nodejs=26.10.0"
)

var mainApps = []App{
	{
		Name: "jupyterlab", Technology: "Lumino, CodeMirror", StoresChanges: true,
		Conda:   []string{python, "jupyterlab=4.6.4"},
		Command: []string{"jupyter-lab", "--config=@STATE@/config.py"},
		Pages:   []string{"/lab", "/lab/tree/tides.ipynb"},
	},
	{
		Name: "streamlit", Technology: "React over a WebSocket",
		Conda:   []string{python, "streamlit=1.65.0"},
		Command: []string{"streamlit", "run", "app.py"},
		Pages:   []string{"/"},
		Avoid:   "deploy|record",
	},
	{
		Name: "gitea", Technology: "Go templates, htmx, Fomantic UI, Monaco", StoresChanges: true,
		Conda: []string{"gitea=1.25.5"},
		Prepare: [][]string{
			{"gitea", "migrate"},
			{"gitea", "admin", "user", "create", "--username", user, "--password", password, "--email", "ada@shop.test", "--must-change-password=false"},
		},
		Command: []string{"gitea", "web"}, Env: []string{"GITEA_WORK_DIR=@STATE@", "USER=corpus"}, Unprivileged: true,
		Seed:  seedGitea,
		Login: &Login{"/user/login", []string{"type:css=#user_name:" + user, "type:css=#password:" + password, "press:Enter"}},
		Pages: []string{"/ada/harbour/issues/1", "/ada/harbour/_edit/main/tide.js", "/ada/harbour"},
		Avoid: "migrat|webhook|mirror|licenses", SlownessError: "slow init functions took",
	},
	{
		Name: "ag-grid", Technology: "virtualized data grid",
		NPM:   []string{"ag-grid-community@36.2.0"},
		Pages: []string{"/"},
	},
	{
		Name: "ionic", Technology: "Stencil web components",
		NPM:   []string{"@ionic/core@9.0.5"},
		Pages: []string{"/"},
	},
	{
		Name: "django", Technology: "server-rendered admin", StoresChanges: true,
		Conda:   []string{python, "django=6.0.3"},
		Prepare: [][]string{{"python", "seed.py", user, password}},
		Command: []string{"python", "-m", "django", "runserver", "--noreload", "127.0.0.1:@PORT@"},
		Env:     []string{"DJANGO_SETTINGS_MODULE=project"},
		Login:   &Login{"/login/", []string{"type:css=#id_username:" + user, "type:css=#id_password:" + password, "press:Enter"}},
		Pages:   []string{"/auth/user/", "/auth/user/2/change/"},
	},
	{
		Name: "mailpit", Technology: "Vue, Bootstrap", StoresChanges: true,
		Conda:   []string{"mailpit=1.30.1"},
		Command: []string{"mailpit", "--listen", "127.0.0.1:@PORT@", "--smtp", "127.0.0.1:@SPARE_PORT@", "--disable-version-check", "--smtp-disable-rdns"},
		Seed:    seedMail,
		Pages:   []string{"/"},
		Avoid:   "link check|check links",
	},
	{
		Name: "tensorboard", Technology: "Angular Material, Polymer, charts",
		Conda:   []string{python, "tensorboard=2.20.0", "setuptools=80.10.2"},
		Prepare: [][]string{{"python", "seed.py"}},
		Command: []string{"tensorboard", "--logdir", "runs", "--host", "127.0.0.1", "--port", "@PORT@", "--load_fast", "false"},
		Pages:   []string{"/", "/#scalars"},
	},
	{
		Name: "gradio", Technology: "Svelte, event streams",
		Conda:   []string{python, "gradio=6.8.0", "pytz=2026.5"},
		Command: []string{"python", "app.py"}, Env: []string{"GRADIO_ANALYTICS_ENABLED=False", "HF_HUB_OFFLINE=1"},
		Pages: []string{"/"},
		Avoid: "record",
	},
	{
		Name: "node-red", Technology: "jQuery UI, SVG editor", StoresChanges: true,
		Conda: []string{node}, NPM: []string{"node-red@5.0.7"},
		Command: []string{"node", "@INSTALL@/node_modules/node-red/red.js", "--userDir", "@STATE@", "--settings", "@STATE@/settings.json", "--no-telemetry"},
		Pages:   []string{"/"},
	},
	{
		Name: "tiddlywiki", Technology: "its own widget tree", StoresChanges: true,
		NPM:     []string{"tiddlywiki@5.4.1"},
		Command: []string{"node", "@INSTALL@/node_modules/tiddlywiki/tiddlywiki.js", ".", "--listen", "host=127.0.0.1", "port=@PORT@"},
		Pages:   []string{"/#Harbour", "/#%24%3A%2FControlPanel"},
		Avoid:   "plugin library|more plugins",
	},
	{
		Name: "swagger-ui", Technology: "React, Redux",
		NPM:   []string{"swagger-ui-dist@5.35.0"},
		Pages: []string{"/"},
	},
	{
		Name: "svgedit", Technology: "web components, SVG",
		NPM:   []string{"svgedit@7.4.1"},
		Pages: []string{"/node_modules/svgedit/dist/editor/"},
		Avoid: "home ?page",
	},
	{
		Name: "excalidraw", Technology: "React, canvas",
		NPM: []string{"@excalidraw/excalidraw@0.18.1", "react@19.3.1", "react-dom@19.3.1"}, Bundle: "main.js",
		Pages: []string{"/"},
	},
	{
		Name: "ckeditor", Technology: "rich-text editor",
		NPM:   []string{"ckeditor5@48.5.2"},
		Pages: []string{"/"},
	},
	{
		Name: "turbo", Technology: "Turbo Drive and Frames, Trix",
		NPM:   []string{"@hotwired/turbo@8.0.23", "trix@2.1.19"},
		Pages: []string{"/", "/compose.html"},
	},
}
