package source

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

const base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

var errBrokenMap = errors.New("the source map is not valid")

// position counts from 0.
type position struct{ Line, Column int }

func (p position) compare(other position) int {
	return cmp.Or(p.Line-other.Line, p.Column-other.Column)
}

// sourceMap is a map in the format of ECMA-426. The Go library for it mishandles sections and has no ignore list.
type sourceMap struct {
	SourceRoot, Mappings string
	Sources              []string
	SourcesContent       []*string
	IgnoreList           []int
	GoogleIgnoreList     []int `json:"x_google_ignoreList"`
	Sections             []struct {
		Offset position
		Map    sourceMap
	}
}

// origin is where generated code came from.
type origin struct {
	position
	source string
	// ignored marks a library's code.
	ignored bool
}

func parseMap(data []byte) (*sourceMap, error) {
	// A server may put this line first, so that the map cannot be run as a script.
	if bytes.HasPrefix(data, []byte(")]}'")) {
		_, data, _ = bytes.Cut(data, []byte("\n"))
	}
	var parsed sourceMap
	return &parsed, json.Unmarshal(data, &parsed)
}

// find returns false for code that has no source, as a bundler's own glue has none.
func (m *sourceMap) find(at position) (origin, bool, error) {
	for _, section := range slices.Backward(m.Sections) {
		if section.Offset.compare(at) <= 0 {
			if at.Line -= section.Offset.Line; at.Line == 0 {
				at.Column -= section.Offset.Column
			}
			return section.Map.find(at)
		}
	}
	fields, err := m.segmentAt(at)
	if err != nil || len(fields) < 4 {
		return origin{}, false, err
	}
	index := fields[1]
	if index < 0 || index >= len(m.Sources) || fields[2] < 0 || fields[3] < 0 {
		return origin{}, false, errBrokenMap
	}
	found := m.origin(index)
	found.position = position{fields[2], fields[3]}
	return found, m.Sources[index] != "", nil
}

// origin is the start of one of the sources.
func (m *sourceMap) origin(index int) origin {
	found := origin{source: m.Sources[index], ignored: slices.Contains(m.IgnoreList, index) || slices.Contains(m.GoogleIgnoreList, index)}
	if m.SourceRoot != "" && !strings.Contains(found.source, "://") {
		found.source = strings.TrimSuffix(m.SourceRoot, "/") + "/" + found.source
	}
	return found
}

// segmentAt returns the fields of a line's last segment that begins at or before the column.
func (m *sourceMap) segmentAt(at position) (found []int, err error) {
	err = m.eachSegment(func(line int, fields []int) bool {
		if line == at.Line && fields[0] <= at.Column && (found == nil || fields[0] >= found[0]) {
			found = append(found[:0], fields...)
		}
		return line <= at.Line
	})
	return found, err
}

// eachSegment decodes the segments in order, until visit returns false.
func (m *sourceMap) eachSegment(visit func(line int, fields []int) bool) error {
	var fields [5]int
	line := 0
	for segments := range strings.SplitSeq(m.Mappings, ";") {
		fields[0] = 0
		for segment := range strings.SplitSeq(segments, ",") {
			count, err := addSegment(&fields, segment)
			if err != nil || count > 0 && !visit(line, fields[:count]) {
				return err
			}
		}
		line++
	}
	return nil
}

// addSegment adds each of a segment's base64 VLQ numbers to its field, and counts them.
func addSegment(fields *[5]int, segment string) (count int, err error) {
	value, shift := 0, 0
	for i := range len(segment) {
		digit := strings.IndexByte(base64Digits, segment[i])
		if digit < 0 || count == len(fields) || shift > 30 {
			return 0, errBrokenMap
		}
		if value, shift = value|digit&31<<shift, shift+5; digit&32 == 0 {
			fields[count] += value >> 1 * (1 - 2*(value&1))
			value, shift, count = 0, 0, count+1
		}
	}
	return count, nil
}
