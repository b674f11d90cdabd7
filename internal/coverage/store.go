package coverage

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/home"
)

const (
	// LargestFile bounds a source file that is judged.
	LargestFile = 4 << 20
	storeName   = "coverage"
	lockLimit   = 10 * time.Second
)

// Store holds a Record for each of a project's files that a browser has loaded. Daemons and test runs share it.
// It is a cache: what is deleted from it only has to be run again.
type Store struct{ Project home.Project }

func (s Store) file(path string) string {
	sum := sha256.Sum256([]byte(path))
	return filepath.Join(s.Project.DataDir(), storeName, hex.EncodeToString(sum[:12]))
}

// Has says whether a browser has loaded any version of a file.
func (s Store) Has(path string) bool { return files.Exists(s.file(path)) }

// Source reads one of the project's files.
func (s Store) Source(path string) (string, error) {
	content, err := files.Read(filepath.Join(s.Project.Root, filepath.FromSlash(path)), LargestFile)
	return string(content), err
}

// Record is what is known of a file that now has this content.
func (s Store) Record(path, content string) Record {
	var stored Record
	if encoded, err := os.ReadFile(s.file(path)); err != nil || gob.NewDecoder(bytes.NewReader(encoded)).Decode(&stored) != nil {
		stored = nil
	}
	record := newRecord(hashLines(content), false)
	record.add(stored)
	return record
}

// add stores what has run of each file, as far as its lines are still the same.
func (s Store) add(runs map[string][]Record) error {
	dir, err := s.Project.PrivateDir(storeName)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockLimit)
	defer cancel()
	lock := flock.New(filepath.Join(dir, "lock"))
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return fault.File(err, "lock "+dir)
	}
	defer func() { _ = lock.Unlock() }()
	for path, records := range runs {
		content, err := s.Source(path)
		if err != nil {
			continue // it has been deleted since
		}
		record := s.Record(path, content)
		for _, run := range records {
			record.add(run)
		}
		var encoded bytes.Buffer
		_ = gob.NewEncoder(&encoded).Encode(record) // it holds only plain values
		// A cache is not worth a flush to the disk for each file.
		if err = os.WriteFile(s.file("")+".new", encoded.Bytes(), 0o600); err == nil {
			err = os.Rename(s.file("")+".new", s.file(path))
		}
		if err != nil {
			return fault.File(err, "write to "+dir)
		}
	}
	return nil
}
