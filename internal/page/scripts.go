// Package page holds the scripts that run in the browser, and is their one Go caller.
package page

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"time"
)

//go:generate go run agent-browser/internal/dev/typegen generated/protocol.ts Calls stepCalls AuditCalls CrawlCalls TimingCalls Renders request response Notice Inspected Maker ComponentData Listener Handler StyleFacts Pretence FileOffer
//go:generate go run agent-browser/internal/dev/bundle script src/hook/main.ts generated/hook.js
//go:generate go run agent-browser/internal/dev/bundle script src/agent/main.ts generated/agent.js
//go:generate go run agent-browser/internal/dev/bundle script src/audit/main.ts generated/audit.js
//go:generate go run agent-browser/internal/dev/bundle script src/renders/main.ts generated/renders.js
//go:generate go run agent-browser/internal/dev/bundle library src/worker/main.ts generated/worker.js
//go:generate go run agent-browser/internal/dev/bundle library src/library/main.ts generated/library.js

var (
	//go:embed generated/hook.js
	hookBundle string
	//go:embed generated/agent.js
	agentBundle string
	//go:embed generated/audit.js
	auditBundle string
	//go:embed generated/renders.js
	rendersBundle string
	//go:embed generated/worker.js
	workerBundle string
	//go:embed generated/library.js
	libraryBundle string
)

const (
	// World names the isolated world in which the agent runs.
	World = "agent-browser"
	// Binding is the function through which the agent sends a Notice.
	Binding = "agentBrowserNotify"
	// ScriptURL is where stack traces place our scripts.
	ScriptURL = "agent-browser:page"

	// CallFunction runs one of the agent's calls. It takes one string, since Chromium compiles each argument.
	// It returns undefined where the agent has not been installed.
	CallFunction = "request => globalThis.agentBrowser?.call(request)"
	// ShowPickerFunction opens the chooser of the file input that has an id.
	ShowPickerFunction = "id => agentBrowser.showPicker(id)"
	// ElementFunction returns the element that has an id.
	ElementFunction = "id => agentBrowser.elementOf(id)"

	// ClockEvent has the hook shift the date by the milliseconds in its detail.
	ClockEvent = "agent-browser:clock"

	// SourceURL ends each script that is ours.
	SourceURL = "\n//# sourceURL=" + ScriptURL + "\n"
)

// HookScript runs in the app's own world at document start.
func HookScript() string { return hookBundle + SourceURL }

// ClockScript has the hook shift the date.
func ClockScript(by time.Duration) string {
	return fmt.Sprintf(`dispatchEvent(new CustomEvent(%q, { detail: %d }))`, ClockEvent, by.Milliseconds())
}

// KeepCoveredScript has the agent keep secret fields covered in every frame that is painted, or stop doing so.
func KeepCoveredScript(on bool) string {
	return fmt.Sprintf("globalThis.agentBrowser?.keepSecretsCovered(%v)", on)
}

// AgentScript runs in World at document start.
func AgentScript() string { return agentBundle + SourceURL }

// InspectFunction writes its receiver as one line with at most as many fields as its argument.
func InspectFunction() string { return withLibrary("items", "library.inspect(this, items)") }

// WatchFilesFunction takes a file input, and returns an object whose count is a promise of the files that it receives.
func WatchFilesFunction() string { return withLibrary("input", "library.watchFiles(input)") }

func withLibrary(parameter, result string) string {
	return functionWith(libraryBundle, parameter, result)
}

func functionWith(bundle, parameter, result string) string {
	return "function (" + parameter + ") {\"use strict\";\n" + bundle + "return " + result + " }"
}

// Inspected is what InspectFunction returns.
type Inspected struct {
	Text string `json:"text,omitempty"`
	// JSON is set only where JSON holds the value without loss.
	JSON string `json:"json,omitempty"`
}

// SeedScript fills the session storage of a top document, if it has that origin.
func SeedScript(origin string, items []StorageItem) string {
	arguments, _ := json.Marshal([]any{origin, items}) // text always encodes
	return fmt.Sprintf("(%s)(...%s)", withLibrary("origin, items", "library.seedSessionStorage(origin, items)"), arguments)
}
