package chromium

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"agent-browser/internal/browser/cdp"
	"agent-browser/internal/page"
)

// Cause is what the hook script says set off a request.
type Cause int

// The values of Cause. The hook does not see images, scripts or a worker's requests.
const (
	CauseUnknown Cause = iota
	CauseStep
	CauseEarlierStep
	CauseBackground
)

// Response is the head of a response.
type Response struct {
	Status   int
	MIMEType string
	Headers  map[string]string
	// FromWorker means that a service worker gave it.
	FromWorker bool `json:"fromServiceWorker"`
	// Cached means that it came from the cache that tabs share.
	Cached bool `json:"fromDiskCache"`
}

type (
	// RequestSent begins a request or, with Redirect, its next hop.
	RequestSent struct {
		ID, Frame, Loader       string
		Method, URL, Type, Body string
		Headers                 map[string]string
		Redirect                *Response
		Cause                   Cause
		// HasBody is set also where Body is left out for its size or kind.
		HasBody bool
		// RedirectUsedNetwork means that the hop before has events of its own for its headers.
		RedirectUsedNetwork bool
		// IsFavicon means that the browser asked for it by itself.
		IsFavicon bool
	}
	// RequestHeadersSent holds the headers as they went over the network.
	RequestHeadersSent struct {
		ID      string
		Headers map[string]string
	}
	// ResponseHeadersReceived holds a response as the network had it, before any page did.
	ResponseHeadersReceived struct {
		ID string
		Response
	}
	// Responded means that the page has the head of a response.
	Responded struct {
		ID string
		Response
	}
	// RequestCached comes before Responded, for a response that the page's own process still held.
	RequestCached struct {
		ID string `json:"requestId"`
	}
	// RequestFinished means that the whole body has come.
	RequestFinished struct {
		ID string `json:"requestId"`
		// Bytes counts what came over the wire.
		Bytes float64 `json:"encodedDataLength"`
	}
	// RequestFailed ends a request with no whole response. Reason is empty for one that was merely cancelled.
	RequestFailed struct {
		ID, Reason string
		Cancelled  bool
	}

	// SocketCreated begins a WebSocket. Opener is the URL of the script that did.
	SocketCreated struct{ ID, URL, Opener string }
	// SocketOpened holds the answer to its handshake.
	SocketOpened struct {
		ID string
		Response
	}
	// SocketMessage is one message. For a binary one, Text gives its size.
	SocketMessage struct {
		ID, Text string
		Sent     bool
	}
	// SocketFailed means that a WebSocket could not connect, or broke.
	SocketFailed struct{ ID, Reason string }
	// SocketClosed ends a WebSocket.
	SocketClosed struct{ ID string }
)

func decodeNetwork(name string, params []byte) Event {
	type extraInfo struct {
		RequestID  string
		StatusCode int
		Headers    map[string]string
	}
	switch name {
	case "requestWillBeSent":
		return decodeRequest(params)
	case "requestWillBeSentExtraInfo":
		e := cdp.Decode[extraInfo](params)
		return RequestHeadersSent{e.RequestID, e.Headers}
	case "responseReceivedExtraInfo":
		e := cdp.Decode[extraInfo](params)
		return ResponseHeadersReceived{e.RequestID, Response{Status: e.StatusCode, Headers: e.Headers}}
	case "responseReceived":
		e := cdp.Decode[struct {
			RequestID string
			Response  Response
		}](params)
		return Responded{e.RequestID, e.Response}
	case "requestServedFromCache":
		return cdp.Decode[RequestCached](params)
	case "loadingFinished":
		return cdp.Decode[RequestFinished](params)
	case "loadingFailed":
		return decodeFailure(params)
	}
	return nil
}

