package session

import (
	"context"
	"errors"
	"maps"
	"net/url"

	"github.com/mxschmitt/playwright-go"

	"agent-browser/internal/base/fault"
	"agent-browser/session/journal"
)

// HTTPRequest is a request that we make with the session's cookies, outside any page.
type HTTPRequest struct {
	Method, URL string
	Headers     map[string]string
	Body        []byte
	// NoRedirects returns a redirect in place of following it.
	NoRedirects bool
}

// HTTPResponse is its answer.
type HTTPResponse struct {
	Status  int
	URL     string
	Headers map[string]string
	Body    []byte
}

// HTTP makes a request. Cookies that it sets go into the session.
func (s *Session) HTTP(ctx context.Context, request HTTPRequest) (HTTPResponse, error) {
	address, err := url.Parse(request.URL)
	if err != nil {
		return HTTPResponse{}, err
	}
	options := playwright.APIRequestContextFetchOptions{Method: &request.Method, Headers: map[string]string{}, Timeout: millisLeft(ctx), IgnoreHttpsErrors: new(IsLoopback(address.Hostname()))}
	if emulation := s.Emulation(); emulation.HeaderOrigin == OriginOf(request.URL) {
		maps.Copy(options.Headers, emulation.Headers)
	}
	if maps.Copy(options.Headers, request.Headers); request.Body != nil {
		options.Data = request.Body
	}
	if request.NoRedirects {
		options.MaxRedirects = new(0)
	}
	return race(ctx, s, nil, func() (HTTPResponse, error) {
		response, err := s.lease.context.Request().Fetch(request.URL, options)
		switch {
		case errors.Is(err, playwright.ErrTimeout):
			return HTTPResponse{}, fault.New(fault.Timeout, "%s did not answer in time", s.shownURL(request.URL)).WithHint("allow more with --timeout MS")
		case err != nil && !errors.Is(translate(err), playwright.ErrTargetClosed):
			return HTTPResponse{}, fault.New(fault.RequestFailed, "cannot fetch %s: %s", s.shownURL(request.URL), s.Secrets.Text(firstLine(err.Error()))).WithHint("check the URL and the server")
		case err != nil:
			return HTTPResponse{}, err
		}
		defer func() { _ = response.Dispose() }()
		body, err := response.Body()
		return HTTPResponse{Status: response.Status(), URL: response.URL(), Headers: response.Headers(), Body: body}, err
	})
}

// ResponseBody reads the body of a request that a page made, if the browser still holds it.
func ResponseBody(ctx context.Context, request journal.Request) ([]byte, bool) {
	if handle, ok := request.Handle.(bodyHandle); ok && request.Done {
		if body, err := handle.read(ctx); err == nil {
			return body, true
		}
	}
	return []byte(request.ResponseBody), request.ResponseBody != ""
}

// CDP sends one raw command to the tab.
func (t *Tab) CDP(ctx context.Context, method string, params map[string]any) (map[string]any, error) {
	result, err := t.link.callBrowser(ctx, method, params)
	if _, known := errors.AsType[*fault.Error](err); err != nil && !known && !errors.Is(err, ErrNoAnswer) && ctx.Err() == nil {
		return nil, fault.New(fault.ScriptFailed, "%s", firstLine(err.Error())).WithHint("check the method's name and parameters in the DevTools protocol")
	}
	return result, err
}
