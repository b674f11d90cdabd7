package direct

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/home"
	"agent-browser/internal/base/text"
	"agent-browser/internal/base/urls"
	"agent-browser/internal/browser/driver"
	"agent-browser/internal/command"
	"agent-browser/internal/flow/export"
	"agent-browser/internal/flow/format"
	"agent-browser/internal/report"
	"agent-browser/session/journal"
)

// Fetch makes an HTTP request with the session's cookies.
type Fetch struct {
	URL          string   `arg:"" placeholder:"URL" json:"url" help:"A URL or a /path."`
	Method       string   `short:"X" placeholder:"METHOD" json:"method,omitempty" help:"Default: GET, or POST with a body."`
	Header       []string `short:"H" sep:"none" placeholder:"'NAME: VALUE'" json:"header,omitempty" secret:"header" help:"A request header."`
	Body         string   `short:"d" placeholder:"TEXT" json:"body,omitempty" help:"The request's body; JSON is sent as such."`
	Output       string   `short:"o" placeholder:"FILE" json:"output,omitempty" replay:"-" help:"Write the response's body to a file."`
	command.Size `replay:"-"`
	command.Common
}

// request is the request that the flags describe, but for its URL.
func (f *Fetch) request() (request driver.HTTPRequest, err error) {
	request.Method = strings.ToUpper(cmp.Or(f.Method, http.MethodGet))
	if request.Headers, err = command.ParseHeaders(f.Header); err != nil || f.Body == "" {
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

// Check finds bad usage.
func (f *Fetch) Check() error {
	_, err := f.request()
	return cmp.Or(err, command.Required(f.URL, "fetch needs a URL"))
}

type fetched struct {
	Status  int               `json:"status"`
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers"`
	Body    string            `json:"body,omitempty"`
	File    string            `json:"file,omitempty"`
	Moved   bool              `json:"-"`
}

func (f *fetched) Text() string {
	line := strings.TrimSpace(fmt.Sprint(f.Status, " ", http.StatusText(f.Status), " ", f.Headers["content-type"]))
	if f.Moved {
		line += " (redirected to " + f.URL + ")"
	}
	return strings.TrimRight(text.OneLine(line)+"\n"+text.Lines(f.Body)+f.File, "\n")
}

// Run implements the command.
func (f *Fetch) Run(ctx context.Context, c *command.Call) (*fetched, error) {
	request, err := f.request()
	if err == nil {
		request.URL, err = c.Paths().Resolve(f.URL)
	}
	if err == nil && urls.Origin(request.URL) == "" {
		err = command.Usage("fetch takes an http or https URL").WithHint("as in: agent-browser fetch /api/items")
	}
	if err != nil {
		return nil, err
	}
	cookies := cookieValues(ctx, c)
	response, err := c.Session().HTTP(ctx, request)
	if err != nil {
		return nil, err
	}
	// A GET can sign in.
	if request.Method == http.MethodGet && slices.Equal(cookies, cookieValues(ctx, c)) || response.Status >= 400 {
		c.OnlyRead()
	}
	if failure := refusal(request, response, c.Report); failure != nil {
		return nil, failure
	}
	result := &fetched{Status: response.Status, URL: response.URL, Headers: response.Headers, Moved: strings.TrimSuffix(response.URL, "/") != strings.TrimSuffix(request.URL, "/")}
	if f.Output == "" {
		result.Body = text.OfBytes(response.Body)
		return result, nil
	}
	result.File = home.Resolve(c.Dir, f.Output)
	return result, files.Write(result.File, response.Body)
}

func cookieValues(ctx context.Context, c *command.Call) (values []string) {
	cookies, _ := c.Session().Browser.Cookies(ctx) // the request itself meets any failure
	for _, cookie := range cookies {
		values = append(values, cookie.Name+"="+cookie.Value)
	}
	slices.Sort(values)
	return values
}

// refusal fails a flow's request as the page's own would fail it.
func refusal(request driver.HTTPRequest, response driver.HTTPResponse, options report.Options) error {
	if !options.Strict || response.Status < 400 {
		return nil
	}
	entry := report.RequestEntry(journal.Request{
		Method: request.Method, URL: request.URL, Status: response.Status, MIMEType: response.Headers["content-type"], ResponseBody: text.OfBytes(response.Body),
	})
	if options.Ignores(entry) {
		return nil
	}
	return fault.New(fault.RequestFailed, "%s", strings.TrimPrefix(entry.Headline(request.URL), "Network: ")).
		WithHint("if that answer is expected, add the line: allow-error %s", format.Quote(fmt.Sprint(response.Status, " ", request.Method, " ", urls.Relative(request.URL, request.URL))))
}

// Export implements export.Line.
func (f *Fetch) Export(s *export.Spec) error {
	request, err := f.request()
	address, badURL := s.URL(f.URL)
	s.Call("fetch", address, fmt.Sprintf("{ method: %s, headers: %s, data: %s }", export.JS(request.Method), export.Object(request.Headers), export.JS(f.Body)))
	return cmp.Or(err, badURL)
}
