// Package files writes files whole or not at all, and keeps names inside their folders.
package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/moby/sys/atomicwriter"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
)

const longestName = 100

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// keepOnly replaces each character that is not a letter, a digit or one of others.
func keepOnly(name, others string) string {
	return strings.Map(func(r rune) rune {
		if isAlphanumeric(r) || strings.ContainsRune(others, r) {
			return r
		}
		return '_'
	}, name)
}

// Write replaces a file atomically, making its folder if need be. The file is private to the user.
func Write(path string, data []byte) error { return write(path, data, 0o700, 0o600) }

// WriteShared is Write for a file that holds no secret, and may be committed.
func WriteShared(path string, data []byte) error { return write(path, data, 0o755, 0o644) }

// WriteAs is Write with the permissions given.
func WriteAs(path string, data []byte, mode fs.FileMode) error { return write(path, data, 0o755, mode) }

func write(path string, data []byte, dirMode, fileMode fs.FileMode) error {
	// The new file takes the place of what a link points to, not of the link.
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	err := os.MkdirAll(filepath.Dir(path), dirMode)
	info, absent := os.Stat(path)
	if absent == nil && !info.Mode().IsRegular() {
		err = errors.New("it is not a regular file")
	}
	if err == nil {
		err = atomicwriter.WriteFile(path, data, fileMode)
	}
	if err != nil {
		return fault.File(err, "write "+path)
	}
	return nil
}

// CheckName refuses a name that could not serve as one file name.
func CheckName(what, name string) error {
	if len(name) > longestName {
		return fault.New(fault.LimitExceeded, "the %s name has %d bytes; the limit is %d", what, len(name), longestName).WithHint("choose a shorter name")
	}
	if strings.IndexFunc(name, isAlphanumeric) != 0 || keepOnly(name, "._@-") != name {
		return fault.New(fault.Usage, "%s is not a valid %s name", text.Quote(name), what).
			WithHint("use letters, digits, dots, dashes and underscores, starting with a letter or digit")
	}
	return nil
}

// Reserve creates an empty private file in dir, named as nearly as is safe after a name that a page chose.
func Reserve(dir, wanted string) (string, error) {
	name := strings.TrimLeft(keepOnly(wanted, "._ ()@+-"), "._ ")
	extension := text.Head(filepath.Ext(name), 12)
	stem := text.Head(strings.TrimSuffix(name, filepath.Ext(name)), 50)
	if stem == "" {
		stem = "download"
	}
	for n, name := 2, stem+extension; ; n++ {
		path := filepath.Join(dir, name)
		file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
		if err == nil {
			return path, file.Close()
		}
		if !errors.Is(err, fs.ErrExist) {
			return "", fault.File(err, "write in "+dir)
		}
		name = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
}

const datedLayout = "20060102-150405.000"

// WriteDated writes a new file named after the time, and removes all but the newest keep of its kind.
func WriteDated(dir, extension string, data []byte, keep int) (string, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", fault.File(err, "write in "+dir)
	}
	path, err := Reserve(dir, time.Now().UTC().Format(datedLayout)+extension)
	if err != nil {
		return "", err
	}
	if err := Write(path, data); err != nil {
		return "", errors.Join(err, os.Remove(path))
	}
	entries, _ := os.ReadDir(dir) // old files can wait for the next call
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		_, err := time.Parse(datedLayout, text.Head(entry.Name(), len(datedLayout)))
		return err != nil
	})
	for _, old := range entries[:max(0, len(entries)-keep)] {
		_ = os.Remove(filepath.Join(dir, old.Name()))
	}
	return path, nil
}
