package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tailscale/hujson"

	"agent-browser/internal/base/files"
	"agent-browser/internal/base/home"
	"agent-browser/internal/base/text"
)

const largestFile = 1 << 20

func readFile(project home.Project, path string) (map[string]json.RawMessage, error) {
	if !files.Exists(path) {
		return nil, nil
	}
	data, err := files.ReadText(path, largestFile)
	if err != nil {
		return nil, err
	}
	if filepath.Ext(path) != ".json" {
		data, err = evaluate(project, path, data)
	}
	if err != nil {
		return nil, err
	}
	return parse(data)
}

func parse(data []byte) (values map[string]json.RawMessage, err error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, nil
	}
	// People write comments and trailing commas in settings.
	tree, err := hujson.Parse(append(data, '\n'))
	if err != nil {
		return nil, errors.New("not valid JSON: " + text.OneLine(text.Clip(strings.TrimPrefix(err.Error(), "hujson: "), 200)))
	}
	if err := checkKeysDiffer(tree, data); err != nil {
		return nil, err
	}
	tree.Standardize()
	if json.Unmarshal(tree.Pack(), &values) != nil {
		return nil, errors.New("must hold one object of settings")
	}
	return values, nil
}

// Of a key that is there twice, as a merge leaves it, decoding would drop the first value without a word.
func checkKeysDiffer(tree hujson.Value, data []byte) error {
	for value := range tree.All() {
		object, isObject := value.Value.(*hujson.Object)
		if !isObject {
			continue
		}
		seen := map[string]bool{}
		for _, member := range object.Members {
			key := member.Name.Value.(hujson.Literal).String()
			if seen[key] {
				return fmt.Errorf("line %d: %s is there twice; keep one", bytes.Count(data[:member.Name.StartOffset], []byte("\n"))+1, text.Quote(key))
			}
			seen[key] = true
		}
	}
	return nil
}
