package source

import (
	"strings"

	"agent-browser/internal/base/lazy"
)

// A URL has a slash before a Windows drive.
var drive = lazy.Regexp(`^/?([a-zA-Z]):[/\\]`)

// portable writes a Windows path in one way, since tools differ in its slashes and in the case of its drive.
func portable(path string) string {
	match := drive().FindStringSubmatch(path)
	if match == nil {
		return path
	}
	return strings.ToUpper(match[1]) + ":/" + strings.ReplaceAll(path[len(match[0]):], `\`, "/")
}

// relativeTo leaves the project's folder out of a path that lies in it.
func relativeTo(root, file string) string {
	if root == "" {
		return portable(file)
	}
	return strings.TrimPrefix(portable(file), portable(root)+"/")
}
