package command

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"agent-browser/actions"
	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/lazy"
	"agent-browser/internal/base/text"
	"agent-browser/session"
	"agent-browser/session/journal"
	"agent-browser/wait"
)

var (
	statusFilter = lazy.Regexp(`^([1-5][\dx]{2}|failed|)$`)
	// routineHeader matches what the browser adds to every request, which only --full shows.
	routineHeader = lazy.Regexp(`^(sec-(ch|fetch)-.*|user-agent|accept-encoding|connection|pragma)$`)
	devNoise      = lazy.Regexp(`/_next/(static|webpack-hmr|hmr)|/__nextjs|/@(vite|fs|id|react-refresh)|/node_modules/|\.hot-update\.|^wss?://[^/]+/(ws)?(\?token=.*)?$|/favicon\.ico$`)
)

// Network lists the session's requests, or shows one.
type Network struct {
	ID     int    `arg:"" optional:"" placeholder:"ID" json:"id,omitempty" help:"Show this one, with its headers and bodies."`
	URL    string `placeholder:"TEXT" json:"url,omitempty" help:"Only URLs that contain this."`
	Status string `placeholder:"STATUS" json:"status,omitempty" help:"Only this status: 404, 5xx or failed."`
	Method string `placeholder:"METHOD" json:"method,omitempty" help:"Only this method."`
	All    bool   `json:"all,omitempty" help:"Also scripts, styles, fonts and the dev server's own requests."`
	Recent
	Size
	Common
}

// Check implements the dispatcher's check of usage.
func (n *Network) Check() error {
	if !statusFilter().MatchString(n.Status) {
		return usage("%s is not a status", text.Quote(n.Status)).WithHint("as in --status 404, 5xx or failed")
	}
	return nil
}

func requestLine(r journal.Request) string {
	notes := []string{strings.ToLower(r.Type)}
	if r.Done {
		notes = append(notes, fmt.Sprint(r.Millis, " ms"))
	}
	if r.Mocked {
		notes = append(notes, "mocked")
	}
	if r.RedirectedTo != 0 {
		notes = append(notes, fmt.Sprint("redirected to request ", r.RedirectedTo))
	}
	return strings.TrimSpace(fmt.Sprintf("%d %s %s %s (%s) %s", r.ID, r.Outcome(), r.Method, r.URL, strings.Join(notes, ", "), r.Failure))
}

type networkLog struct {
	Requests []journal.Request `json:"requests"`
	Hidden   int               `json:"hidden,omitempty"`
	Note     string            `json:"note,omitempty"`
	base     string
}

func (l networkLog) Text() string {
	lines := []string{l.Note, listOr("no requests", l.Requests, func(r journal.Request) string {
		r.URL = text.Clip(session.Relative(r.URL, l.base), 200)
		return requestLine(r)
	})}
	if l.Hidden > 0 {
		lines = append(lines, fmt.Sprintf("(%d for scripts, styles and the dev server left out; see them with --all)", l.Hidden))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func (n *Network) wants(r journal.Request) bool {
	failed := r.Failure != "" || r.Status >= 400
	return strings.Contains(r.URL, n.URL) && (n.Method == "" || strings.EqualFold(n.Method, r.Method)) &&
		(n.Status == "" || n.Status == "failed" && failed || wait.StatusMatches(n.Status, r.Status))
}

func isNoise(r journal.Request) bool {
	isAsset := r.Type == "Script" || r.Type == "Stylesheet" || r.Type == "Font" || r.Type == "Preflight"
	return r.Failure == "" && (r.Status < 400 || strings.HasSuffix(r.URL, "/favicon.ico")) && (isAsset || devNoise().MatchString(r.URL))
}

// Run implements Command.
func (n *Network) Run(ctx context.Context, c *Call) (Result, error) {
	all := c.view().RequestsSince(0)
	if n.ID != 0 {
		at := slices.IndexFunc(all, func(r journal.Request) bool { return r.ID == n.ID })
		if at < 0 {
			return nil, fault.New(fault.NotFound, "there is no request %d; the newest %d are kept", n.ID, journal.MostRequests).WithHint("list them with `agent-browser network`")
		}
		found := c.exchange(ctx, all[at])
		if !n.Full {
			maps.DeleteFunc(found.RequestHeaders, func(name, _ string) bool { return routineHeader().MatchString(name) })
		}
		return found, nil
	}
	log := networkLog{base: c.view().LastURL()}
	var kept []journal.Request
	for _, request := range all {
		switch {
		case !n.wants(request):
		case isNoise(request) && !n.All && n.URL == "":
			log.Hidden++
		default:
			request.URL = c.masker().Text(request.URL)
			kept = append(kept, request)
		}
	}
	log.Requests, log.Note = newest(kept, n.Last, n.Full, c.view().LastRequestID()-len(all))
	return log, nil
}

type exchange struct {
	Request         journal.Request       `json:"request"`
	RequestHeaders  map[string]string     `json:"requestHeaders"`
	RequestBody     string                `json:"requestBody,omitempty"`
	ResponseHeaders map[string]string     `json:"responseHeaders"`
	ResponseBody    string                `json:"responseBody,omitempty"`
	Frames          []journal.SocketFrame `json:"frames,omitempty"`
	Note            string                `json:"note,omitempty"`
}

func (c *Call) maskHeaders(headers map[string]string) map[string]string {
	masked := map[string]string{}
	for name, value := range headers {
		masked[strings.ToLower(name)] = c.masker().Named(name, value)
	}
	return masked
}

func (c *Call) maskBody(body []byte) string {
	if !utf8.Valid(body) || slices.Contains(body, 0) {
		return fmt.Sprintf("(%s of binary)", text.Count(len(body), "byte"))
	}
	return c.masker().Text(string(body))
}

func (c *Call) exchange(ctx context.Context, r journal.Request) exchange {
	ctx, cancel := c.deadline(ctx, actions.StepLimit)
	defer cancel()
	c.view().RememberCookies(ctx)
	body, held := session.ResponseBody(ctx, r)
	r.URL = c.masker().Text(r.URL)
	e := exchange{r, c.maskHeaders(r.RequestHeaders), c.masker().Text(r.RequestBody), c.maskHeaders(r.ResponseHeaders), c.maskBody(body), nil, ""}
	for _, frame := range r.SocketFrames {
		e.Frames = append(e.Frames, journal.SocketFrame{Sent: frame.Sent, Text: c.masker().Text(frame.Text)})
	}
	if r.FramesLost > 0 {
		e.Note = text.Count(r.FramesLost, "older frame") + " not kept"
	} else if !held && r.Done && r.Status/100 == 2 && r.Status != 204 {
		e.Note = "the browser no longer holds the body"
	}
	return e
}

func (e exchange) Text() string {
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
	if e.Note != "" {
		lines = append(lines, "("+e.Note+")")
	}
	return strings.Join(lines, "\n")
}
