package intercept

import (
	"bytes"
	"slices"

	"agent-browser/internal/base/lazy"
)

// EventStream is the content type of server-sent events.
const EventStream = "text/event-stream"

// An EventSource connects again when its stream ends, and would hear the same events over and over.
const noReconnection = "retry: 86400000\n\n"

var eventField = lazy.Regexp(`^\x{FEFF}?\s*(:.*\s+)*(data|event|id|retry):`)

// IsEventStream says whether a body is written as server-sent events.
func IsEventStream(body []byte) bool { return eventField().Match(body) }

// AsEvents ends a stream's last event, which a shell's quoting often leaves open. Any other text becomes the data of one event.
func AsEvents(body []byte) []byte {
	body = bytes.TrimRight(bytes.TrimPrefix(body, []byte("\uFEFF")), "\r\n")
	if len(body) > 0 && !IsEventStream(body) {
		body = slices.Concat([]byte("data: "), bytes.ReplaceAll(body, []byte("\n"), []byte("\ndata: ")))
	}
	return slices.Concat(body, []byte("\n\n"))
}
