package coverage

import (
	"cmp"
	"hash/fnv"
	"slices"

	"agent-browser/internal/base/diff"
)

// Record is what is known of each line of one version of a file.
type Record []Line

// Line holds no source text, only its hash.
type Line struct {
	Hash uint64
	// Loaded means that a browser had this very line.
	Loaded bool
	// Points are the places that a source map ties to generated code, by column.
	Points []Point
}

// Point is the start of a part of a line.
type Point struct {
	Column int
	State  State
}

// State is how much is known of a point's runs. A later count can only raise it.
type State int

// The values of State. A point is in doubt if its block ran, and an exception that was caught may have skipped it.
const (
	NeverRan State = iota
	InDoubt
	Ran
)

func hashLines(content string) (hashes []uint64) {
	for _, line := range Lines(content) {
		hash := fnv.New64a()
		_, _ = hash.Write([]byte(line)) // it cannot fail
		hashes = append(hashes, hash.Sum64())
	}
	return hashes
}

func newRecord(hashes []uint64, loaded bool) Record {
	record := make(Record, len(hashes))
	for i, hash := range hashes {
		record[i] = Line{Hash: hash, Loaded: loaded}
	}
	return record
}

func (r Record) hashes() (hashes []uint64) {
	for _, line := range r {
		hashes = append(hashes, line.Hash)
	}
	return hashes
}

// add takes over what another version knows of the lines that are the same in both.
func (r Record) add(other Record) {
	for i, from := range diff.Match(other.hashes(), r.hashes()) {
		if from < 0 {
			continue
		}
		points := slices.Concat(r[i].Points, other[from].Points)
		// One place may be mapped several times, and has run if any of them has.
		slices.SortFunc(points, func(a, b Point) int { return cmp.Or(a.Column-b.Column, cmp.Compare(b.State, a.State)) })
		r[i].Points = slices.CompactFunc(points, func(a, b Point) bool { return a.Column == b.Column })
		r[i].Loaded = r[i].Loaded || other[from].Loaded
	}
}

// StateAt judges a column by the point that it belongs to. The line must have one.
func (l Line) StateAt(column int) State {
	after, _ := slices.BinarySearchFunc(l.Points, column+1, func(p Point, column int) int { return p.Column - column })
	return l.Points[max(after-1, 0)].State
}

// records gives what a script knows of each of its files.
func (s *Script) records() map[*version]Record {
	records := map[*version]Record{}
	for _, file := range s.files {
		records[file] = newRecord(file.lines, true)
	}
	for _, m := range s.marks {
		line := &records[m.file][m.line]
		line.Points = append(line.Points, Point{m.column, m.state})
	}
	return records
}
