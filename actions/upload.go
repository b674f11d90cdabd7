package actions

import (
	"errors"
	"os"
	"path/filepath"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/home"
	"agent-browser/internal/base/text"
	"agent-browser/internal/browser"
	"agent-browser/internal/browser/chromium"
	"agent-browser/internal/browser/driver"
	"agent-browser/internal/page"
	"agent-browser/internal/target"
	"agent-browser/session"
	"agent-browser/wait"
)

func (st *step) filesAt(written string) ([]string, error) {
	paths := home.ResolveList(st.Paths.Dir, written)
	for _, path := range paths {
		info, err := os.Stat(path)
		if err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			err = errors.New(path + " is not a regular file")
		}
		if err == nil {
			var file *os.File
			if file, err = os.Open(path); err == nil {
				err = file.Close()
			}
		}
		if err != nil {
			return nil, fault.File(err, "upload "+text.Quote(filepath.Base(path))).WithHint("paths start from %s", st.Paths.Dir)
		}
	}
	return paths, nil
}

func (st *step) upload(target target.Target, written string) error {
	st.showValue(written, "")
	paths, err := st.filesAt(written)
	if err != nil {
		return err
	}
	// A file input is often hidden behind a styled button.
	_, err = st.View.Locate(st.ctx, target, false)
	match, err := st.locate(target, err != nil)
	if err != nil {
		return err
	}
	field, err := match.Document.Field(st.ctx, match.ID)
	if err != nil {
		return err
	}
	var pressed *session.Element
	open := func(*session.Tab) (given bool, err error) {
		return false, session.Element{Document: match.Document, ID: field.ID}.ShowPicker(st.ctx)
	}
	if field.Kind != page.FileField {
		found, err := st.aim(target, toPress)
		if err != nil {
			return err
		}
		pressed, open = found.guarded(), func(tab *session.Tab) (bool, error) { return st.clickOrDrop(tab, found, paths) }
	} else if field.Disabled {
		return Obstacle(match, page.Aim{Obstacle: page.Disabled})
	}
	st.effect = true
	return st.input(pressed, false, func(tab *session.Tab) error {
		chooser, err := tab.ExpectChooser(st.ctx)
		defer chooser.Stop()
		if err != nil {
			return err
		}
		if given, err := open(tab); given || err != nil {
			return err
		}
		return chooser.Answer(st.ctx, paths)
	})
}

// clickOrDrop clicks a target, and drops the files on it unless that opens an input's chooser. It says whether the page has them.
// The click comes first, since many apps take a drop anywhere in the window, for another purpose than the target's.
func (st *step) clickOrDrop(tab *session.Tab, found aimed, paths []string) (given bool, err error) {
	watch, err := found.WatchUpload(st.ctx)
	if err != nil {
		return false, err
	}
	defer watch.Stop()
	st.markOnVideo(found.at)
	if err := tab.Click(st.ctx, found.at, driver.Click{}); err != nil {
		return false, err
	}
	offer, err := watch.Offer(st.ctx)
	if err == nil && offer.Request == "" {
		_, err = wait.Settle(st.parent, st.Session, st.limit(), true, "")
		if st.nextPhase(st.limit()); err == nil {
			offer, err = watch.Offer(st.ctx)
		}
	}
	switch route := st.Session.Browser.Options().Attach.Route; {
	case err != nil || offer.Request == page.ByInput:
		return false, err
	case offer.Request == page.ByPickerOfOne && len(paths) > 1:
		return false, fault.New(fault.ValueRefused, "the picker takes one file, not %d", len(paths)).WithHint("upload one file")
	case route == browser.ViaServer || route == browser.ViaCloud:
		return false, fault.New(fault.Unsupported, "the click opened no input's chooser, and files cannot be dropped in a remote browser").WithHint("name the file input, or use a local browser")
	}
	if given, err = st.drop(tab, found, watch, paths); given && offer.Request == "" {
		st.note("dropped on " + found.String())
	}
	return given, err
}

func (st *step) drop(tab *session.Tab, found aimed, watch session.UploadWatch, paths []string) (taken bool, err error) {
	move := func(phases ...chromium.DragPhase) (page.FileOffer, error) {
		if err := tab.DragFiles(st.ctx, found.at, paths, phases...); err != nil {
			return page.FileOffer{}, err
		}
		if err := found.Document.NextFrame(st.ctx); err != nil {
			return page.FileOffer{}, err
		}
		return watch.Offer(st.ctx)
	}
	// Some zones appear only once a drag has entered the window.
	if _, err := move(chromium.DragEnter, chromium.DragOver); err != nil {
		return false, err
	}
	offer, err := move(chromium.DragOver, chromium.DragOver)
	if err != nil {
		return false, err
	}
	// The browser would open files that the page does not accept.
	if !offer.Accepted {
		_, err := move(chromium.DragLeave)
		return false, err
	}
	offer, err = move(chromium.Drop)
	if errors.Is(err, browser.ErrDocumentGone) {
		return true, nil
	}
	return offer.Taken, err
}
