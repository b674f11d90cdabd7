// Package saves tells which files under a folder were saved, and when.
package saves

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"agent-browser/internal/base/files"
)

const (
	mostRemembered = 2000
	// The watches of all of a user's programs share one allowance, and the dev server needs its part.
	mostWatches  = 8000
	catchUpLimit = time.Second
)

var (
	// Nobody edits what is in these. Hidden folders are passed over too.
	unedited = []string{"node_modules", "__pycache__", "venv"}
	// Tools fill these beside a package's manifest. Elsewhere they are an app's own, as the route app/vendor is.
	filledByTools = []string{"vendor", "target", "coverage"}
	manifests     = []string{"package.json", "go.mod", "Cargo.toml", "composer.json", "Gemfile", "pom.xml", "build.sbt", "pyproject.toml"}
)

// Save is the latest change of a file.
type Save struct {
	// Path is relative to the folder, with slashes.
	Path string
	At   time.Time
}

// Watcher follows one folder. A nil Watcher knows of no save.
type Watcher struct {
	root, marker string
	events       *fsnotify.Watcher
	caughtUp     chan struct{}
	// asking keeps each caller's mark apart from the next one's.
	asking sync.Mutex

	mu      sync.Mutex
	watches int
	// saved is in order of time.
	saved []Save
}

// Watch begins to follow root in the background. It keeps a file of its own in privateDir.
func Watch(root, privateDir string) (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &Watcher{root: root, marker: filepath.Join(privateDir, "saves"), events: events, caughtUp: make(chan struct{}, 1)}
	if err = os.WriteFile(w.marker, nil, 0o600); err == nil {
		err = events.Add(w.marker)
	}
	if err != nil {
		w.Close()
		return nil, err
	}
	go w.listen()
	go w.add(root, false)
	return w, nil
}

// Close stops following.
func (w *Watcher) Close() {
	if w != nil {
		_ = w.events.Close() // nothing is lost with it
	}
}

func isPassedOver(path string) bool {
	dir, name := filepath.Split(path)
	return strings.HasPrefix(name, ".") || slices.Contains(unedited, name) ||
		slices.Contains(filledByTools, name) && slices.ContainsFunc(manifests, func(manifest string) bool { return files.Exists(dir + manifest) })
}

// add follows a folder and those in it, the nearest first, as far as the allowance goes. The files of a new folder count as saved.
func (w *Watcher) add(top string, isNew bool) {
	for queue := []string{top}; len(queue) > 0; queue = queue[1:] {
		if w.events.Add(queue[0]) != nil {
			continue
		}
		entries, _ := os.ReadDir(queue[0]) // a folder that has gone holds nothing
		if !w.spend(entries) {
			return
		}
		for _, entry := range entries {
			switch path := filepath.Join(queue[0], entry.Name()); {
			case isPassedOver(path):
			case entry.IsDir():
				queue = append(queue, path)
			case isNew:
				w.record(path)
			}
		}
	}
}

func (w *Watcher) spend(entries []fs.DirEntry) (hasMore bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	// On macOS each file takes a descriptor.
	if w.watches++; runtime.GOOS == "darwin" {
		w.watches += len(entries)
	}
	return w.watches < mostWatches
}

func (w *Watcher) listen() {
	for {
		select {
		case <-w.events.Errors: // an overflow loses some saves, and the rest still count
		case event, open := <-w.events.Events:
			if !open {
				return
			}
			w.handle(event)
		}
	}
}

func (w *Watcher) handle(event fsnotify.Event) {
	if event.Name == w.marker {
		select {
		case w.caughtUp <- struct{}{}:
		default:
		}
		return
	}
	if event.Op == fsnotify.Chmod || isPassedOver(event.Name) {
		return
	}
	if info, err := os.Lstat(event.Name); err != nil || !info.IsDir() {
		w.record(event.Name)
	} else if event.Has(fsnotify.Create) {
		go w.add(event.Name, true)
	}
}

func (w *Watcher) record(path string) {
	relative, err := filepath.Rel(w.root, path)
	if err != nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	save := Save{filepath.ToSlash(relative), time.Now()}
	w.saved = slices.DeleteFunc(w.saved, func(earlier Save) bool { return earlier.Path == save.Path })
	w.saved = append(w.saved[max(0, len(w.saved)-mostRemembered+1):], save)
}

// Touch gives a file the present time, which other watchers take for a save.
func (w *Watcher) Touch(file string) Save {
	now := time.Now()
	_ = os.Chtimes(filepath.Join(w.root, file), now, now) // the file then stays as it was built
	return Save{file, now}
}

// catchUp touches our own file and waits for its event, which comes behind those of every earlier save.
func (w *Watcher) catchUp() {
	w.asking.Lock()
	defer w.asking.Unlock()
	select {
	case <-w.caughtUp:
	default:
	}
	if os.Chtimes(w.marker, time.Now(), time.Now()) == nil {
		select {
		case <-w.caughtUp:
		case <-time.After(catchUpLimit):
		}
	}
}

// Since lists the saves after a moment, up to and including those of just now.
func (w *Watcher) Since(moment time.Time) []Save {
	if w == nil {
		return nil
	}
	w.catchUp()
	w.mu.Lock()
	defer w.mu.Unlock()
	first, _ := slices.BinarySearchFunc(w.saved, moment, func(save Save, moment time.Time) int { return save.At.Compare(moment.Add(1)) })
	return slices.Clone(w.saved[first:])
}
