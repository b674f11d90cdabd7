package flow

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/home"
	"agent-browser/internal/command/flags"
	"agent-browser/internal/flow/format"
)

const (
	largestFlow = 4 << 20
	// useWord begins a line that runs another file.
	useWord = "use"
)

// source is a file as it is written, with the files that it uses. Its variables have no values yet.
type source struct {
	// name is its path as the caller would type it.
	name, dir string
	lines     []sourceLine
	// isUsed means that some other file uses it, and isUsedOnce that one does so with --once.
	isUsed, isUsedOnce bool
	// isBroken means that it, or a file that it uses, has a mistake.
	isBroken bool
}

type sourceLine struct {
	format.Line
	// use is nil for any other line.
	use *use
}

// use is the arguments of a use line.
type use struct {
	File    string `arg:""`
	Once    bool
	Session string `short:"s"`

	source *source
}

// reader reads each file once, however many use it.
type reader struct {
	// dir is the caller's folder.
	dir      string
	sources  map[string]*source
	mistakes []string
	// reading lists the files that led to the one being read.
	reading []*source
}

func (r *reader) read(path string) (*source, error) {
	// Two links to one login are one login.
	identity, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, err
	}
	if known := r.sources[identity]; known != nil {
		return known, r.checkNoCycle(known)
	}
	content, err := files.ReadText(path, largestFlow)
	if err != nil {
		return nil, err
	}
	s := &source{name: home.Shown(r.dir, path), dir: filepath.Dir(path)}
	if r.sources == nil {
		r.sources = map[string]*source{}
	}
	r.sources[identity], r.reading = s, append(r.reading, s)
	defer func() { r.reading = r.reading[:len(r.reading)-1] }()
	written, err := format.Parse(content)
	if err != nil {
		s.isBroken, r.mistakes = true, append(r.mistakes, fmt.Sprintf("%s:%v", s.name, err))
	}
	for _, one := range written {
		line := sourceLine{Line: one}
		if one.Words[0].String() == useWord {
			if line.use, err = r.readUse(s, one.Words[1:]); err != nil {
				r.mistakes = append(r.mistakes, describeMistake(fmt.Sprint(s.name, ":", one.Number), err))
			}
			s.isBroken = s.isBroken || err != nil || line.use.source.isBroken
		}
		s.lines = append(s.lines, line)
	}
	return s, nil
}

// readFlow is read for a file that the caller named. It returns nil for one that has a mistake.
func (r *reader) readFlow(path string) *source {
	s, err := r.read(path)
	if err != nil {
		r.mistakes = append(r.mistakes, fmt.Sprintf("%s: %v", home.Shown(r.dir, path), err))
	}
	if err != nil || s.isBroken {
		return nil
	}
	return s
}

func (r *reader) checkNoCycle(next *source) error {
	at := slices.Index(r.reading, next)
	if at < 0 {
		return nil
	}
	var names []string
	for _, s := range r.reading[at:] {
		names = append(names, s.name)
	}
	return fault.New(fault.Usage, "these flows use each other in a cycle: %s > %s", strings.Join(names, " > "), next.name)
}

func (r *reader) readUse(from *source, words []format.Word) (*use, error) {
	const form = "write it as: use FILE [--once] [-s NAME]"
	var args []string
	for _, word := range words {
		if word.HasVariable() {
			return nil, fault.New(fault.Usage, "use takes no variable").WithHint(form)
		}
		args = append(args, word.Expand(nil))
	}
	u := &use{}
	if err := flags.Parse(u, args); err != nil {
		return nil, fault.New(fault.Usage, "%v", err).WithHint(form)
	}
	path := home.Resolve(from.dir, u.File)
	if !files.Exists(path) && files.Exists(path+format.Extension) {
		path += format.Extension
	}
	var err error
	if u.source, err = r.read(path); errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New(fault.Usage, "there is no file %s", home.Shown(r.dir, path)).WithHint("paths start from the flow's folder")
	} else if _, known := errors.AsType[*fault.Error](err); err != nil && !known {
		return nil, fault.New(fault.Usage, "%s: %v", home.Shown(r.dir, path), err)
	} else if err != nil {
		return nil, err
	}
	u.source.isUsed, u.source.isUsedOnce = true, u.source.isUsedOnce || u.Once
	return u, nil
}

func describeMistake(place string, err error) string {
	failure := fault.From(err)
	return strings.TrimSuffix(fmt.Sprintf("%s: %s (%s)", place, strings.TrimSpace(failure.Message), failure.Hint), " ()")
}
