package session

import (
	"cmp"
	"context"
	"encoding/base64"
	"net/http"
	"slices"
	"strings"
	"time"

	"agent-browser/internal/base/lazy"
	"agent-browser/internal/base/text"
	"agent-browser/internal/page"
	"agent-browser/session/journal"
)

const (
	// An event stream that a step asked for gets this long to end.
	streamGrace = time.Second
	mostFlights = 20000
	lookupLimit = time.Second
)

var (
	// These go on for ever, or are nothing that the page waits for.
	neverAwaited = []string{"Media", "Prefetch", "Preflight", "Manifest", "CSPViolationReport"}
	// Dev servers ask these on their own behalf.
	devToolsRequest = lazy.Regexp(`/__nextjs_|/\.well-known/appspecific/com\.chrome\.devtools`)
	varyingInURL    = lazy.Regexp(page.VaryingInURL)
)

// flight is a request that has not ended.
type flight struct {
	*journal.Request
	link          *link
	id            string
	frame, loader string
	// step is the step that waits for it, or 0.
	step      int
	responded time.Time
	// wireStatus is the status as the network had it, before any page did.
	wireStatus int
	// quiet means that its failure is no error of the app's.
	quiet   bool
	isError bool
	sampled bool
}

// bodyHandle finds a response's body in the browser.
type bodyHandle struct {
	link *link
	id   string
}

type protocolResponse struct {
	Status, StatusCode int
	MimeType           string
	Headers            map[string]string
}

type requestEvent struct {
	RequestID, LoaderID, FrameID, Type string
	Request                            struct {
		URL, Method, PostData string
		Headers               map[string]string
	}
	RedirectResponse *protocolResponse
	Initiator        struct {
		Type  string
		Stack protocolStack
	}
}

func (l *link) onNetworkEvent(method string, params object) {
	s := l.tab.session
	id, _ := params["requestId"].(string)
	f := s.flights[id]
	switch {
	case method == "Network.requestWillBeSent":
		l.onRequest(decode[requestEvent](params), f)
	case strings.HasPrefix(method, "Network.webSocket"):
		l.onSocketEvent(method, params, f)
	case f == nil:
	case method == "Network.requestWillBeSentExtraInfo":
		f.RequestHeaders = decode[map[string]string](params["headers"])
	case method == "Network.responseReceivedExtraInfo":
		if extra := decode[protocolResponse](params); f.Status == 0 {
			f.ResponseHeaders, f.wireStatus = extra.Headers, extra.StatusCode
		}
	case method == "Network.responseReceived":
		f.link = l
		f.respond(decode[protocolResponse](params["response"]))
	case method == "Network.loadingFinished":
		f.link = l
		f.end()
		f.readErrorBody()
	case method == "Network.loadingFailed":
		f.fail(params)
	}
}

func (l *link) onRequest(event requestEvent, earlier *flight) {
	t, s := l.tab, l.tab.session
	address := event.Request.URL
	if !strings.HasPrefix(address, "http") && !strings.HasPrefix(address, "file:") || earlier != nil && event.RedirectResponse == nil {
		return
	}
	f := l.track(event.RequestID, &journal.Request{
		Method: event.Request.Method, URL: text.Head(address, journal.LongestText), Type: event.Type,
		RequestHeaders: event.Request.Headers, RequestBody: text.Clip(event.Request.PostData, journal.LongestText),
	})
	f.frame, f.loader = event.FrameID, event.LoaderID
	if f.isTopDocument() {
		f.Document, t.failure = event.LoaderID, ""
	}
	isFavicon := event.Type == "Other" && event.Initiator.Type == "other" && strings.HasSuffix(address, "/favicon.ico")
	f.quiet = isFavicon || event.Type == "Preflight" || devToolsRequest().MatchString(address)
	if earlier != nil {
		earlier.Status, earlier.ResponseHeaders, earlier.RedirectedTo = event.RedirectResponse.Status, event.RedirectResponse.Headers, f.ID
		earlier.Done, earlier.Millis = true, time.Since(earlier.Started).Milliseconds()
		f.step = earlier.step
	} else if !f.quiet && s.isOfStep(event) {
		f.step = s.step.number
	}
	if f.step == 0 {
		return
	}
	s.step.activity++
	s.step.effect = true
	if f.Method != http.MethodGet && t == s.current {
		if len(s.events.calls) < mostEvents {
			s.events.calls = append(s.events.calls, f.Request)
		} else {
			s.events.MoreCalls++
		}
	}
}

func (l *link) track(id string, request *journal.Request) *flight {
	s := l.tab.session
	request.Stamp, request.Started = l.tab.stamp(), time.Now()
	s.journal.AddRequest(request)
	f := &flight{Request: request, link: l, id: id}
	if len(s.flights) < mostFlights {
		s.flights[id] = f
	}
	return f
}

func (t *Tab) stamp() journal.Stamp {
	stamp := journal.Stamp{Tab: t.ID, Document: t.main().loader}
	if t.session.step.open {
		stamp.Step = t.session.step.label
	}
	return stamp
}

func (s *Session) isOfStep(event requestEvent) bool {
	if !s.step.open || slices.Contains(neverAwaited, event.Type) {
		return false
	}
	for _, frame := range event.Initiator.Stack.CallFrames {
		if frame.URL == page.ScriptURL && (frame.FunctionName == page.RequestOfStep || frame.FunctionName == page.RequestInBackground) {
			return frame.FunctionName == page.RequestOfStep
		}
	}
	// The hook does not see images, scripts or a worker's requests.
	return event.Type == "Script" || event.Type == "Document" || s.step.repeats[repeatKey(event.Request.URL)] < page.PollingRounds
}

