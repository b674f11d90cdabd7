//go:build soak

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"

	"agent-browser/internal/flow/format"
)

const derivedFolder = "derived"

var (
	storyCommand = regexp.MustCompile(`^(ab|fails \w+) ((open|act|wait|expect|eval|fetch|mock|emulate|restart|tab new|tab switch|tab close|storage set|cookies set)\b.*)$`)
	// These need the story's other commands or its own order of events.
	needsTheStory = regexp.MustCompile(`&\w*&?$|--(profile|serve|connect|cdp|headed|user-data-dir|save-profile)|/gate/`)
	printingFlag  = regexp.MustCompile(` --(json|diff|full|no-state)\b`)
	storyWord     = regexp.MustCompile(`(?:'[^']*'|[^\s'])+`)
	storyWordPart = regexp.MustCompile(`'((?:[^']|'')*)'|\$\{?(\w+)\}?|([^'$]+|\$)`)
	// The story's own variables, such as those that it captures, are not set.
	setForEveryStory = []string{"SITE", "OTHER", "SECURE", "APP", "BUGGY", "PORT", "WORK"}
)

// asFlowLine rewrites a command from testscript's quoting into a shell's. It gives "" for one with a variable that is not set.
func asFlowLine(command string) string {
	var line format.Line
	for _, written := range storyWord.FindAllString(printingFlag.ReplaceAllString(command, ""), -1) {
		var word format.Word
		for _, part := range storyWordPart.FindAllStringSubmatch(written, -1) {
			if part[2] != "" && !slices.Contains(setForEveryStory, part[2]) {
				return ""
			}
			word = append(word, format.Part{Text: strings.ReplaceAll(part[1], "''", "'") + part[3], Variable: part[2]})
		}
		line.Words = append(line.Words, word)
	}
	return line.String()
}

// flowsOfStory makes a flow of each open and the commands after it. A command that the story expects to fail ends a flow of its own.
// Any flow will do, since its verdict is only compared with that of its export.
func flowsOfStory(script string) (flows [][]string) {
	var lines []string
	for line := range strings.SplitSeq(script+"\nab open end", "\n") {
		found := storyCommand.FindStringSubmatch(line)
		if found == nil || needsTheStory.MatchString(line) || strings.HasSuffix(found[1], "usage") {
			continue
		}
		if found[3] == "open" && found[1] == "ab" && !strings.Contains(line, " -s ") {
			flows, lines = append(flows, lines), nil
		}
		if written := asFlowLine(found[2]); found[1] == "ab" {
			lines = append(lines, written)
		} else if written != "" {
			flows = append(flows, append(slices.Clone(lines), written))
		}
	}
	if strings.Contains(script, "Console: ") || strings.Contains(script, "Network: ") {
		// A page's first error would hide all that follows it.
		for _, flow := range flows {
			flows = append(flows, append([]string{"allow-error /./"}, flow...))
		}
	}
	return flows
}

// isExportable takes the lines that flow export refuses out of a derived flow. Any other flow is left as it is.
func isExportable(ts *testscript.TestScript, file string) bool {
	for ts.Exec("agent-browser", "flow", "export", file, "-o", "tried/tried.mjs") != nil {
		lines := strings.Split(ts.ReadFile(file), "\n")
		refused := regexp.MustCompile(regexp.QuoteMeta(file)+`:(\d+): `).FindAllStringSubmatch(ts.ReadFile("stderr"), -1)
		if filepath.Dir(file) != derivedFolder || refused == nil {
			return false
		}
		for _, place := range refused {
			number, _ := strconv.Atoi(place[1])
			lines[number-1] = ""
		}
		rest := strings.TrimLeft(strings.Join(lines, "\n"), "\n")
		if ts.Check(os.WriteFile(ts.MkAbs(file), []byte(rest), 0o600)); rest == "" {
			return false
		}
	}
	// A flow can be exported without its variables, but not run.
	return !regexp.MustCompile(`\$\{?(PASSWORD|TOKEN|SECRET)`).MatchString(ts.ReadFile(file))
}

// exportable FILE… is agree for those of the flows that can be exported, which must be some.
func exportableAgree(ts *testscript.TestScript, _ bool, files []string) {
	exportable := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !isExportable(ts, file) })
	if len(exportable) == 0 {
		ts.Fatalf("none of %d flows can be exported", len(files))
	}
	exportsAgree(ts, false, exportable)
}

func TestSoakEveryStoryHasTheSameVerdictWhenExported(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	dir := t.TempDir()
	for _, path := range paths {
		story, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		script, names := string(story.Comment), []string{}
		for _, file := range story.Files {
			if filepath.Ext(file.Name) == format.Extension && !strings.Contains("\n"+script, "\nagree ") {
				names = append(names, file.Name)
			}
		}
		for i, lines := range flowsOfStory(script) {
			if slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, "open ") }) {
				names = append(names, fmt.Sprint(derivedFolder, "/", i, format.Extension))
				story.Files = append(story.Files, txtar.File{Name: names[len(names)-1], Data: []byte(strings.Join(lines, "\n") + "\n")})
			}
		}
		if len(names) == 0 {
			t.Logf("%s has no flow to compare", path)
			continue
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
