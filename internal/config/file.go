package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/tailscale/hujson"

	"agent-browser/internal/files"
	"agent-browser/internal/home"
)

const largestFile = 1 << 20

func readFile(project home.Project, path string) (values map[string]json.RawMessage, err error) {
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
	if err != nil || len(bytes.TrimSpace(data)) == 0 {
		return nil, err
	}
	// People write comments and trailing commas in settings.
	if data, err = hujson.Standardize(append(data, '\n')); err != nil {
		return nil, fmt.Errorf("not valid JSON: %w", err)
	}
	if json.Unmarshal(data, &values) != nil {
		return nil, errors.New("must hold one object of settings")
	}
	return values, nil
}