func repeatKey(address string) string { return varyingInURL().ReplaceAllString(address, "") }

func (f *flight) isTopDocument() bool { return f.Type == "Document" && f.frame == f.link.tab.link.id }

func (f *flight) respond(response protocolResponse) {
	t := f.link.tab
	f.Mocked = t.session.claimMocked(f.Method, f.URL)
	f.Status, f.MIMEType, f.responded, f.Handle = response.Status, response.MimeType, time.Now(), bodyHandle{f.link, f.id}
	if f.ResponseHeaders == nil {
		f.ResponseHeaders = response.Headers
	}
	if f.isTopDocument() {
		t.status, t.statusOf = f.Status, f.loader
	}
	if f.Status >= 400 {
		f.report()
	}
}

func (f *flight) report() {
	if f.quiet || f.isError {
		return
	}
	stamp := f.link.tab.stamp()
	stamp.Document = f.Document
	f.isError, f.sampled = true, f.link.tab.session.journal.AddFailure(f.Request, stamp)
}

func (f *flight) end() {
	s := f.link.tab.session
	f.Done, f.Millis = true, time.Since(f.Started).Milliseconds()
	delete(s.flights, f.id)
	if f.step != s.step.number {
		return
	}
	s.step.activity++
	if s.step.repeats == nil {
		s.step.repeats = map[string]int{}
	}
	if len(s.step.repeats) < mostFlights {
		s.step.repeats[repeatKey(f.URL)]++
	}
}

func (f *flight) fail(params object) {
	event := decode[struct {
		ErrorText, BlockedReason string
		Canceled                 bool
		CorsErrorStatus          struct{ CorsError string }
	}](params)
	f.end()
	if target := f.link.tab.frames[f.frame]; target != nil && target.nextLoader == f.loader && f.Type == "Document" && event.Canceled {
		target.stopNavigating()
		target.loadingSince = 0
	}
	switch {
	case f.isError:
	case event.Canceled && event.BlockedReason == "":
		f.Cancelled = f.Status == 0
	default:
		f.Failure, f.Mocked = event.ErrorText, f.Mocked || f.link.tab.session.claimMocked(f.Method, f.URL)
		if event.CorsErrorStatus.CorsError != "" {
			f.Failure = "blocked by CORS (" + event.CorsErrorStatus.CorsError + ")"
		} else if event.BlockedReason != "" && event.BlockedReason != "inspector" {
			f.Failure = "blocked (" + event.BlockedReason + ")"
		}
		if f.isTopDocument() {
			f.link.tab.failure = f.Failure
		}
		f.report()
	}
}

// The body must be read now, since a navigation discards it.
func (f *flight) readErrorBody() {
	if !f.sampled {
		return
	}
	handle := bodyHandle{f.link, f.id}
	f.link.tab.session.lookUp(func(ctx context.Context) func() {
		body, _ := handle.read(ctx) // the status alone is still reported
		return func() { f.ResponseBody = text.Head(string(body), journal.LongestText) }
	})
}

func (h bodyHandle) read(ctx context.Context) ([]byte, error) {
	reply, err := h.link.callBrowser(ctx, "Network.getResponseBody", object{"requestId": h.id})
	if err != nil {
		return nil, err
	}
	body, _ := reply["body"].(string)
	if encoded, _ := reply["base64Encoded"].(bool); encoded {
		return base64.StdEncoding.DecodeString(body)
	}
	return []byte(body), nil
}

// lookUp reads evidence in the background, then stores it under the lock. Reports wait for it.
func (s *Session) lookUp(read func(ctx context.Context) (store func())) {
	s.lookups++
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), lookupLimit)
		defer cancel()
		store := read(ctx)
		s.update(func() {
			store()
			s.lookups--
		})
	}()
}

// endOwnRequest ends the request for a running worker's script, whose end may have come before we listened.
func (l *link) endOwnRequest() {
	s := l.tab.session
	s.update(func() {
		if f := s.flights[l.id]; f != nil {
			f.Status = cmp.Or(f.Status, f.wireStatus)
			f.end()
		}
	})
}

func (s *Session) dropFlights(gone func(*flight) bool) {
	for _, f := range s.flights {
		if gone(f) {
			f.Cancelled = f.Status == 0
			f.end()
		}
	}
}

func (s *Session) pendingRequests(now time.Time) (pending, streaming []string) {
	var ours []*flight
	more := 0
	for _, f := range s.flights {
		if f.step != s.step.number || f.step == 0 || f.link.tab != s.current || f.Type == "Document" && f.Status == 0 {
			continue
		}
		if len(ours) < mostEvents {
			ours = append(ours, f)
		} else if more++; more > mostEvents {
			break
		}
	}
	slices.SortFunc(ours, func(a, b *flight) int { return cmp.Compare(a.ID, b.ID) })
	for _, f := range ours {
		name := f.Method + " " + Relative(f.URL, s.current.main().url)
		isStream := f.MIMEType == "text/event-stream" || f.MIMEType == "multipart/x-mixed-replace"
		switch {
		case f.Type == "EventSource" && now.Sub(f.Started) > streamGrace:
		case !isStream:
			pending = append(pending, name)
		case f.Type == "EventSource" || s.step.loads:
		case now.Sub(f.responded) < streamGrace:
			pending = append(pending, name)
		default:
			streaming = append(streaming, name+" (still streaming)")
		}
	}
	if more > 0 {
		pending = append(pending, "more requests")
	}
	return pending, streaming
}
