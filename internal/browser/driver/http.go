package driver

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/base/urls"
	"agent-browser/internal/browser"
)

const mostRedirects = 20

// A browser sends these to any origin, and they hold no credential.
var harmlessHeaders = []string{"accept", "accept-language", "content-language", "content-type", "user-agent"}

// HTTPRequest is a request that we make with the context's cookies, outside any page.
type HTTPRequest struct {
	Method, URL string
	// Headers go to the origin of URL. Only the harmless ones follow a redirect elsewhere.
	Headers map[string]string
	Body    []byte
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

// HTTP makes a request. Cookies that it sets go into the context.
// Redirects are followed here, since Playwright would send every header to every hop.
func (c *Context) HTTP(ctx context.Context, request HTTPRequest) (HTTPResponse, error) {
	origin := urls.Origin(request.URL)
	for range mostRedirects {
		response, err := c.fetchOneHop(ctx, request, origin)
		next, isRedirect := redirectOf(response)
		if err != nil || !isRedirect || request.NoRedirects {
			return response, err
		}
		request.URL = next
		if response.Status == http.StatusSeeOther && request.Method != http.MethodHead || response.Status < http.StatusSeeOther && request.Method == http.MethodPost {
			request.Method, request.Body = http.MethodGet, nil
		}
	}
	return HTTPResponse{}, cannotFetch(request.URL, "it redirects too many times")
}

func redirectOf(response HTTPResponse) (string, bool) {
	base, err := url.Parse(response.URL)
	if err != nil || !slices.Contains([]int{301, 302, 303, 307, 308}, response.Status) || response.Headers["location"] == "" {
		return "", false
	}
	next, err := base.Parse(response.Headers["location"])
	if err != nil {
		return "", false
	}
	return next.String(), urls.Origin(next.String()) != ""
}

func cannotFetch(address, reason string) error {
	return fault.New(fault.RequestFailed, "cannot fetch %s: %s", text.Clip(address, 200), reason).WithHint("check the URL and the server")
}

func (c *Context) fetchOneHop(ctx context.Context, request HTTPRequest, firstOrigin string) (HTTPResponse, error) {
	headers := map[string]string{}
	maps.Copy(headers, c.Requests.Headers().For(request.URL))
	for name, value := range request.Headers {
		if name = strings.ToLower(name); urls.Origin(request.URL) == firstOrigin || slices.Contains(harmlessHeaders, name) {
			headers[name] = value
		}
	}
	options := playwright.APIRequestContextFetchOptions{
		Method: &request.Method, Headers: headers, MaxRedirects: new(0), Timeout: MillisLeft(ctx), IgnoreHttpsErrors: new(urls.IsLocal(request.URL)),
	}
	if request.Body != nil {
		options.Data = request.Body
	}
	response, err := race(ctx, c, func() (HTTPResponse, error) {
		response, err := c.lease.Playwright.Request().Fetch(request.URL, options)
		if err != nil {
			return HTTPResponse{}, err
		}
		defer func() { _ = response.Dispose() }()
		body, err := response.Body()
		return HTTPResponse{Status: response.Status(), URL: response.URL(), Headers: response.Headers(), Body: body}, err
	})
	_, known := errors.AsType[*fault.Error](err)
	switch {
	case errors.Is(err, playwright.ErrTimeout) || errors.Is(err, browser.ErrNoAnswer):
		return response, fault.New(fault.Timeout, "%s did not answer in time", text.Clip(request.URL, 200)).WithHint("allow more with --timeout MS")
	case err != nil && !known && ctx.Err() == nil && !errors.Is(err, browser.ErrDocumentGone):
		return response, cannotFetch(request.URL, browser.FirstLine(err.Error()))
	}
	return response, err
}
