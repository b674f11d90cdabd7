package observe

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/lazy"
	"agent-browser/internal/base/text"
	"agent-browser/internal/base/urls"
	"agent-browser/internal/command"
	"agent-browser/session/journal"
	"agent-browser/wait"
)

var (
	statusFilter = lazy.Regexp(`^([1-5][\dx]{2}|failed|)$`)
	devNoise     = lazy.Regexp(`/_next/(static|webpack-hmr|hmr)|/__(nextjs|parcel_|devtools/|nuxt_devtools)|/rsbuild-hmr|/_nuxt/\?|/@(vite|fs|id|react-refresh)|/node_modules/|\.hot-update\.|^wss?://[^/]+/(ws)?(\?token=.*)?$|/favicon\.ico$`)
)

// networkAnswer is one of its two parts.
type networkAnswer struct {
	*Log
	*Exchange
	Note string `json:"note,omitempty"`
}

func (a *networkAnswer) Text() string {
	if a.Exchange == nil {
		return strings.TrimSpace(a.Note + "\n" + a.Log.Text())
	} else if a.Note != "" {
		return a.Exchange.Text() + "\n(" + a.Note + ")"
	}
	return a.Exchange.Text()
}

// Network lists the session's requests, or shows one.
type Network struct {
	ID     int    `arg:"" optional:"" placeholder:"ID" json:"id,omitempty" help:"Show this one, with its headers and bodies."`
	URL    string `placeholder:"TEXT" json:"url,omitempty" help:"Only URLs that contain this."`
	Status string `placeholder:"STATUS" json:"status,omitempty" help:"Only this status: 404, 5xx or failed."`
	Method string `placeholder:"METHOD" json:"method,omitempty" help:"Only this method."`
	All    bool   `json:"all,omitempty" help:"Also scripts, styles, fonts and the dev server's own requests."`
	Recent
	command.Size
	command.Common
}

// Check finds bad usage.
func (n *Network) Check() error {
	if !statusFilter().MatchString(n.Status) {
		return command.Usage("%s is not a status", text.Quote(n.Status)).WithHint("as in --status 404, 5xx or failed")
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

// Log is the answer of network with no id.
type Log struct {
	Requests []journal.Request `json:"requests"`
	Hidden   int               `json:"hidden,omitempty"`
	// Base is the page from whose origin URLs are shown as paths.
	Base string `json:"-"`
}

// Text has a line for each request.
func (l *Log) Text() string {
	lines := []string{command.ListOr("no requests", l.Requests, func(r journal.Request) string {
		r.URL = text.Clip(urls.Relative(r.URL, l.Base), 200)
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

// Run implements the command.
func (n *Network) Run(ctx context.Context, c *command.Call) (*networkAnswer, error) {
	all := c.Session().RequestsSince(0)
	if n.ID != 0 {
		at := slices.IndexFunc(all, func(r journal.Request) bool { return r.ID == n.ID })
		if at < 0 {
			return nil, fault.New(fault.NotFound, "there is no request %d; the newest %d are kept", n.ID, journal.MostRequests).WithHint("list them with `agent-browser network`")
		}
		return n.exchange(ctx, all[at]), nil
	}
	log := &Log{Base: c.Session().LastURL()}
	var kept []journal.Request
	for _, request := range all {
		switch {
		case !n.wants(request):
		case isNoise(request) && !n.All && n.URL == "":
			log.Hidden++
		default:
			kept = append(kept, request)
		}
	}
	answer := &networkAnswer{Log: log}
	log.Requests, answer.Note = newest(kept, n.Last, n.Full, c.Session().LastRequestID()-len(all))
	return answer, nil
}
