package chromium

import (
	"cmp"

	"agent-browser/internal/browser/cdp"
)

// Frame is a frame and the document that it shows.
type Frame struct {
	ID, Parent, URL string
	// Loader names the document.
	Loader string
	// Failed means that it shows the browser's error page in place of URL.
	Failed bool
}

type (
	// FramesListed holds the frames that a target had when we attached.
	FramesListed struct{ Frames []Frame }
	// FrameAttached announces a frame.
	FrameAttached struct{ Frame, Parent string }
	// FrameDetached removes a frame or, if Swapped, moves it to another process.
	FrameDetached struct {
		Frame   string
		Swapped bool
	}
	// NavigationRequested means that the page asked to navigate, which may come to nothing.
	NavigationRequested struct{ Frame string }
	// NavigationStarted means that a new document is on its way.
	NavigationStarted struct{ Frame, URL, Loader string }
	// Navigated means that a frame shows a new document.
	Navigated struct{ Frame }
	// URLChanged means that a frame has another URL and the same document.
	URLChanged struct{ Frame, URL string }
	// LoadStopped means that a frame is no longer loading.
	LoadStopped struct{ Frame string }
	// TabRequested means that the page asked for a new tab or window.
	TabRequested struct{}
	// DownloadRequested means that the page followed a download link.
	DownloadRequested struct{}
	// DownloadBegan means that a response turned out to be a file.
	DownloadBegan struct{ Frame, Name string }
)

type protocolFrame struct {
	ID, ParentID, LoaderID, URL, URLFragment, UnreachableURL string
}

func (f protocolFrame) typed() Frame {
	return Frame{ID: f.ID, Parent: f.ParentID, URL: cmp.Or(f.UnreachableURL, f.URL+f.URLFragment), Loader: f.LoaderID, Failed: f.UnreachableURL != ""}
}

func decodeFrameTree(result []byte) (listed FramesListed) {
	type tree struct {
		Frame       protocolFrame
		ChildFrames []tree
	}
	for trees := []tree{cdp.Decode[struct{ FrameTree tree }](result).FrameTree}; len(trees) > 0 && trees[0].Frame.ID != ""; trees = append(trees[1:], trees[0].ChildFrames...) {
		listed.Frames = append(listed.Frames, trees[0].Frame.typed())
	}
	return listed
}

func decodePage(name string, params []byte) Event {
	e := cdp.Decode[struct {
		FrameID, ParentFrameID, LoaderID, URL, Reason, Disposition, NavigationType, SuggestedFilename string
		Delay                                                                                         float64
		Frame                                                                                         protocolFrame
	}](params)
	switch name {
	case "frameAttached":
		return FrameAttached{e.FrameID, e.ParentFrameID}
	case "frameDetached":
		return FrameDetached{e.FrameID, e.Reason == "swap"}
	case "frameScheduledNavigation", "frameRequestedNavigation":
		switch {
		case e.Disposition == "newTab" || e.Disposition == "newWindow":
			return TabRequested{}
		case e.Disposition == "download":
			return DownloadRequested{}
		case e.Delay == 0:
			return NavigationRequested{e.FrameID}
		}
	case "frameStartedNavigating":
		if e.NavigationType != "sameDocument" && e.NavigationType != "historySameDocument" {
			return NavigationStarted{e.FrameID, e.URL, e.LoaderID}
		}
	case "frameNavigated":
		return Navigated{e.Frame.typed()}
	case "navigatedWithinDocument":
		return URLChanged{e.FrameID, e.URL}
	case "frameStoppedLoading":
		return LoadStopped{e.FrameID}
	case "windowOpen":
		return TabRequested{}
	case "downloadWillBegin":
		return DownloadBegan{e.FrameID, e.SuggestedFilename}
	}
	return nil
}
