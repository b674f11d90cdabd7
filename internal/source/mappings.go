package source

import (
	"context"
	"slices"
)

// Mapping ties a place in generated code to one in a source. Both count from 0, in UTF-16 units.
type Mapping struct {
	Line, Column             int
	SourceLine, SourceColumn int
}

// Original is one source of a script, with all that its map says of it.
type Original struct {
	Path string
	// Content is nil where the map does not hold it.
	Content  *string
	Mappings []Mapping
}

// Originals lists the app's own sources of a script whose map has that URL. IsMapped is false without a usable map.
func (r *Resolver) Originals(ctx context.Context, script, reference string) (own []Original, isMapped bool) {
	linked := r.load(ctx, script, reference)
	if linked == nil {
		return nil, false
	}
	own, err := linked.originals(position{}, func(source string) string {
		if file := linked.address(source); !IsLibrary(file) {
			return r.shorten(file, script)
		}
		return ""
	})
	return own, err == nil
}

// Mappings decodes a map that has one source.
func Mappings(content []byte) ([]Mapping, error) {
	parsed, err := parseMap(content)
	if err != nil {
		return nil, err
	}
	all, err := parsed.originals(position{}, func(source string) string { return source })
	if len(all) == 0 {
		return nil, err
	}
	return all[0].Mappings, err
}

// originals leaves out the sources to which pathOf gives no path.
func (m *sourceMap) originals(offset position, pathOf func(string) string) (all []Original, err error) {
	for _, section := range m.Sections {
		inner, err := section.Map.originals(section.Offset, pathOf)
		if err != nil {
			return nil, err
		}
		all = append(all, inner...)
	}
	own := make([]Original, len(m.Sources))
	for i := range own {
		if found := m.origin(i); !found.ignored && m.Sources[i] != "" {
			own[i].Path = pathOf(found.source)
		}
		if i < len(m.SourcesContent) {
			own[i].Content = m.SourcesContent[i]
		}
	}
	if !slices.ContainsFunc(own, func(o Original) bool { return o.Path != "" }) {
		return all, nil
	}
	err = m.eachSegment(func(line int, fields []int) bool {
		if len(fields) >= 4 && fields[1] >= 0 && fields[1] < len(own) && own[fields[1]].Path != "" {
			mapping := Mapping{line + offset.Line, fields[0], fields[2], fields[3]}
			if line == 0 {
				mapping.Column += offset.Column
			}
			own[fields[1]].Mappings = append(own[fields[1]].Mappings, mapping)
		}
		return true
	})
	return append(all, slices.DeleteFunc(own, func(o Original) bool { return o.Mappings == nil })...), err
}
