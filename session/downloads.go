package session

import (
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/home"
	"agent-browser/internal/browser"
	"agent-browser/internal/browser/driver"
)

// Download is a file that the page sent.
type Download struct {
	Path    string `json:"path"`
	Size    int64  `json:"size"`
	Failure string `json:"failure,omitempty"`
}

func (s *Session) onDownload(handle driver.Download) {
	s.update(func() {
		s.step.downloading++
		s.step.effect, s.step.downloadUntil, s.step.tabUntil = true, time.Time{}, time.Time{}
	})
	go func() {
		download := s.save(handle)
		s.update(func() {
			s.step.downloading--
			s.step.downloadUntil = time.Time{}
			s.events.Downloads = appendBounded(s.events.Downloads, download)
		})
	}()
}

func (s *Session) save(handle driver.Download) (saved Download) {
	err := fault.Catch(func() error {
		dir, err := home.Project{Root: s.Browser.Options().Root}.PrivateDir("downloads")
		if err == nil {
			saved.Path, saved.Size, err = handle.Save(dir)
		}
		return err
	})
	if err != nil {
		return Download{Path: handle.Name(), Failure: browser.FirstLine(err.Error())}
	}
	return saved
}
