package page

// Notice is a fact that the agent sends as it happens, so that a navigation cannot take it along.
type Notice struct {
	Kind NoticeKind `json:"kind"`
	Text string     `json:"text"`
}

// NoticeKind says what a Notice is about.
type NoticeKind string

// The values of NoticeKind.
const (
	Seen           NoticeKind = "seen"
	Announced      NoticeKind = "announced"
	Invalid        NoticeKind = "invalid"
	Secret         NoticeKind = "secret"
	Download       NoticeKind = "download"
	Chooser        NoticeKind = "chooser"
	PointerLanded  NoticeKind = "pointerLanded"
	PointerBlocked NoticeKind = "pointerBlocked"
	ClickLost      NoticeKind = "clickLost"
	// SocketBlocked has the URL of a WebSocket that a message was kept from.
	SocketBlocked  NoticeKind = "socketBlocked"
	CaptureRefused NoticeKind = "captureRefused"
	// Copied has a Clipboard as JSON.
	Copied          NoticeKind = "copied"
	ClipboardWanted NoticeKind = "clipboardWanted"
	// LateWork has the number of the step whose work is about to run, or 0 once it has.
	LateWork NoticeKind = "lateWork"
)
