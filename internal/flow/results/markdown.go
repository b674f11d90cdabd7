package results

import (
	"errors"
	"fmt"
	"html"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/lazy"
	"agent-browser/internal/base/text"
)

const (
	// GitHub refuses a comment of over 65,536 characters.
	longestMarkdown = 60_000
	longestBlock    = 4000
)

// ownAttachment matches the files that markdown writes, and so may remove.
var ownAttachment = lazy.Regexp(`^flow-\d+(-\d+)?\.(jpg|mp4)$`)

// attachments is the folder beside a Markdown file.
type attachments struct {
	dir string
	err error
}

func (a *attachments) removeOld() {
	entries, _ := os.ReadDir(a.dir) // there may be none yet
	for _, entry := range entries {
		if ownAttachment().MatchString(entry.Name()) {
			a.err = errors.Join(a.err, os.Remove(filepath.Join(a.dir, entry.Name())))
		}
	}
}

// add writes a file, and returns the link to it.
func (a *attachments) add(name string, data []byte) string {
	a.err = errors.Join(a.err, files.Write(filepath.Join(a.dir, name), data))
	return url.PathEscape(filepath.Base(a.dir)) + "/" + name
}

// fenced writes text as a code block that nothing in the text can close.
func fenced(content string) string {
	fence := "```"
	for strings.Contains(content, fence) {
		fence += "`"
	}
	return fence + "text\n" + text.Clip(content, longestBlock) + "\n" + fence + "\n\n"
}

func markdown(all run, path string) ([]byte, error) {
	beside := &attachments{dir: strings.TrimSuffix(path, filepath.Ext(path)) + "-files"}
	beside.removeOld()
	var out strings.Builder
	fmt.Fprintf(&out, "## %s: %s\n\n", all.Command(), all.Title())
	if all.Stopped != nil {
		out.WriteString(fenced(all.Reason()))
	}
	for _, check := range all.Checks {
		fmt.Fprintf(&out, "%s: <code>%s</code>\n\n%s", map[bool]string{true: "Passed", false: "**Failed**"}[check.OK], html.EscapeString(check.Name), fenced(check.Whole()))
	}
	flows := all.failuresFirst()
	for i, done := range flows {
		if out.Len() > longestMarkdown-2*longestBlock {
			rest := Summary{}
			for _, left := range flows[i:] {
				rest.Add(left)
			}
			fmt.Fprintf(&out, "There is no room for the other %s: %s.\n", text.Count(len(rest.Flows), "flow"), rest.Text())
			break
		}
		writeFlow(&out, done, fmt.Sprint("flow-", i+1), beside)
	}
	if beside.err != nil {
		return nil, fault.File(beside.err, "write in "+beside.dir)
	}
	return []byte(out.String()), nil
}

// writeFlow keeps what a flow or a page wrote inside a summary element or a code block, where Markdown has no meaning.
func writeFlow(out *strings.Builder, done *Result, stem string, beside *attachments) {
	if done.OK {
		fmt.Fprintf(out, "<details><summary>Passed: <code>%s</code> (%s)</summary>\n\n", html.EscapeString(text.OneLine(done.File)), duration(done.Millis))
	} else {
		fmt.Fprintf(out, "<details open><summary><b>Failed</b>: <code>%s</code></summary>\n\n", html.EscapeString(text.OneLine(done.Last().Place.String())))
	}
	var commands []string
	for _, step := range done.Steps {
		commands = append(commands, text.OneLine(step.Command))
	}
	if !done.OK {
		commands = commands[max(0, len(commands)-5):]
	}
	if out.WriteString(fenced(strings.Join(commands, "\n"))); !done.OK && !done.Repeats {
		last := done.Last()
		var lines []string
		for _, line := range digest(append(done.Earlier(), last.Output...)) {
			lines = append(lines, line.Text)
		}
		out.WriteString(fenced(strings.Join(lines, "\n")))
	}
	if done.LastPicture != nil && !done.Repeats {
		fmt.Fprintf(out, "![The page at the last line](%s)\n\n", beside.add(stem+".jpg", done.LastPicture))
	}
	for i, video := range done.Videos {
		data, err := os.ReadFile(video.File)
		beside.err = errors.Join(beside.err, err)
		fmt.Fprintf(out, "[Video %d](%s)\n\n", i+1, beside.add(fmt.Sprint(stem, "-", i+1, ".mp4"), data))
	}
	if done.NoVideo != "" {
		out.WriteString(fenced("No video: " + done.NoVideo))
	}
	out.WriteString("</details>\n\n")
}
