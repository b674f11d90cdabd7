package observe

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"

	"agent-browser/internal/base/lazy"
	"agent-browser/internal/base/text"
	"agent-browser/session/journal"
)

// routineHeader matches what the browser adds to every request, which only --full shows.
var routineHeader = lazy.Regexp(`^(sec-(ch|fetch)-.*|user-agent|accept-encoding|connection|pragma)$`)

// Exchange is one request in full.
type Exchange struct {
	Request         journal.Request       `json:"request"`
	RequestHeaders  map[string]string     `json:"requestHeaders"`
	RequestBody     string                `json:"requestBody,omitempty"`
	ResponseHeaders map[string]string     `json:"responseHeaders"`
	ResponseBody    string                `json:"responseBody,omitempty"`
	Frames          []journal.SocketFrame `json:"frames,omitempty"`
}

func (n *Network) exchange(ctx context.Context, r journal.Request) *networkAnswer {
	body, held := []byte(r.ResponseBody), r.ResponseBody != ""
	if r.ReadBody != nil && r.Done {
		if whole, err := r.ReadBody(ctx); err == nil {
			body, held = whole, true
		}
	}
	if r.ReadSent != nil {
		sent, _ := r.ReadSent(ctx) // the rest is still worth showing
		r.RequestBody = cmp.Or(sent, r.RequestBody, "(the browser does not hold the body)")
	}
	answer := &networkAnswer{Exchange: &Exchange{r, text.LowerKeys(r.RequestHeaders), r.RequestBody, text.LowerKeys(r.ResponseHeaders), text.OfBytes(body), slices.Clone(r.SocketFrames)}}
	if !n.Full {
		maps.DeleteFunc(answer.RequestHeaders, func(name, _ string) bool { return routineHeader().MatchString(name) })
	}
	if r.FramesLost > 0 {
		answer.Note = text.Count(r.FramesLost, "older frame") + " not kept"
	} else if !held && r.Done && r.Status/100 == 2 && r.Status != http.StatusNoContent {
		answer.Note = "the browser no longer holds the body"
	}
	return answer
}

// Text has the request's line, and then both halves.
func (e *Exchange) Text() string {
	lines := []string{text.OneLine(requestLine(e.Request))}
	part := func(title string, headers map[string]string, body string) {
		if len(headers) > 0 || body != "" {
			lines = append(lines, title)
		}
		for _, name := range slices.Sorted(maps.Keys(headers)) {
			lines = append(lines, text.OneLine("  "+name+": "+headers[name]))
		}
		if body != "" {
			lines = append(lines, "", "  "+strings.ReplaceAll(text.Lines(strings.TrimRight(body, "\n")), "\n", "\n  "))
		}
	}
	part("Request:", e.RequestHeaders, e.RequestBody)
	part("Response:", e.ResponseHeaders, e.ResponseBody)
	for _, frame := range e.Frames {
		lines = append(lines, map[bool]string{true: "sent ", false: "received "}[frame.Sent]+text.Quote(frame.Text))
	}
	return strings.Join(lines, "\n")
}
