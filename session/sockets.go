package session

import (
	"encoding/base64"
	"fmt"

	"agent-browser/internal/base/text"
	"agent-browser/session/journal"
)

const longestSocketFrame = 2000

func (l *link) onSocketEvent(method string, params object, f *flight) {
	if method != "Network.webSocketCreated" && f == nil {
		return
	}
	event := decode[struct {
		RequestID, URL, ErrorMessage string
		Request                      protocolResponse
		Response                     struct {
			protocolResponse
			Opcode      int
			PayloadData string
		}
	}](params)
	switch method {
	case "Network.webSocketCreated":
		l.track(event.RequestID, &journal.Request{Method: "GET", URL: text.Head(event.URL, journal.LongestText), Type: "WebSocket"})
	case "Network.webSocketWillSendHandshakeRequest":
		f.RequestHeaders = event.Request.Headers
	case "Network.webSocketHandshakeResponseReceived":
		f.Status, f.ResponseHeaders = event.Response.Status, event.Response.Headers
	case "Network.webSocketFrameSent", "Network.webSocketFrameReceived":
		content := text.Clip(event.Response.PayloadData, longestSocketFrame)
		const binary = 2
		if event.Response.Opcode == binary {
			data, _ := base64.StdEncoding.DecodeString(event.Response.PayloadData)
			content = fmt.Sprintf("(%d bytes of binary)", len(data))
		}
		f.AddSocketFrame(journal.SocketFrame{Sent: method == "Network.webSocketFrameSent", Text: content})
	case "Network.webSocketFrameError":
		// React's StrictMode closes each socket once before it connects.
		if event.ErrorMessage != "" && event.ErrorMessage != "WebSocket is closed before the connection is established." {
			f.Failure = event.ErrorMessage
			f.report()
		}
	case "Network.webSocketClosed":
		f.end()
	}
}
