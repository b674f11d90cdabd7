package chromium

import (
	"context"
	"encoding/json"
	"time"

	"agent-browser/internal/browser"
	"agent-browser/internal/browser/cdp"
	"agent-browser/internal/page"
)

// workerPatience bounds the wait for a worker that is busy or stopped. It gets the command when it is next free.
const workerPatience = 500 * time.Millisecond

// BlockSockets keeps the documents and workers of an intercepted context, present and future, from sending messages to WebSockets,
// or lets them again.
func (c BrowserContext) BlockSockets(ctx context.Context, blocks bool) error {
	c.change(func(i *interception) { i.blocksSockets = blocks })
	var told []<-chan struct{}
	for _, t := range c.browser.targets(func(t *Target) bool { return t.context == c.id }) {
		told = append(told, t.blockSockets(blocks))
	}
	for _, done := range told {
		select {
		case <-done:
		case <-ctx.Done():
			return browser.ErrNoAnswer
		}
	}
	return nil
}

// blockSockets sets the flag in each document, and keeps a script for those to come only while it is on.
func (t *Target) blockSockets(blocks bool) <-chan struct{} {
	if !t.HasDocuments() {
		return t.blockWorkerSockets(blocks)
	}
	done := make(chan struct{})
	remove := func(script *string) {
		if script != nil {
			t.send("Page.removeScriptToEvaluateOnNewDocument", object{"identifier": *script})
		}
	}
	params := object{"source": page.BlockSocketsScript(blocks), "worldName": page.World, "runImmediately": true}
	t.setUp("Page.addScriptToEvaluateOnNewDocument", params, func(result json.RawMessage) {
		added := cdp.Decode[struct{ Identifier *string }](result).Identifier
		if remove(t.socketBlocker.Swap(added)); !blocks {
			remove(t.socketBlocker.Swap(nil))
		}
		close(done)
	})
	return done
}

func (t *Target) blockWorkerSockets(blocks bool) <-chan struct{} {
	waiting, stop := context.WithTimeout(context.Background(), workerPatience)
	t.setUp("Runtime.addBinding", object{"name": page.Binding}, nil)
	t.setUp("Runtime.evaluate", object{"expression": page.BlockWorkerSocketsScript(blocks)}, func(json.RawMessage) { stop() })
	return waiting.Done()
}
