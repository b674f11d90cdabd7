package coverage

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"agent-browser/internal/base/home"
	"agent-browser/internal/source"
)

// Past this many bytes of scripts, those that have been saved are forgotten, and read again if a page loads them.
const mostRemembered = 128 << 20

// Ledger gathers what has run in all the sessions of one process, and saves it in the project's Store.
type Ledger struct {
	files projectFiles
	// saving keeps a Save from returning while an earlier one still writes.
	saving sync.Mutex

	mu sync.Mutex
	// scripts holds one entry for each text that a page has compiled.
	scripts    map[string]func() *Script
	remembered int
	unsaved    map[*Script]bool
	// latest holds the script that was last counted for a file. An exception may pass through one that has no new counts.
	latest map[string]*Script
	// runs is all that has been saved, if KeepRuns was called.
	runs map[string]Record
}

// NewLedger returns nil outside a project.
func NewLedger(project home.Project) *Ledger {
	if project.Root == "" {
		return nil
	}
	return &Ledger{files: projectFiles{Store: Store{project}}, scripts: map[string]func() *Script{}, unsaved: map[*Script]bool{}, latest: map[string]*Script{}}
}

// Compiled is a script that a page has compiled.
type Compiled struct {
	URL, MapURL string
	// Hash is the same for scripts with the same text.
	Hash     string
	IsInline bool
	// Read asks the browser for the text without waiting, and returns a function that waits for it.
	Read   func() func(context.Context) (string, error)
	Server Server

	loaded time.Time
}

// Server is where one script came from.
type Server interface {
	source.Scripts
	// Built is when the script was made, or zero if that is not known.
	Built(ctx context.Context) time.Time
}

// Script returns a function that waits until the script has been tied to the project's files, and gives nil if it holds none.
// It does not wait itself, so that the text is asked for before the page can leave.
func (l *Ledger) Script(ctx context.Context, compiled Compiled) func() *Script {
	l.mu.Lock()
	defer l.mu.Unlock()
	key := compiled.Hash + compiled.URL
	if known := l.scripts[key]; known != nil {
		return known
	}
	if l.remembered > mostRemembered {
		l.scripts, l.remembered = map[string]func() *Script{}, 0
	}
	read := compiled.Read()
	compiled.loaded = time.Now()
	l.scripts[key] = sync.OnceValue(func() *Script {
		script, err := l.tie(ctx, compiled, read)
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.remembered += len(key); script != nil {
			l.remembered += 4 * len(script.text)
			l.unsaved[script] = true
		} else if err != nil {
			delete(l.scripts, key)
		}
		return script
	})
	return l.scripts[key]
}

func (l *Ledger) tie(ctx context.Context, compiled Compiled, read func(context.Context) (string, error)) (*Script, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	resolver := source.Resolver{Scripts: compiled.Server, Root: l.files.Project.Root}
	mapped, isMapped := resolver.Originals(ctx, compiled.URL, compiled.MapURL)
	text, err := read(ctx)
	if err != nil {
		return nil, err
	}
	var own []source.Original
	for _, original := range mapped {
		if l.files.place(ctx, &original, compiled) {
			own = append(own, original)
		}
	}
	if !isMapped {
		own = l.files.holding(ctx, text, compiled)
	}
	if len(own) == 0 {
		return nil, ctx.Err()
	}
	return newScript(text, own), nil
}

// Count notes what the browser counted in one period. An exception may pass from one script to another, so they come together.
func (l *Ledger) Count(period []Counted) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var all []*tally
	isCounted := map[*Script]bool{}
	for _, counted := range period {
		all, isCounted[counted.Script], l.latest[counted.Script.files[0].path] = append(all, newTally(counted)), true, counted.Script
	}
	for _, script := range l.latest {
		if !isCounted[script] {
			all = append(all, newTally(Counted{Script: script}))
		}
	}
	cutAtExceptions(all)
	for _, t := range all {
		if t.noteMarks(); t.unsaved {
			l.unsaved[t.Script] = true
		}
	}
}

// Save writes what is new to the Store.
func (l *Ledger) Save() error {
	if l == nil {
		return nil
	}
	l.saving.Lock()
	defer l.saving.Unlock()
	runs := map[string][]Record{}
	l.mu.Lock()
	for script := range l.unsaved {
		for file, record := range script.records() {
			runs[file.path] = append(runs[file.path], record)
		}
		script.unsaved = false
	}
	clear(l.unsaved)
	l.mu.Unlock()
	if len(runs) == 0 {
		return nil
	}
	l.keep(runs)
	return l.files.add(runs)
}

// KeepRuns makes the ledger remember all that runs from now on, for Runs.
func (l *Ledger) KeepRuns() {
	l.saving.Lock()
	defer l.saving.Unlock()
	l.runs = map[string]Record{}
}

func (l *Ledger) keep(runs map[string][]Record) {
	if l.runs == nil {
		return
	}
	for path, records := range runs {
		if content, err := l.files.Source(path); err == nil {
			whole := newRecord(hashLines(content), false)
			for _, record := range append(records, l.runs[path]) {
				whole.add(record)
			}
			l.runs[path] = whole
		}
	}
}

// Runs calls visit for each file that was loaded since KeepRuns, in the order of their paths. It follows Save.
func (l *Ledger) Runs(visit func(path string, record Record)) {
	l.saving.Lock()
	defer l.saving.Unlock()
	for _, path := range slices.Sorted(maps.Keys(l.runs)) {
		visit(path, l.runs[path])
	}
}