func decodeRequest(params []byte) Event {
	e := cdp.Decode[struct {
		RequestID, LoaderID, FrameID, Type string
		Request                            struct {
			URL, Method, PostData string
			HasPostData           bool
			Headers               map[string]string
		}
		RedirectResponse     *Response
		RedirectHasExtraInfo bool
		Initiator            struct {
			Type  string
			Stack protocolStack
		}
	}](params)
	address := e.Request.URL
	if !strings.HasPrefix(address, "http") && !strings.HasPrefix(address, "file:") {
		return nil
	}
	return RequestSent{
		ID: e.RequestID, Frame: e.FrameID, Loader: e.LoaderID, Method: e.Request.Method, URL: address, Type: e.Type, Body: e.Request.PostData, HasBody: e.Request.HasPostData,
		Headers: e.Request.Headers, Redirect: e.RedirectResponse, RedirectUsedNetwork: e.RedirectHasExtraInfo, Cause: causeOf(e.Initiator.Stack),
		IsFavicon: e.Type == "Other" && e.Initiator.Type == "other" && isFavicon(address),
	}
}

func isFavicon(address string) bool { return strings.HasSuffix(address, "/favicon.ico") }

func causeOf(stack protocolStack) Cause {
	for _, frame := range stack.CallFrames {
		switch {
		case frame.URL != page.ScriptURL:
		case frame.FunctionName == page.RequestOfStep:
			return CauseStep
		case frame.FunctionName == page.RequestOfEarlierStep:
			return CauseEarlierStep
		case frame.FunctionName == page.RequestInBackground:
			return CauseBackground
		}
	}
	return CauseUnknown
}

func decodeFailure(params []byte) RequestFailed {
	e := cdp.Decode[struct {
		RequestID, ErrorText, BlockedReason string
		Canceled                            bool
		CorsErrorStatus                     struct{ CorsError string }
	}](params)
	failed := RequestFailed{ID: e.RequestID, Reason: e.ErrorText, Cancelled: e.Canceled}
	switch {
	case e.Canceled && e.BlockedReason == "":
		failed.Reason = ""
	case e.CorsErrorStatus.CorsError != "":
		failed.Reason = "blocked by CORS (" + e.CorsErrorStatus.CorsError + ")"
	case e.BlockedReason != "" && e.BlockedReason != "inspector":
		failed.Reason = "blocked (" + e.BlockedReason + ")"
	}
	return failed
}

func decodeSocket(name string, params []byte) Event {
	e := cdp.Decode[struct {
		RequestID, URL, ErrorMessage string
		Initiator                    struct{ Stack protocolStack }
		Request                      struct{ Headers map[string]string }
		Response                     struct {
			Response
			Opcode      int
			PayloadData string
		}
	}](params)
	switch name {
	case "webSocketCreated":
		created := SocketCreated{ID: e.RequestID, URL: e.URL}
		for _, frame := range slices.Backward(e.Initiator.Stack.CallFrames) {
			if frame.URL != page.ScriptURL {
				created.Opener = frame.URL
			}
		}
		return created
	case "webSocketWillSendHandshakeRequest":
		return RequestHeadersSent{e.RequestID, e.Request.Headers}
	case "webSocketHandshakeResponseReceived":
		return SocketOpened{e.RequestID, e.Response.Response}
	case "webSocketFrameSent", "webSocketFrameReceived":
		const binary = 2
		content := e.Response.PayloadData
		if e.Response.Opcode == binary {
			data, _ := base64.StdEncoding.DecodeString(content)
			content = fmt.Sprintf("(%d bytes of binary)", len(data))
		}
		return SocketMessage{e.RequestID, content, name == "webSocketFrameSent"}
	case "webSocketFrameError":
		// React's StrictMode closes each socket once before it connects.
		if e.ErrorMessage != "" && e.ErrorMessage != "WebSocket is closed before the connection is established." {
			return SocketFailed{e.RequestID, e.ErrorMessage}
		}
	case "webSocketClosed":
		return SocketClosed{e.RequestID}
	}
	return nil
}
