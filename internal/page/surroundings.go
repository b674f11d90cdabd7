package page

import (
	_ "embed"
	"encoding/json"
	"fmt"
)

//go:generate go run agent-browser/internal/dev/bundle library src/pretence/main.ts generated/pretence.js
//go:generate go run agent-browser/internal/dev/bundle library src/upload/main.ts generated/upload.js

var (
	//go:embed generated/pretence.js
	pretenceBundle string
	//go:embed generated/upload.js
	uploadBundle string
)

// The events that carry JSON to the hook.
const (
	CaptureEvent   = "agent-browser:capture"
	ClipboardEvent = "agent-browser:clipboard"
)

func eventScript(event string, detail any) string {
	encoded, _ := json.Marshal(detail) // text always encodes
	return fmt.Sprintf(`dispatchEvent(new CustomEvent(%q, { detail: JSON.stringify(%s) }));`, event, encoded)
}

// CaptureScript has the hook refuse getUserMedia these kinds of track: video, audio, both or neither.
func CaptureScript(refused []string) string {
	return eventScript(CaptureEvent, append([]string{}, refused...))
}

// Pretence is what a page is made to believe.
type Pretence struct {
	Hidden bool `json:"hidden"`
	// Notifies means that it may show notifications.
	Notifies bool `json:"notifies"`
}

// PretenceScript runs in the app's own world.
func PretenceScript(pretence Pretence) string {
	encoded, _ := json.Marshal(pretence) // booleans always encode
	return fmt.Sprintf("(() => {\n%slibrary.pretend(%s) })();", pretenceBundle, encoded)
}

// Clipboard holds one thing in several formats.
type Clipboard []ClipboardFormat

// ClipboardFormat is what a clipboard holds of one type: an image as Base64, and all else as Text.
type ClipboardFormat struct {
	Type   string `json:"type"`
	Text   string `json:"text,omitempty"`
	Base64 string `json:"base64,omitempty"`
}

// ParseClipboard reads the text of a Copied notice.
func ParseClipboard(encoded string) (content Clipboard) {
	_ = json.Unmarshal([]byte(encoded), &content) // a page that forges a notice only empties the clipboard
	return content
}

// ClipboardScript answers a ClipboardWanted notice.
func ClipboardScript(content Clipboard) string {
	return eventScript(ClipboardEvent, append(Clipboard{}, content...))
}

// FileRequest is how a page has asked for files.
type FileRequest string

// The values of FileRequest: by a file input, or by showOpenFilePicker.
const (
	ByInput         FileRequest = "byInput"
	ByPickerOfOne   FileRequest = "byPickerOfOne"
	ByPickerOfFiles FileRequest = "byPickerOfFiles"
)

// FileOffer is what a document has done since its upload began.
type FileOffer struct {
	Request FileRequest `json:"request,omitempty"`
	// Accepted means that it would take a drop where the files are now, and Taken that it has read the files of one.
	Accepted bool `json:"accepted"`
	Taken    bool `json:"taken"`
}

// WatchUploadFunction runs in the app's own world. It returns a watch, which is the receiver of the two functions below.
func WatchUploadFunction() string {
	return "function () {\n" + uploadBundle + "return library.watch() }"
}

// FileOfferFunction returns a FileOffer, and StopUploadFunction undoes what the watch changed.
const (
	FileOfferFunction  = "function () { return this.offer() }"
	StopUploadFunction = "function () { this.stop() }"
)
