package session

import (
	"context"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/home"
	"agent-browser/internal/browser"
	"agent-browser/internal/browser/driver"
	"agent-browser/session/recent"
)

func (s *Session) onDownload(handle driver.Download) {
	s.update(func() {
		s.step.downloading++
		s.step.effect, s.step.downloadUntil, s.step.tabUntil = true, time.Time{}, time.Time{}
	})
	go func() {
		download := s.save(handle)
		s.closeDownloadTab()
		s.update(func() {
			s.step.downloading--
			s.step.downloadUntil = time.Time{}
			s.events.Downloads = recent.Append(s.events.Downloads, download)
		})
	}()
}

// closeDownloadTab closes the tab that a link opened only to fetch a file, as a browser with a window does.
func (s *Session) closeDownloadTab() {
	ctx, cancel := context.WithTimeout(context.Background(), downloadArrivalLimit)
	defer cancel()
	var empty *Tab
	_ = s.await(ctx, func() bool { // a tab that is still on its way after that is left open
		t := s.step.opened
		if t == nil || t.closed || t.ready && t.main().url != "" {
			return true
		}
		if t.ready && t.main().navigatingTo == "" {
			empty, t.discarded = t, true
		}
		return empty != nil
	})
	if empty != nil {
		_ = empty.Close(ctx) // it is forgotten either way
	}
}

func (s *Session) save(handle driver.Download) (saved recent.Download) {
	err := fault.Catch(func() error {
		dir, err := home.Project{Root: s.Browser.Options().Root}.PrivateDir("downloads")
		if err == nil {
			saved.Path, saved.Size, err = handle.Save(dir)
		}
		return err
	})
	if err != nil {
		return recent.Download{Path: handle.Name(), Failure: browser.FirstLine(err.Error())}
	}
	return saved
}
