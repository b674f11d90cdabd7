package wait

import (
	"context"
	"slices"
	"time"

	"agent-browser/internal/base/saves"
	"agent-browser/session"
	"agent-browser/session/edits"
)

const (
	// An update is several messages and requests, with gaps shorter than this.
	updateGap = 80 * time.Millisecond
	// An update is long over if its last sign is older than this.
	drawLimit = time.Second
	// A page that never rests is given this many gaps to draw an update.
	mostGaps       = 4
	rebuildRecheck = 5 * time.Millisecond
	rebuilding     = "the dev server's rebuild"
)

// Rebuild waits until the current tab runs the code that is saved now. It returns what is still under way at the limit, or "".
// The watcher may be nil, and then only a build that has begun is waited for.
func Rebuild(ctx context.Context, s *session.Session, watcher *saves.Watcher, limit time.Duration) (pending string) {
	tab, err := s.Current()
	if err != nil {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	saved := tab.Edits.Unjudged(watcher)
	due := slices.Clone(saved)
	s.Cache.EmptyAfterSaves(ctx, saved)
	// A server that builds in silence is asked, and may then be expected to speak until some time.
	var asked, expected time.Time
	for drawn, helped := (time.Time{}), false; ; {
		now, isLoading := tab.DevServer()
		lastSign := now.Spoke
		if now.Busy.After(lastSign) && now.Busy.Sub(now.Spoke) < limit {
			lastSign = now.Busy
		}
		switch {
		case now.Building || asked.After(now.Spoke) && time.Now().Before(expected):
			pending = rebuilding
		case isLoading:
			pending = "the page's update"
		case now.Document != "" && now.IsDue(due):
			pending = "the dev server's answer to a save"
		case !asked.After(now.Spoke) && now.MayBeBuilding(due) != nil:
			pending, asked = rebuilding, time.Now()
			expected = tab.EditedPage(ctx).ExpectBuild(ctx, now.MayBeBuilding(due))
		case (len(saved) > 0 || pending != "") && time.Since(lastSign) < drawLimit && lastSign.After(drawn) && ctx.Err() == nil:
			drawn = lastSign
			awaitDrawing(ctx, s)
			continue
		case !helped && len(saved) > 0 && (touchMisbuilt(ctx, tab.EditedPage(ctx), watcher, due) || tab.ReloadIfDropped(ctx, saved[0].At)):
			helped, pending = true, "the page's update"
		default:
			tab.Edits.Judge(ctx, tab.EditedPage(ctx), saved)
			return ""
		}
		if s.Pause(ctx, rebuildRecheck) != nil {
			return pending
		}
	}
}

// touchMisbuilt has the dev server read again the files that it built from other text, and counts them as saved just now.
func touchMisbuilt(ctx context.Context, page edits.Page, watcher *saves.Watcher, saved []saves.Save) (touched bool) {
	for i, save := range saved {
		if page.IsMisbuilt(ctx, save.Path) {
			saved[i], touched = watcher.Touch(save.Path), true
		}
	}
	return touched
}

// awaitDrawing returns once the page has been still for a gap. The page times it, so that its own timers come first however busy it is.
func awaitDrawing(ctx context.Context, s *session.Session) {
	for range mostGaps {
		started := time.Now()
		top, err := s.Top(ctx)
		if err == nil {
			err = top.NextChange(ctx, updateGap.Milliseconds())
		}
		if err != nil {
			Sleep(ctx, updateGap)
		}
		if time.Since(started) >= updateGap {
			return
		}
	}
}
