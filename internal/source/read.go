package source

import (
	"errors"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"agent-browser/internal/base/files"
	"agent-browser/internal/base/urls"
)

// LargestScript bounds what is read from the disk.
const LargestScript = 64 << 20

var errForeign = errors.New("not a script of the app")

// Read gets a script or a source map if it is the app's: from the disk, or else with download.
func Read(address, pageURL, root string, download func() ([]byte, error)) (string, error) {
	parsed, err := url.Parse(address)
	if err != nil {
		return "", err
	}
	var content []byte
	// An inline script is named after its page, and asking for a page again could do something.
	isScript := !slices.Contains([]string{"", ".html", ".php"}, path.Ext(parsed.Path))
	switch origin := urls.Origin(address); {
	case parsed.Scheme == "file":
		content, err = readFile(filepath.Clean(filepath.FromSlash(parsed.Path)), pageURL, root)
	case isScript && origin != "" && (origin == urls.Origin(pageURL) || urls.IsLoopback(parsed.Hostname())):
		content, err = download()
	default:
		err = errForeign
	}
	if err != nil {
		return "", err
	}
	return string(content), nil
}

// readFile reads only within the project, or beside a page that is itself a file.
func readFile(file, pageURL, root string) ([]byte, error) {
	inProject := root != "" && strings.HasPrefix(file, root+string(filepath.Separator))
	if !slices.Contains([]string{".js", ".mjs", ".map"}, filepath.Ext(file)) || !inProject && !strings.HasPrefix(pageURL, "file:") {
		return nil, errForeign
	}
	return files.Read(file, LargestScript)
}
