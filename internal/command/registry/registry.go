// Package registry lists the commands. Adding one takes its own file, and a line here.
package registry

import (
	"time"

	"agent-browser/internal/command"
	"agent-browser/internal/command/direct"
	"agent-browser/internal/command/environment"
	"agent-browser/internal/command/flows"
	"agent-browser/internal/command/loop"
	"agent-browser/internal/command/observe"
	"agent-browser/internal/command/profiles"
	"agent-browser/internal/command/sessions"
	"agent-browser/internal/command/tabs"
	"agent-browser/internal/crawl"
	"agent-browser/internal/host"
)

// Dispatched lists the commands that the dispatcher runs.
var Dispatched = command.Registry{
	command.DeclareReporter[loop.Open]("open", command.NeedsDaemon, "Load a page, starting a browser if needed.", "open localhost:3000/login").InFlows(command.Changes),
	command.DeclareReporter[loop.Act]("act", command.NeedsSession, "Run actions in order, and report what they did.", "act type:input_0:user@example.com click:button_0").InFlows(command.Changes),
	command.DeclareReporter[loop.Wait]("wait", command.NeedsTurns, "Wait up to 30 s for all the conditions to be true.", `wait --text "Welcome back"`).InFlows(command.Checks).Within(30 * time.Second),
	command.DeclareReporter[loop.Expect]("expect", command.NeedsTurns, "Assert that all the conditions are true within 5 s.", "expect --request 'POST /api/login 200' --no-errors").InFlows(command.Checks),
	command.DeclareReporter[loop.State]("state", command.NeedsSession, "Report the page as it is now.", "state --scope role=main").InFlows(command.Reads),
	command.Declare((*observe.Find).Run, "find", command.NeedsSession, "Search the whole page; list each match with its ref and row.", "find database").InFlows(command.Reads),
	command.Declare((*observe.Inspect).Run, "inspect", command.NeedsSession, "Show an element's source, and why it cannot be seen or clicked.", `inspect "text=Ship it"`).InFlows(command.Reads),
	command.Declare((*observe.Screenshot).Run, "screenshot", command.NeedsSession, "Take a screenshot, or compare one with a baseline.", "screenshot --save --annotate").InFlows(command.Checks).Within(15 * time.Second),
	command.Declare((*observe.Audit).Run, "audit", command.NeedsSession, "Check layout at every breakpoint, accessibility and keyboard use.", "audit --only layout --widths 768,1280").InFlows(command.Checks).Within(time.Minute),
	command.Declare((*observe.Console).Run, "console", command.NeedsSession, "List console messages.", "console --level warning").InFlows(command.Reads),
	command.Declare((*observe.Network).Run, "network", command.NeedsSession, "List requests, or show one in full.", "network --status 5xx").InFlows(command.Reads),
	command.Declare((*observe.Logs).Run, "logs", command.NeedsSession, "Print the output of the --serve process.", "logs --last 20").InFlows(command.Reads),
	command.Declare((*crawl.Crawl).Run, "crawl", command.NeedsDaemon, "Follow the app's links, and list each page's problems.", "crawl --click"),
	command.Declare((*observe.Coverage).Run, "coverage", command.NeedsNothing, "List the changed lines that have not run in a browser.", "coverage --base main").Within(time.Minute),
	command.Declare((*environment.Mock).Run, "mock", command.NeedsSession, "Intercept requests and send a fake response.", "mock 'POST /api/tasks' --status 500").InFlows(command.Changes),
	command.Declare((*environment.Emulate).Run, "emulate", command.NeedsSession, "Set media, network, CPU, location, time, permissions, passkeys.", "emulate --color-scheme dark").InFlows(command.Changes),
	command.Declare((*environment.Clipboard).Run, "clipboard", command.NeedsSession, "Read or set the session's own clipboard.", "clipboard INV-42").InFlows(command.Changes),
	command.Declare((*direct.Eval).Run, "eval", command.NeedsSession, "Run JavaScript in the page.", "eval document.title").InFlows(command.Changes),
	command.Declare((*direct.Fetch).Run, "fetch", command.NeedsSession, "Make an HTTP request with the session's cookies.", "fetch /api/tasks").InFlows(command.Changes).Within(30 * time.Second),
	command.Declare((*direct.CDP).Run, "cdp", command.NeedsSession, "Make one raw DevTools protocol call.", "cdp Page.getLayoutMetrics").InFlows(command.Reads).Within(30 * time.Second),
	command.Declare((*tabs.List).Run, "tab list", command.NeedsSession, "List the tabs.", "tab list").InFlows(command.Reads),
	command.DeclareReporter[tabs.New]("tab new", command.NeedsSession, "Open one or more tabs.", "tab new /history").InFlows(command.Changes),
	command.DeclareReporter[tabs.Switch]("tab switch", command.NeedsSession, "Make a tab the current one.", "tab switch 1").InFlows(command.Changes),
	command.Declare((*tabs.Close).Run, "tab close", command.NeedsSession, "Close a tab.", "tab close 2").InFlows(command.Changes),
	command.Declare((*environment.CookiesList).Run, "cookies list", command.NeedsSession, "List cookies.", "cookies list --reveal").InFlows(command.Reads),
	command.Declare((*environment.CookiesSet).Run, "cookies set", command.NeedsSession, "Set a cookie.", "cookies set theme dark").InFlows(command.Changes),
	command.Declare((*environment.CookiesClear).Run, "cookies clear", command.NeedsSession, "Remove cookies.", "cookies clear theme").InFlows(command.Changes),
	command.Declare((*environment.StorageList).Run, "storage list", command.NeedsSession, "List web storage.", "storage list --area session").InFlows(command.Reads),
	command.Declare((*environment.StorageSet).Run, "storage set", command.NeedsSession, "Set a key.", "storage set theme dark").InFlows(command.Changes),
	command.Declare((*environment.StorageClear).Run, "storage clear", command.NeedsSession, "Remove a key, or all.", "storage clear theme").InFlows(command.Changes),
	command.Declare((*direct.TraceStart).Run, "trace start", command.NeedsSession, "Begin a Playwright trace.", "trace start").Within(30 * time.Second),
	command.Declare((*direct.TraceStop).Run, "trace stop", command.NeedsSession, "Stop the trace, and save it.", "trace stop -o trace.zip").Within(2 * time.Minute),
	command.Declare((*direct.VideoStart).Run, "video start", command.NeedsSession, "Begin a video in which each click is marked.", "video start").Within(30 * time.Second),
	command.Declare((*direct.VideoStop).Run, "video stop", command.NeedsSession, "Stop the video, and save it as an MP4.", "video stop -o demo.mp4").Within(2 * time.Minute),
	command.Declare((*profiles.List).Run, "profile list", command.NeedsNothing, "List saved logins.", "profile list"),
	command.Declare((*profiles.Save).Run, "profile save", command.NeedsSession, "Save the session's login.", "profile save admin").Within(host.LoginLimit),
	command.Declare((*profiles.Show).Run, "profile show", command.NeedsNothing, "List what a profile holds.", "profile show admin"),
	command.Declare((*profiles.Import).Run, "profile import", command.NeedsNothing, "Store a Playwright storage state.", "profile import copy .agent-browser/profiles/admin.json"),
	command.Declare((*profiles.Delete).Run, "profile delete", command.NeedsNothing, "Remove a profile.", "profile delete copy"),
	command.Declare((*flows.Save).Run, "flow save", command.NeedsSession, "Save the session's steps as a test (a flow).", "flow save login.flow"),
	command.Declare((*sessions.List).Run, "sessions", command.NeedsNothing, "List this project's sessions.", "sessions"),
	command.Declare((*sessions.Status).Run, "status", command.NeedsNothing, "Describe the daemon and the session.", "status"),
	command.DeclareReporter[sessions.Restart]("restart", command.NeedsSession, "Move the session to a new browser, keeping its login.", "restart").InFlows(command.Changes),
	command.Declare((*sessions.Close).Run, "close", command.NeedsNothing, "End the session. Closing the last one stops the daemon.", "close --all"),
}

// Local lists those of the same families that run in the caller.
var Local = command.Registry{
	command.DeclareLocal[profiles.Capture]("profile capture", "Open a window for a person to log in, and save the login.", "profile capture admin --url localhost:3000/login"),
}
