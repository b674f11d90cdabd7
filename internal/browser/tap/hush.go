package tap

import (
	"strings"
	"sync"

	"agent-browser/internal/browser/cdp"
)

// hush holds back Playwright's subscriptions to the tabs that it opens for us, until they are needed. They would double every
// network and console event, and add a JavaScript world to each document. Playwright copes with getting them late, as it does
// when it attaches to a running browser.
type hush struct {
	mu sync.Mutex
	// opening counts the tabs that Playwright has asked for and not yet got.
	opening int
	// held has the commands of each hushed session. It is nil once Playwright has been woken.
	held map[string][]cdp.Message
}

func isSubscription(command cdp.Message) bool {
	switch command.Method {
	case "Network.enable", "Runtime.enable", "Log.enable", "Page.setLifecycleEventsEnabled":
		return true
	case "Page.addScriptToEvaluateOnNewDocument", "Page.createIsolatedWorld":
		return cdp.Decode[struct{ WorldName string }](command.Params).WorldName != ""
	}
	return false
}

func needsSubscription(command cdp.Message) bool {
	return command.Method != "Network.enable" && strings.HasPrefix(command.Method, "Network.") || strings.HasPrefix(command.Method, "Fetch.")
}

// holds says whether it has kept one of Playwright's commands for later.
func (h *hush) holds(command cdp.Message) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if command.Method == "Target.createTarget" && h.held != nil {
		h.opening++
	}
	held, hushed := h.held[command.SessionID]
	if !hushed || !isSubscription(command) {
		return false
	}
	// The world's script makes it in every frame that there is by then.
	if command.Method == "Page.addScriptToEvaluateOnNewDocument" {
		command = withFlag(command, "runImmediately")
	}
	if command.Method != "Page.createIsolatedWorld" {
		h.held[command.SessionID] = append(held, command)
	}
	return true
}

// hides says whether Playwright is to miss an event.
func (h *hush) hides(event cdp.Message) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch event.Method {
	case "Target.attachedToTarget":
		attached := cdp.Decode[targetEvent](event.Params)
		if event.SessionID == "" && h.opening > 0 && attached.TargetInfo.Type == "page" && attached.TargetInfo.OpenerID == "" {
			h.opening--
			h.held[attached.SessionID] = nil
		}
	case "Target.detachedFromTarget":
		delete(h.held, cdp.Decode[targetEvent](event.Params).SessionID)
	case "Page.frameRequestedNavigation":
		// Only a network event would tell Playwright that it came to nothing.
		_, hushed := h.held[event.SessionID]
		return hushed
	}
	return false
}

// Wake lets Playwright see into every tab from now on, and returns the replies to what that took.
func (t *Tap) Wake() (replies []<-chan cdp.Message) {
	t.waking.Lock()
	defer t.waking.Unlock()
	t.hush.mu.Lock()
	held := t.hush.held
	t.hush.opening, t.hush.held = 0, nil
	t.hush.mu.Unlock()
	for session, commands := range held {
		for _, command := range commands {
			replies = append(replies, t.conn.Post(session, command.Method, cdp.Parse[cdp.Object](command.Params)))
		}
	}
	return replies
}
