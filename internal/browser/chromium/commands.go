package chromium

import (
	"context"
	"encoding/base64"
	"time"

	"agent-browser/internal/base/text"
	"agent-browser/internal/browser/cdp"
)

const loadRecheck = 10 * time.Millisecond

// Navigation is how a navigation began.
type Navigation struct {
	LoaderID, ErrorText string
	IsDownload          bool
}

// Navigate returns when the server has answered, or the navigation has failed.
func (t *Target) Navigate(ctx context.Context, address string) (Navigation, error) {
	t.leaving(ctx)
	return call[Navigation](ctx, t, "Page.navigate", object{"url": address})
}

// AwaitLoad returns once the document has loaded, or the target has gone. It is for a load whose start we may not have heard.
func (t *Target) AwaitLoad(ctx context.Context) {
	for ctx.Err() == nil && !t.IsDetached() {
		state, err := t.run(ctx, "Runtime.evaluate", object{"expression": "document.readyState"})
		if err == nil && cdp.Decode[string](state.Value) == "complete" {
			return
		}
		time.Sleep(loadRecheck)
	}
}

// Reload returns before its navigation begins.
func (t *Target) Reload(ctx context.Context) error {
	t.leaving(ctx)
	return t.do(ctx, "Page.reload", nil)
}

// StopLoading cancels the navigation that is under way.
func (t *Target) StopLoading(ctx context.Context) error { return t.do(ctx, "Page.stopLoading", nil) }

// History is a tab's back and forward list.
type History struct {
	CurrentIndex int
	Entries      []struct {
		ID  int
		URL string
	}
}

// History reads the tab's history.
func (t *Target) History(ctx context.Context) (History, error) {
	return call[History](ctx, t, "Page.getNavigationHistory", nil)
}

// GoToEntry returns before its navigation begins.
func (t *Target) GoToEntry(ctx context.Context, id int) error {
	t.leaving(ctx)
	return t.do(ctx, "Page.navigateToHistoryEntry", object{"entryId": id})
}

// InsertText enters text at once, as pasting would.
func (t *Target) InsertText(ctx context.Context, content string) error {
	return t.do(ctx, "Input.insertText", object{"text": content})
}

// PressTab presses the Tab key, backwards with Shift.
func (t *Target) PressTab(ctx context.Context, backwards bool) error {
	const tabCode, shift = 9, 8
	key := func(kind string) cdp.Pending {
		event := object{"type": kind, "key": "Tab", "code": "Tab", "windowsVirtualKeyCode": tabCode}
		if backwards {
			event["modifiers"] = shift
		}
		return t.post("Input.dispatchKeyEvent", event)
	}
	return awaitAll(ctx, key("rawKeyDown"), key("keyUp"))
}

// EmulateFocus makes a window that is unfocused or covered draw and take input.
func (t *Target) EmulateFocus(ctx context.Context) error {
	return t.do(ctx, "Emulation.setFocusEmulationEnabled", object{"enabled": true})
}

// CaptureViewport takes a JPEG of that quality, or a PNG for 0.
func (t *Target) CaptureViewport(ctx context.Context, quality int) ([]byte, error) {
	params := object{"format": "png", "optimizeForSpeed": true}
	if quality > 0 {
		params["format"], params["quality"] = "jpeg", quality
	}
	captured, err := call[struct{ Data []byte }](ctx, t, "Page.captureScreenshot", params)
	return captured.Data, err
}

// RequestBody reads what one of the target's requests sent, if the browser still holds it. A form's files are left out.
func (t *Target) RequestBody(ctx context.Context, requestID string) (string, error) {
	sent, err := call[struct {
		PostData      string
		Base64Encoded bool
	}](ctx, t, "Network.getRequestPostData", object{"requestId": requestID})
	if sent.Base64Encoded {
		decoded, err := base64.StdEncoding.DecodeString(sent.PostData)
		return text.OfBytes(decoded), err
	}
	return sent.PostData, err
}

// ResponseBody reads the body of one of the target's requests, if the browser still holds it.
func (t *Target) ResponseBody(ctx context.Context, requestID string) ([]byte, error) {
	response, err := call[struct {
		Body          string
		Base64Encoded bool
	}](ctx, t, "Network.getResponseBody", object{"requestId": requestID})
	if response.Base64Encoded {
		return base64.StdEncoding.DecodeString(response.Body)
	}
	return []byte(response.Body), err
}
