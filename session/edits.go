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
	return edits.Page{Dev: t.devServerAfterErrorPage(ctx), Root: t.session.Browser.Options().Root, Document: t.Location().Document, Loads: t.codeLoads, Ask: t.ask, Scripts: &appScripts{Tab: t}}
}

func (t *Tab) codeLoads() (loads []journal.Request) {
	t.session.read(func() {
		for _, request := range slices.Backward(t.session.journal.Requests.Entries) {
			if hmr.IsCode(request.Type, request.URL) && request.Tab == t.ID && request.Document == t.main().loader && request.Method == http.MethodGet {
				loads = append(loads, *request)
			}
		}
	})
	return loads
}

func (t *Tab) ask(ctx context.Context, method, address string) ([]byte, error) {
	response, err := t.session.Browser.HTTP(ctx, driver.HTTPRequest{Method: method, URL: address, NoRedirects: true})
	if err == nil && response.Status != http.StatusOK {
		err = errors.New(http.StatusText(response.Status))
	}
	return response.Body, err
}
