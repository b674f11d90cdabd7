package command

// Specs lists the commands that the dispatcher runs.
var Specs = []Spec{
	Declare[Open]("open", NeedsDaemon, "Load a page, starting what is needed.", "open localhost:3000/login").Replayable(),
	Declare[Act]("act", NeedsSession, "Run actions in order, and report what they did.", "act type:input_0:user@example.com click:button_0").Replayable(),
	Declare[Wait]("wait", NeedsSessionOnly, "Wait until all the conditions hold (30 s).", `wait --text "Welcome back"`).Replayable(),
	Declare[Expect]("expect", NeedsSessionOnly, "Check that they hold (5 s).", "expect --request 'POST /api/login 200' --no-errors").Replayable(),
	Declare[State]("state", NeedsSession, "Report the page as it is now.", "state --scope role=main").Replayable(),
	Declare[Find]("find", NeedsSession, "Search the whole page, with refs and rows.", "find database").Replayable(),
	Declare[Inspect]("inspect", NeedsSession, "Say why an element cannot be seen or clicked.", `inspect "text=Ship it"`).Replayable(),
	Declare[Screenshot]("screenshot", NeedsSession, "Take a picture, or compare one with a baseline.", "screenshot --save --annotate").Replayable(),
	Declare[Console]("console", NeedsSession, "List console messages.", "console --level warning").Replayable(),
	Declare[Network]("network", NeedsSession, "List requests, or show one in full.", "network --status 5xx").Replayable(),
	Declare[Mock]("mock", NeedsSession, "Answer requests in the server's place.", "mock 'POST /api/tasks' --status 500").Replayable(),
	Declare[Emulate]("emulate", NeedsSession, "Set colour scheme, motion, network, place, headers, time.", "emulate --color-scheme dark").Replayable(),
	Declare[Eval]("eval", NeedsSession, "Run JavaScript in the page.", "eval document.title").Replayable(),
	Declare[Fetch]("fetch", NeedsSession, "Make an HTTP request with the session's cookies.", "fetch /api/tasks").Replayable(),
	Declare[CDP]("cdp", NeedsSession, "Make one raw DevTools protocol call.", "cdp Page.getLayoutMetrics").Replayable(),
	Declare[TabList]("tab list", NeedsSession, "List the tabs.", "tab list").Replayable(),
	Declare[TabNew]("tab new", NeedsSession, "Open tabs, side by side.", "tab new /history").Replayable(),
	Declare[TabSwitch]("tab switch", NeedsSession, "Make a tab the current one.", "tab switch 1").Replayable(),
	Declare[TabClose]("tab close", NeedsSession, "Close a tab.", "tab close 2").Replayable(),
	Declare[CookiesList]("cookies list", NeedsSession, "List cookies.", "cookies list --reveal").Replayable(),
	Declare[CookiesSet]("cookies set", NeedsSession, "Set a cookie.", "cookies set theme dark").Replayable(),
	Declare[CookiesClear]("cookies clear", NeedsSession, "Remove cookies.", "cookies clear theme").Replayable(),
	Declare[StorageList]("storage list", NeedsSession, "List web storage.", "storage list --area session").Replayable(),
	Declare[StorageSet]("storage set", NeedsSession, "Set a key.", "storage set theme dark").Replayable(),
	Declare[StorageClear]("storage clear", NeedsSession, "Remove a key, or all.", "storage clear theme").Replayable(),
	Declare[TraceStart]("trace start", NeedsSession, "Begin a Playwright trace.", "trace start"),
	Declare[TraceStop]("trace stop", NeedsSession, "End it, and write it.", "trace stop -o trace.zip"),
	Declare[ProfileList]("profile list", NeedsNothing, "List saved logins.", "profile list"),
	Declare[ProfileSave]("profile save", NeedsSession, "Save the session's login.", "profile save admin"),
	Declare[ProfileShow]("profile show", NeedsNothing, "List what a profile holds.", "profile show admin"),
	Declare[ProfileImport]("profile import", NeedsNothing, "Store a Playwright storage state.", "profile import copy .agent-browser/profiles/admin.json"),
	Declare[ProfileDelete]("profile delete", NeedsNothing, "Remove a profile.", "profile delete copy"),
	Declare[FlowSave]("flow save", NeedsSession, "Write the session's steps as a flow.", "flow save login.flow"),
	Declare[Sessions]("sessions", NeedsNothing, "List this project's sessions.", "sessions"),
	Declare[Status]("status", NeedsNothing, "Describe the daemon and the session.", "status"),
	Declare[Restart]("restart", NeedsSession, "Move the session to a new browser, keeping its login.", "restart"),
	Declare[Close]("close", NeedsNothing, "End the session; the last one stops the daemon.", "close --all"),
}

// LocalSpecs lists this package's commands that run in the caller.
var LocalSpecs = []Spec{
	Declare[ProfileCapture]("profile capture", NeedsTerminal, "Open a window for a person to log in, and save the login.", "profile capture admin --url localhost:3000/login"),
}
