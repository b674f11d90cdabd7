package session

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"agent-browser/internal/browser/driver"
	"agent-browser/session/edits"
	"agent-browser/session/hmr"
	"agent-browser/session/journal"
)

// EditedPage is the document as Edits needs it.
func (t *Tab) EditedPage(ctx context.Context) edits.Page {
	return edits.Page{Dev: t.devServerAfterErrorPage(ctx), Root: t.session.Browser.Options().Root, Document: t.Location().Document, LastLoad: t.lastLoad, Download: t.download}
}

func (t *Tab) lastLoad(file string) (found journal.Request, ok bool) {
	t.session.read(func() {
		for _, request := range slices.Backward(t.session.journal.Requests.Entries) {
			if hmr.IsCode(request.Type, request.URL) && request.Tab == t.ID && request.Document == t.main().loader && request.Method == http.MethodGet && hmr.MayServe(request.URL, file) {
				found, ok = *request, true
				return
			}
		}
	})
	return found, ok
}

func (t *Tab) download(ctx context.Context, address string) ([]byte, error) {
	response, err := t.session.Browser.HTTP(ctx, driver.HTTPRequest{Method: http.MethodGet, URL: address, NoRedirects: true})
	if err == nil && response.Status != http.StatusOK {
		err = errors.New(http.StatusText(response.Status))
	}
	return response.Body, err
}
