package chromium

import (
	"strings"

	"agent-browser/internal/browser/cdp"
	"agent-browser/internal/page"
)

// Event is one of the structs in this package's events files.
type Event any

type (
	// Attached is a target's first event.
	Attached struct{}
	// Subscribed follows Attached once no event of the target can be missed.
	Subscribed struct{}
	// Detached means that the target has gone.
	Detached struct{}
	// Blinded means that some of a target's events will be, or were, missed.
	Blinded struct{ Reason error }
	// Notified carries a fact from the agent script.
	Notified struct {
		page.Notice
		target  *Target
		context int
	}
)

// decode returns nil for an event that is of no use to us.
func (t *Target) decode(m cdp.Message) Event {
	switch domain, name, _ := strings.Cut(m.Method, "."); {
	case domain == "Page":
		return decodePage(name, m.Params)
	case domain == "Network" && strings.HasPrefix(name, "webSocket"):
		return decodeSocket(name, m.Params)
	case domain == "Network":
		return decodeNetwork(name, m.Params)
	case domain == "Runtime":
		return t.decodeRuntime(name, m.Params)
	case domain == "Debugger" || domain == "CSS":
		if collect := t.collector.Load(); collect != nil {
			(*collect)(m)
		}
	case m.Method == "Log.entryAdded":
		return decodeLogEntry(m.Params, t.ranUnheard && !t.tab.listened.Load())
	}
	return nil
}

type (
	// AgentWorldCreated announces the script context in which the agent runs.
	AgentWorldCreated struct{ Frame, Context string }
	// ContextDestroyed ends a script context or, where Context is empty, all of the target's.
	ContextDestroyed struct{ Context string }
)

func (t *Target) decodeRuntime(name string, params []byte) Event {
	switch name {
	case "executionContextCreated":
		created := cdp.Decode[struct {
			Context struct {
				Name, UniqueID string
				AuxData        struct{ FrameID string }
			}
		}](params).Context
		if created.Name == page.World {
			return AgentWorldCreated{created.AuxData.FrameID, created.UniqueID}
		}
	case "executionContextDestroyed":
		return ContextDestroyed{cdp.Decode[struct{ ExecutionContextUniqueID string }](params).ExecutionContextUniqueID}
	case "executionContextsCleared":
		return ContextDestroyed{}
	case "bindingCalled":
		called := cdp.Decode[struct {
			Name, Payload      string
			ExecutionContextID int
		}](params)
		if called.Name == page.Binding {
			return Notified{cdp.Decode[page.Notice]([]byte(called.Payload)), t, called.ExecutionContextID}
		}
	case "consoleAPICalled":
		return decodeConsoleCall(params)
	case "exceptionThrown":
		return decodeException(params)
	}
	return nil
}
