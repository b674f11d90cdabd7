// Package baseline stores how a site's pages looked, and says in words how they differ now.
package baseline

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
)

const (
	version     = 1
	largestFile = 256 << 20
)

// File is a stored crawl.
type File struct {
	Version int `json:"version"`
	// Problems holds the keys of those that were accepted.
	Problems []string `json:"problems"`
	// Pages are by their paths.
	Pages map[string][]Node `json:"pages"`
}

// Node is one line of a page's tree.
type Node struct {
	Role string `json:"role"`
	Name string `json:"name,omitempty"`
	// Depth is counted in the tree.
	Depth int `json:"depth"`
	// Facts are its states, styles and box by their names. What varied between two loads is left out.
	Facts map[string]string `json:"facts,omitempty"`
	// Varies means that its name differed between two loads, or that only one of them had it.
	Varies bool `json:"varies,omitempty"`
}

// Read reads a baseline.
func Read(path string) (*File, error) {
	content, err := files.ReadText(path, largestFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New(fault.FileError, "there is no baseline %s", path).WithHint("write it with --update-baseline, before the change that it is to judge")
	} else if err != nil {
		return nil, fault.File(err, "read "+path)
	}
	var file File
	switch err := json.Unmarshal(content, &file); {
	case err != nil:
		return nil, fault.New(fault.FileError, "%s is not a baseline: %v", path, err).WithHint("name another file, or restore this one")
	case file.Version > version:
		return nil, fault.New(fault.FileError, "%s was written by a later release", path).WithHint("upgrade agent-browser")
	case file.Version < 1 || file.Pages == nil:
		return nil, fault.New(fault.FileError, "%s is not a baseline: it has no version or no pages", path).WithHint("name another file")
	}
	return &file, nil
}

// Write stores a baseline with a line for each node, so that it diffs well.
func (f *File) Write(path string) error {
	var out bytes.Buffer
	encode := func(value any) []byte {
		encoded, _ := json.Marshal(value) // it holds only plain values
		return encoded
	}
	list := func(items [][]byte) []byte { return bytes.Join(items, []byte(",\n")) }
	var problems, pages [][]byte
	for _, key := range slices.Compact(slices.Sorted(slices.Values(f.Problems))) {
		problems = append(problems, encode(key))
	}
	for _, page := range slices.Sorted(maps.Keys(f.Pages)) {
		var nodes [][]byte
		for _, node := range f.Pages[page] {
			nodes = append(nodes, encode(node))
		}
		pages = append(pages, fmt.Appendf(nil, "%s: [\n%s\n]", encode(page), list(nodes)))
	}
	fmt.Fprintf(&out, "{\"version\": %d,\n\"problems\": [\n%s\n],\n\"pages\": {\n%s\n}}\n", version, list(problems), list(pages))
	return files.WriteShared(path, out.Bytes())
}
