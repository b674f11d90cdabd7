package command

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"agent-browser/internal/fault"
	"agent-browser/internal/files"
	"agent-browser/internal/home"
	"agent-browser/internal/text"
	"agent-browser/session"
)

const (
	callLimit  = 30 * time.Second
	traceLimit = 2 * time.Minute
	keptTraces = 20
)

var protocolMethod = regexp.MustCompile(`^[A-Z]\w+\.\w+$`)

// Eval runs JavaScript in the page.
type Eval struct {
	JS   string `arg:"" placeholder:"JS" json:"js" help:"An expression or statements; a promise is awaited."`
	Size `replay:"-"`
	Common
}

// Check implements the dispatcher's check of usage.
func (e *Eval) Check() error { return required(strings.TrimSpace(e.JS), "eval needs a script") }

// value is a result that came from the page or the browser.
type value struct {
	// Value is the JSON, or for what JSON cannot hold, the text.
	Value json.RawMessage `json:"value"`
	text  string
}

func (v value) Text() string { return v.text }

func (c *Call) maskedValue(shown string, encoded json.RawMessage) value {
	shown = c.masker().Text(shown)
	if encoded = []byte(c.masker().Text(string(encoded))); !json.Valid(encoded) {
		encoded = encode(shown)
	}
	return value{encoded, text.Lines(shown)}
}

