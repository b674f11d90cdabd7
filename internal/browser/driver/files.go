package driver

import (
	"context"
	"errors"
	"os"

	"github.com/mxschmitt/playwright-go"

	"agent-browser/internal/base/files"
	"agent-browser/internal/page"
)

// Download is a file that a page is sending.
type Download struct{ download playwright.Download }

// Name is the one that the page suggests.
func (d Download) Name() string { return d.download.SuggestedFilename() }

// Save waits for the whole file, and moves it into a folder under a name that is safe and free.
func (d Download) Save(dir string) (path string, size int64, err error) {
	partial, err := files.Reserve(dir, "unfinished")
	if err != nil {
		return "", 0, err
	}
	defer func() { _ = os.Remove(partial) }()
	if err := errors.Join(d.download.SaveAs(partial), os.Chmod(partial, 0o600), d.download.Delete()); err != nil {
		return "", 0, err
	}
	info, err := os.Stat(partial)
	if err != nil {
		return "", 0, err
	}
	if path, err = files.Reserve(dir, d.Name()); err != nil {
		return "", 0, err
	}
	return path, info.Size(), os.Rename(partial, path)
}

// FileChooser is a chooser that a page has opened.
type FileChooser struct{ chooser playwright.FileChooser }

// OnFileChooser takes the tab's choosers from any person at the browser, until stop is called.
func (p Page) OnFileChooser(opened func(*FileChooser)) (stop func()) {
	listener := func(chooser playwright.FileChooser) { opened(&FileChooser{chooser}) }
	p.page.OnFileChooser(listener)
	return func() { p.page.RemoveListener("filechooser", listener) }
}

// Flush returns once the page has had all that Playwright has sent it.
// Title would not do: after a navigation that came to nothing, Playwright answers it without asking the page.
func (p Page) Flush() error {
	_, err := p.page.Locator(":root").Count()
	return err
}

// TakesSeveral says whether the chooser takes more than one file.
func (c *FileChooser) TakesSeveral() bool { return c.chooser.IsMultiple() }

// Choose answers the chooser, and fails if its input gets no file.
func (c *FileChooser) Choose(ctx context.Context, paths []string) error {
	watch, err := c.chooser.Element().EvaluateHandle(page.WatchFilesFunction())
	if err != nil {
		return err
	}
	defer func() { _ = watch.Dispose() }()
	if err := c.chooser.SetFiles(paths, playwright.FileChooserSetFilesOptions{Timeout: MillisLeft(ctx)}); err != nil {
		return err
	}
	if count, err := watch.Evaluate("watch => watch.count"); err == nil && count == 0 {
		return errors.New("it holds no file")
	}
	return nil
}

// readThroughFile lends a private file to write, and returns its content. playwright-go hands over traces and IndexedDB only by way of one.
func (c *Context) readThroughFile(ctx context.Context, write func(path string) error) ([]byte, error) {
	return race(ctx, c, func() ([]byte, error) {
		_ = os.MkdirAll(c.tempDir, 0o700) // a login is still saved after a sweep of the temporary folder
		path, err := files.Reserve(c.tempDir, "scratch")
		if err != nil {
			return nil, err
		}
		defer func() { _ = os.Remove(path) }()
		if err := write(path); err != nil {
			return nil, err
		}
		return os.ReadFile(path)
	})
}
