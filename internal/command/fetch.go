package command

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/home"
	"agent-browser/internal/base/text"
	"agent-browser/session"
)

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