// Run implements Command.
func (e *Eval) Run(ctx context.Context, c *Call) (Result, error) {
	var result session.Value
	var thrown *session.ScriptError
	var answered bool
	changed, err := c.runner().Change(ctx, "eval", func(step context.Context, tab *session.Tab) (err error) {
		result, err = tab.Evaluate(step, e.JS)
		if answered = err == nil; errors.As(err, &thrown) || errors.Is(err, session.ErrDocumentGone) {
			return nil
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	c.view().RememberCookies(ctx)
	switch tab, _ := c.view().Current(); {
	case thrown != nil:
		return nil, fault.New(fault.ScriptFailed, "%s", c.masker().Text(thrown.Description)).WithHint("mend the script; it runs in the page, as in the console")
	case !answered && tab != nil && tab.Location().Dialog != nil:
		return nil, fault.New(fault.DialogOpen, "the script opened a dialog, so it has no result yet").WithHint("answer it with `agent-browser act dialog:accept` or `dialog:dismiss`")
	case !answered:
		result.Text = "(the page navigated before the script gave a result)"
	}
	if changed {
		c.record(e)
	}
	return c.maskedValue(result.Text, result.JSON), nil
}

// Fetch makes an HTTP request with the session's cookies.
type Fetch struct {
	URL    string   `arg:"" placeholder:"URL" json:"url" help:"A URL or a /path."`
	Method string   `short:"X" placeholder:"METHOD" json:"method,omitempty" help:"Default: GET, or POST with a body."`
	Header []string `short:"H" sep:"none" placeholder:"'NAME: VALUE'" json:"header,omitempty" replay:"header" help:"A request header."`
	Body   string   `short:"d" placeholder:"TEXT" json:"body,omitempty" help:"The request's body; JSON is sent as such."`
	Output string   `short:"o" placeholder:"FILE" json:"output,omitempty" replay:"-" help:"Write the response's body to a file."`
	Size   `replay:"-"`
	Common
}

// Request is the request that the flags describe, but for its URL.
func (f *Fetch) Request() (request session.HTTPRequest, err error) {
	request.Method = strings.ToUpper(cmp.Or(f.Method, http.MethodGet))
	if request.Headers, err = parseHeaders(f.Header); err != nil || f.Body == "" {
		return request, err
	}
	request.Method, request.Body = strings.ToUpper(cmp.Or(f.Method, http.MethodPost)), []byte(f.Body)
	for name := range request.Headers {
		if strings.EqualFold(name, "Content-Type") {
			return request, nil
		}
	}
	if request.Headers["Content-Type"] = "application/x-www-form-urlencoded"; json.Valid(request.Body) {
		request.Headers["Content-Type"] = "application/json"
	}
	return request, nil
}

// Check implements the dispatcher's check of usage.
func (f *Fetch) Check() error {
	_, err := f.Request()
	return cmp.Or(err, required(f.URL, "fetch needs a URL"))
}

type fetched struct {
	Status  int               `json:"status"`
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers"`
	Body    string            `json:"body,omitempty"`
	File    string            `json:"file,omitempty"`
	moved   bool
}

func (f fetched) Text() string {
	line := strings.TrimSpace(fmt.Sprint(f.Status, " ", http.StatusText(f.Status), " ", f.Headers["content-type"]))
	if f.moved {
		line += " (redirected to " + f.URL + ")"
	}
	return strings.TrimRight(text.OneLine(line)+"\n"+text.Lines(f.Body)+f.File, "\n")
}

// Run implements Command.
func (f *Fetch) Run(ctx context.Context, c *Call) (Result, error) {
	ctx, cancel := context.WithTimeout(ctx, c.limit(callLimit))
	defer cancel()
	request, err := f.Request()
	if err == nil {
		request.URL, err = c.runner().ResolveURL(f.URL)
	}
	if err == nil && session.OriginOf(request.URL) == "" {
		err = usage("fetch takes an http or https URL").WithHint("as in: agent-browser fetch /api/items")
	}
	if err != nil {
		return nil, err
	}
	response, err := c.view().HTTP(ctx, request)
	if errors.Is(err, session.ErrNoAnswer) {
		err = fault.New(fault.Timeout, "%s did not answer in time", c.view().ShownURL(request.URL)).WithHint("allow more with --timeout MS")
	}
	if err != nil {
		return nil, err
	}
	if request.Method != http.MethodGet && response.Status < 400 {
		c.record(f)
	}
	c.view().RememberCookies(ctx)
	result := fetched{Status: response.Status, URL: c.masker().Text(response.URL), Headers: c.maskHeaders(response.Headers), moved: strings.TrimSuffix(response.URL, "/") != strings.TrimSuffix(request.URL, "/")}
	if f.Output == "" {
		result.Body = c.maskBody(response.Body)
		return result, nil
	}
	result.File = home.Resolve(c.Dir, f.Output)
	return result, files.Write(result.File, response.Body)
}

// CDP makes one raw DevTools protocol call on the current tab.
type CDP struct {
	Method string `arg:"" placeholder:"METHOD" json:"method" help:"Such as Performance.getMetrics."`
	Params string `arg:"" optional:"" placeholder:"JSON" json:"params,omitempty" help:"Its parameters."`
	Size
	Common

	params map[string]any
}

// Check implements the dispatcher's check of usage.
func (p *CDP) Check() error {
	if !protocolMethod.MatchString(p.Method) {
		return usage("%s is not a protocol method", text.Quote(text.Clip(p.Method, 60))).WithHint("as in Performance.getMetrics")
	}
	if err := json.Unmarshal([]byte(cmp.Or(p.Params, "{}")), &p.params); err != nil {
		return usage("the parameters are not a JSON object: %v", err).WithHint(`as in '{"expression": "1 + 1"}'`)
	}
	return nil
}

// Run implements Command.
func (p *CDP) Run(ctx context.Context, c *Call) (Result, error) {
	ctx, cancel := c.deadline(ctx, callLimit)
	defer cancel()
	tab, err := c.view().Current()
	if err != nil {
		return nil, err
	}
	result, err := tab.CDP(ctx, p.Method, p.params)
	if err != nil {
		return nil, err
	}
	c.view().RememberCookies(ctx)
	encoded := encode(cmp.Or(&result, &map[string]any{}))
	return c.maskedValue(string(encoded), encoded), nil
}

// TraceStart begins a Playwright trace.
type TraceStart struct {
	Common
}

// Run implements Command.
func (*TraceStart) Run(ctx context.Context, c *Call) (Result, error) {
	ctx, cancel := c.deadline(ctx, callLimit)
	defer cancel()
	if err := c.view().StartTrace(ctx); err != nil {
		return nil, err
	}
	return Message{"tracing"}, nil
}

// TraceStop ends it, and writes it where only the user can read it.
type TraceStop struct {
	Output string `short:"o" placeholder:"FILE" json:"output,omitempty" help:"Default: a dated file in .agent-browser/traces."`
	Common
}

type traceFile struct {
	File string `json:"file"`
	Note string `json:"note,omitempty"`
}

func (t traceFile) Text() string {
	return strings.TrimSpace(t.File + "\nIt holds secrets. View it with `npx playwright show-trace`.\n" + t.Note)
}

// Run implements Command.
func (t *TraceStop) Run(ctx context.Context, c *Call) (Result, error) {
	ctx, cancel := c.deadline(ctx, traceLimit)
	defer cancel()
	archive, err := c.view().StopTrace(ctx)
	if err != nil {
		return nil, err
	}
	var refused error
	if t.Output != "" {
		path := home.Resolve(c.Dir, t.Output)
		if refused = files.Write(path, archive); refused == nil {
			return traceFile{File: path}, nil
		}
	}
	// A trace cannot be had again, so it is kept even when the file that was asked for cannot be written.
	dir, err := c.project().PrivateDir("traces")
	if err != nil {
		return nil, cmp.Or(refused, err)
	}
	path, err := files.WriteDated(dir, ".zip", archive, keptTraces)
	if err != nil {
		return nil, cmp.Or(refused, err)
	}
	return traceFile{File: path}, refused
}
