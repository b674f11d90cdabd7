package argv

import (
	"strings"

	"agent-browser/internal/base/lazy"
)

var shellFolder = lazy.Regexp(`(/usr)?/bin/?$|/$`)

// UndoGitBash restores the arguments that Git Bash took for paths: it passes /login on as C:/Program Files/Git/login.
func UndoGitBash(args []string, variable func(string) string) []string {
	installed := variable("EXEPATH")
	if variable("MSYSTEM") == "" || installed == "" {
		return args
	}
	root := shellFolder().ReplaceAllString(strings.ReplaceAll(installed, `\`, "/"), "") + "/"
	restored := make([]string, len(args))
	for i, arg := range args {
		if path, rewritten := strings.CutPrefix(arg, root); rewritten {
			arg = "/" + path
		}
		restored[i] = strings.Replace(arg, "="+root, "=/", 1)
	}
	return restored
}
