package session

import (
	"errors"
	"os"
	"time"

	"github.com/mxschmitt/playwright-go"

	"agent-browser/internal/base/files"
	"agent-browser/internal/base/home"
)

// Download is a file that the page sent.
type Download struct {
	Path    string `json:"path"`
	Size    int64  `json:"size"`
	Failure string `json:"failure,omitempty"`
}

func (s *Session) onDownload(handle playwright.Download) {
	s.update(func() {
		s.step.downloading++
		s.step.effect, s.step.downloadUntil, s.step.tabUntil = true, time.Time{}, time.Time{}
	})
	go func() {
		download := Download{Path: handle.SuggestedFilename()}
		if err := guard(func() error { return s.save(handle, &download) }); err != nil {
			download.Failure = firstLine(err.Error())
		}
		s.update(func() {
			s.step.downloading--
			s.step.downloadUntil = time.Time{}
			s.events.Downloads = appendBounded(s.events.Downloads, download)
		})
	}()
}

func (s *Session) save(handle playwright.Download, download *Download) error {
	dir, err := home.Project{Root: s.Options().Root}.PrivateDir("downloads")
	if err != nil {
		return err
	}
	partial, err := files.Reserve(dir, "unfinished")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(partial) }()
	if err := errors.Join(handle.SaveAs(partial), os.Chmod(partial, 0o600), handle.Delete()); err != nil {
		return err
	}
	info, err := os.Stat(partial)
	if err != nil {
		return err
	}
	path, err := files.Reserve(dir, handle.SuggestedFilename())
	if err != nil {
		return err
	}
	download.Path, download.Size = path, info.Size()
	return os.Rename(partial, path)
}
