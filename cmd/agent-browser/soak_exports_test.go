//go:build soak

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"
)

var (
	storyCommand = regexp.MustCompile(`^(ab|fails \w+) ((open|act|wait|expect|eval|fetch|mock|emulate|tab new|tab switch|tab close|storage set|cookies set) .*)$`)
	// These need the story's other commands or its own order of events.
	needsTheStory = regexp.MustCompile(`&\w*$| -s |--(new|profile|serve|connect|cdp|headed|user-data-dir|save-profile)|gate|\$\{?([^SO]|S[^IE]|O[^T])`)
	printingFlag  = regexp.MustCompile(` --(json|diff|full|no-state)\b`)
)

// flowsOfStory makes a flow of each open and the commands after it. A command that the story expects to fail ends a flow of its own.
// Any flow will do, since its verdict is only compared with that of its export.
func flowsOfStory(script string) (flows [][]string) {
	var lines []string
	for line := range strings.SplitSeq(script+"\nab open end", "\n") {
		found := storyCommand.FindStringSubmatch(line)
		if found == nil || needsTheStory.MatchString(line) {
			continue
		}
		written := printingFlag.ReplaceAllString(strings.ReplaceAll(found[2], "''", `'\''`), "")
		if found[3] == "open" {
			flows, lines = append(flows, lines), nil
		}
		if found[1] == "ab" {
			lines = append(lines, written)
		} else if !strings.HasSuffix(found[1], "usage") {
			flows = append(flows, append(lines[:len(lines):len(lines)], written))
		}
	}
	return flows
}

// exportable FILE… is agree for those of the flows that can be exported, which those with refs cannot.
func exportableAgree(ts *testscript.TestScript, _ bool, files []string) {
	files = slices.DeleteFunc(files, func(file string) bool {
		return ts.Exec("agent-browser", "flow", "export", file, "-o", "tried/tried.mjs") != nil
	})
	if len(files) > 0 {
		exportsAgree(ts, false, files)
	}
}

func TestSoakEveryStoryHasTheSameVerdictWhenExported(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	dir := t.TempDir()
	for _, path := range paths {
		story, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var names []string
		for i, lines := range flowsOfStory(string(story.Comment)) {
			if name := fmt.Sprint("derived-", i, ".flow"); len(lines) > 0 {
				names, story.Files = append(names, name), append(story.Files, txtar.File{Name: name, Data: []byte(strings.Join(lines, "\n") + "\n")})
			}
		}
		story.Comment = fmt.Appendf(nil, "exportable %s\n", strings.Join(names, " "))
		if err := os.WriteFile(filepath.Join(dir, filepath.Base(path)), txtar.Format(story), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	params := stories(testscript.Params{Dir: dir})
	params.Cmds["exportable"] = exportableAgree
	testscript.Run(t, params)
}
