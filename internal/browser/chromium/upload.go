package chromium

import (
	"context"

	"agent-browser/internal/browser/cdp"
	"agent-browser/internal/page"
)

// UploadWatch sees how a document asks for files, and what it does with those that are dragged onto it.
type UploadWatch struct {
	target   *Target
	objectID string
}

// WatchUpload begins a watch in the document of one of the agent's elements.
func (w World) WatchUpload(ctx context.Context, elementID int) (UploadWatch, error) {
	element, err := w.inAppWorld(ctx, elementID, "")
	if err != nil {
		return UploadWatch{}, err
	}
	defer w.Target.send("Runtime.releaseObject", object{"objectId": element})
	watch, err := w.Target.run(ctx, "Runtime.callFunctionOn", object{"objectId": element, "functionDeclaration": page.WatchUploadFunction()})
	return UploadWatch{w.Target, watch.ObjectID}, err
}

// Offer says what the watch has seen.
func (u UploadWatch) Offer(ctx context.Context) (page.FileOffer, error) {
	offer, err := u.target.run(ctx, "Runtime.callFunctionOn", object{"objectId": u.objectID, "functionDeclaration": page.FileOfferFunction, "returnByValue": true})
	return cdp.Decode[page.FileOffer](offer.Value), err
}

// Stop does not wait, since a dialog may have frozen the page.
func (u UploadWatch) Stop() {
	u.target.send("Runtime.callFunctionOn", object{"objectId": u.objectID, "functionDeclaration": page.StopUploadFunction})
	u.target.send("Runtime.releaseObject", object{"objectId": u.objectID})
}
