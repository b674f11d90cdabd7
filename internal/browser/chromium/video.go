package chromium

import (
	"context"
	"encoding/json"

	"agent-browser/internal/browser/cdp"
	"agent-browser/internal/page"
)

const (
	framesPerSecond = 15
	largestSide     = 1280
	readAtOnce      = 4 << 20
)

// StartRecording records a tab, with the secret fields of all its frames covered.
func (t *Target) StartRecording(ctx context.Context) error {
	t.recording.Store(true)
	for _, frame := range append(t.Frames(), t) {
		frame.keepSecretsCovered()
	}
	// The first frame must already have the covers.
	_, err := t.CaptureViewport(ctx, 1)
	if err == nil {
		err = t.do(ctx, "Page.startScreenRecording", object{"frameRate": framesPerSecond, "maxWidth": largestSide, "maxHeight": largestSide})
	}
	if err != nil {
		t.uncoverSecrets()
	}
	return err
}

func (t *Target) addAgentScript(source string, added func(id string)) {
	t.setUp("Page.addScriptToEvaluateOnNewDocument", object{"source": source, "worldName": page.World, "runImmediately": true}, func(result json.RawMessage) {
		added(cdp.Decode[struct{ Identifier string }](result).Identifier)
	})
}

func (t *Target) removeScript(id string) {
	t.send("Page.removeScriptToEvaluateOnNewDocument", object{"identifier": id})
}

func (t *Target) keepSecretsCovered() {
	t.addAgentScript(page.KeepCoveredScript(true), func(id string) { t.coverScript.Store(&id) })
}

func (t *Target) uncoverSecrets() {
	t.recording.Store(false)
	for _, frame := range append(t.Frames(), t) {
		if id := frame.coverScript.Swap(nil); id != nil {
			frame.removeScript(*id)
		}
		frame.addAgentScript(page.KeepCoveredScript(false), frame.removeScript)
	}
}

// StopRecording returns the video, as an MP4.
func (t *Target) StopRecording(ctx context.Context) (video []byte, err error) {
	stopped, err := call[struct{ Stream string }](ctx, t, "Page.stopScreenRecording", nil)
	t.uncoverSecrets()
	if err != nil {
		return nil, err
	}
	defer t.send("IO.close", object{"handle": stopped.Stream})
	for {
		chunk, err := call[struct {
			Data []byte
			EOF  bool
		}](ctx, t, "IO.read", object{"handle": stopped.Stream, "size": readAtOnce})
		if video = append(video, chunk.Data...); err != nil || chunk.EOF {
			return video, err
		}
	}
}
