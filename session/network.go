package session

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"agent-browser/internal/base/lazy"
	"agent-browser/internal/base/text"
	"agent-browser/internal/browser"
	"agent-browser/internal/browser/chromium"
	"agent-browser/session/graphql"
	"agent-browser/session/hmr"
	"agent-browser/session/journal"
)

const (
	mostFlights          = 20000
	longestSocketMessage = 2000
	largestKeptBody      = 16 << 10
)

// Dev servers ask these on their own behalf.
var devToolsRequest = lazy.Regexp(`/__(nextjs_|parcel_code_frame|devtools/|nuxt_devtools__)|/\.well-known/appspecific/com\.chrome\.devtools`)

// flight is a request that has not ended.
type flight struct {
	*journal.Request
	tab           *Tab
	target        *chromium.Target
	id            string
	frame, loader string
	// step is the step that waits for it, or 0.
	step int
	// ofAStep means that some step caused it, which may have ended before it began.
	ofAStep   bool
	responded time.Time
	// wireStatus is the status as the network had it, before any page did.
	wireStatus int
	// quiet means that its failure is no error of the app's.
	quiet     bool
	isError   bool
	sampled   bool
	isGraphQL bool
	cached    bool
	// A socket is known to be a dev server's by the time that its first message is heard.
	heard, ofDevServer bool
	// twin is the same request on the other side of a service worker.
	twin *flight
}

func (t *Tab) onNetworkEvent(source *chromium.Target, event chromium.Event) {
	s := t.session
	with := func(id string, handle func(*flight)) {
		if f := s.flights[id]; f != nil {
			handle(f)
		}
	}
	switch e := event.(type) {
	case chromium.RequestSent:
		t.onRequest(source, e)
	case chromium.RequestHeadersSent:
		s.Secrets.RememberHeaders(e.Headers)
		s.journal.Wire.Sent(e.ID, e.Headers)
	case chromium.ResponseHeadersReceived:
		s.Secrets.RememberHeaders(e.Headers)
		s.journal.Wire.Received(e.ID, e.Headers)
		with(e.ID, func(f *flight) {
			// Where we are a guest, no shared worker is ever announced.
			if f.wireStatus = e.Status; f.isSharedWorkerScript() {
				s.endScriptRequestSoon(f.id)
			}
		})
	case chromium.Responded:
		with(e.ID, func(f *flight) { f.respond(source, e.Response) })
	case chromium.RequestCached:
		with(e.ID, func(f *flight) { f.cached = true })
	case chromium.RequestFinished:
		with(e.ID, func(f *flight) { f.Bytes = int(e.Bytes); f.finish(source, f.Bytes) })
	case chromium.RequestFailed:
		with(e.ID, func(f *flight) { f.fail(e) })
	case chromium.EarlierRequestFailed:
		f := t.track(source, e.ID, &journal.Request{Method: http.MethodGet, URL: e.URL, Failure: e.Reason})
		f.quiet = e.IsFavicon
		f.report()
		f.end()
	case chromium.SocketCreated:
		t.track(source, e.ID, &journal.Request{Method: http.MethodGet, URL: e.URL, Type: "WebSocket"}).connect(t.dev.NoteSocket(e.URL, e.Opener))
	case chromium.SocketOpened:
		with(e.ID, func(f *flight) {
			f.Status = e.Status
			s.journal.Wire.Answer(e.ID, f.Request, e.Headers, true)
		})
	case chromium.SocketMessage:
		with(e.ID, func(f *flight) {
			f.AddSocketFrame(journal.SocketFrame{Sent: e.Sent, Text: text.Clip(e.Text, longestSocketMessage)})
			if !e.Sent {
				f.onSocketMessage(e.Text)
			}
		})
	case chromium.SocketFailed:
		with(e.ID, func(f *flight) {
			f.Failure = e.Reason
			f.report()
		})
	case chromium.SocketClosed:
		with(e.ID, (*flight).end)
	}
}

func (t *Tab) onRequest(source *chromium.Target, sent chromium.RequestSent) {
	s := t.session
	earlier := s.flights[sent.ID]
	if earlier != nil && sent.Redirect == nil {
		return
	}
	f := t.track(source, sent.ID, &journal.Request{
		Method: sent.Method, URL: sent.URL, Type: sent.Type, RequestHeaders: sent.Headers, RequestBody: text.Clip(sent.Body, journal.LongestText),
	})
	f.frame, f.loader, f.Background = sent.Frame, sent.Loader, sent.Cause == chromium.CauseBackground
	if f.Operation, f.isGraphQL = graphql.OperationOf(f.RequestBody); sent.HasBody && (sent.Body == "" || f.RequestBody != sent.Body) {
		f.ReadSent = func(ctx context.Context) (string, error) { return source.RequestBody(ctx, sent.ID) }
	}
	if t.dev.NoteRequest(sent.URL); f.isTopDocument() {
		f.Document, t.failure = sent.Loader, ""
		t.Edits.BeginDocument()
	}
	f.quiet = sent.IsFavicon || sent.Type == "Preflight" || devToolsRequest().MatchString(sent.URL)
	if earlier != nil {
		earlier.Status, earlier.RedirectedTo = sent.Redirect.Status, f.ID
		s.journal.Wire.Answer(sent.ID, earlier.Request, sent.Redirect.Headers, sent.RedirectUsedNetwork)
		earlier.noteForCache(*sent.Redirect)
		earlier.Done, earlier.Millis = true, time.Since(earlier.Started).Milliseconds()
		f.step, f.ofAStep, f.Step = earlier.step, earlier.ofAStep, earlier.Step
	} else if f.mayBeAwaited() {
		if s.step.caused(sent) {
			f.step = s.step.number
		}
		f.ofAStep = f.step != 0 || sent.Cause == chromium.CauseEarlierStep
	}
	if f.ofAStep && f.Method != http.MethodGet && t == s.current {
		s.events.AddCall(f.Request)
	}
	if s.pairForwarded(f); f.step == 0 {
		return
	}
	s.step.activity++
	s.step.effect = true
}

