package session

import (
	"context"
	"os"

	"github.com/mxschmitt/playwright-go"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
)

// Login is cookies, local storage and IndexedDB, as a Playwright storage state.
type Login []byte

// withTempFile lends a private file. playwright-go hands over traces and IndexedDB only by way of one.
func withTempFile(dir string, content []byte, use func(path string) error) error {
	path, err := files.Reserve(dir, "scratch")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(path) }()
	if err := os.WriteFile(path, content, 0o600); err != nil {
		return fault.File(err, "write "+path)
	}
	return use(path)
}

// Login reads the session's login.
func (s *Session) Login(ctx context.Context) (Login, error) {
	s.wakeDriver(ctx)
	return race(ctx, s, nil, func() (login Login, err error) {
		err = withTempFile(s.tempDir, nil, func(path string) error {
			if _, err := s.lease.context.StorageState(playwright.BrowserContextStorageStateOptions{IndexedDB: new(true), Path: &path}); err != nil {
				return err
			}
			login, err = os.ReadFile(path)
			return err
		})
		return login, err
	})
}

func (s *Session) restore(ctx context.Context, login Login) error {
	s.wakeDriver(ctx)
	return s.do(ctx, func() error { return withTempFile(s.tempDir, login, s.lease.context.SetStorageState) })
}