func (t *Tab) track(source *chromium.Target, id string, request *journal.Request) *flight {
	s := t.session
	request.Stamp, request.Started, request.URL = t.stamp(), time.Now(), text.Clip(request.URL, journal.LongestText)
	s.journal.AddRequest(request)
	s.journal.Wire.Begin(id, request)
	f := &flight{Request: request, tab: t, target: source, id: id}
	if len(s.flights) < mostFlights {
		s.flights[id] = f
	}
	return f
}

func (t *Tab) stamp() journal.Stamp {
	return journal.Stamp{Tab: t.ID, Document: t.main().loader, Step: t.session.cause()}
}

func (f *flight) mayBeAwaited() bool { return !f.quiet && !slices.Contains(neverAwaited, f.Type) }

// isStream says whether the response is one that need never end.
func (f *flight) isStream() bool {
	return f.Type == "WebSocket" || f.Type == "EventSource" || f.MIMEType == "text/event-stream" || f.MIMEType == "multipart/x-mixed-replace"
}

func (f *flight) isTopDocument() bool { return f.Type == "Document" && f.frame == f.tab.mainFrame }

func (f *flight) isSharedWorkerScript() bool {
	return f.RequestHeaders["sec-fetch-dest"] == "sharedworker"
}

func (f *flight) wasMocked() bool {
	wasMocked := f.tab.session.Browser.Requests.WasMocked
	return f.Mocked || wasMocked(f.id) || f.twin != nil && (f.twin.Mocked || wasMocked(f.twin.id))
}

// A request may be answered in another target than it began in, as a frame's document is.
func (f *flight) respond(source *chromium.Target, response chromium.Response) {
	id := f.id
	f.target, f.ReadBody = source, func(ctx context.Context) ([]byte, error) { return source.ResponseBody(ctx, id) }
	f.Status, f.MIMEType, f.responded, f.Mocked = response.Status, response.MIMEType, time.Now(), f.wasMocked()
	f.tab.session.journal.Wire.Answer(id, f.Request, response.Headers, true)
	if f.isTopDocument() {
		f.tab.status, f.tab.statusOf = f.Status, f.loader
	}
	if f.noteForCache(response); f.Status >= 400 {
		f.report()
	}
}

func (f *flight) report() {
	if f.quiet || f.isError {
		return
	}
	stamp := f.tab.stamp()
	stamp.Document, stamp.Step = f.Document, f.failureStep()
	f.isError, f.sampled = true, f.tab.session.journal.AddFailure(f.Request, stamp)
}

func (f *flight) end() {
	s := f.tab.session
	if f.Done, f.Millis = true, time.Since(f.Started).Milliseconds(); hmr.IsCode(f.Type, f.URL) {
		f.tab.dev.Busy = time.Now()
	} else if f.ofDevServer && f.Document == f.tab.dev.Document {
		f.tab.dev.Document, f.tab.dev.Building = "", false
	}
	if delete(s.flights, f.id); f.step == s.step.number {
		s.step.countRequest(f.URL)
	}
}

// finish reads an error's body now, and a small one from an API. A navigation can discard them.
func (f *flight) finish(source *chromium.Target, bytes int) {
	isSmallAnswer := (f.Type == "Fetch" || f.Type == "XHR") && bytes <= largestKeptBody
	if f.end(); !f.sampled && !isSmallAnswer && !f.isGraphQL {
		return
	}
	f.tab.session.lookUp(func(ctx context.Context) func() {
		body, err := source.ResponseBody(ctx, f.id) // the status alone is still reported
		refused := ""
		if f.isGraphQL {
			refused = graphql.Errors(body)
		}
		return func() {
			if refused != "" {
				f.report()
			}
			if f.sampled {
				f.ResponseBody = text.Clip(cmp.Or(refused, string(body)), journal.LongestText)
			}
			if err == nil && len(body) <= largestKeptBody {
				f.ReadBody = func(context.Context) ([]byte, error) { return body, nil }
			}
		}
	})
}

func (f *flight) fail(failed chromium.RequestFailed) {
	f.end()
	if target := f.tab.frames[f.frame]; target != nil && target.nextLoader == f.loader && f.Type == "Document" && failed.Cancelled {
		target.stopLoading()
	}
	switch {
	case f.isError:
	case failed.Reason == "":
		f.Cancelled = f.Status == 0
	default:
		if f.Failure, f.Mocked = failed.Reason, f.wasMocked(); f.isTopDocument() {
			f.tab.failure = f.Failure
		}
		f.report()
	}
}

// endScriptRequestSoon ends the request for a worker's script, whose end may have come before we listened. It has the worker's id.
func (s *Session) endScriptRequestSoon(workerID string) {
	time.AfterFunc(browser.CauseLag, func() {
		s.update(func() {
			if f := s.flights[workerID]; f != nil {
				f.Status = cmp.Or(f.Status, f.wireStatus)
				f.end()
			}
		})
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
