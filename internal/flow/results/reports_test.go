package results

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFailedCheckFailsEveryReport(t *testing.T) {
	dir := t.TempDir()
	reports := Reports{JUnit: filepath.Join(dir, "j.xml"), Report: filepath.Join(dir, "r.html"), Markdown: filepath.Join(dir, "s.md")}
	summary := &Summary{Command: "verify", Verdict: "Not verified", Checks: []Check{{Name: "pages", Message: "1 has problems", Details: []string{"<b>```"}}}}
	summary.Add(&Result{File: "a.flow", OK: true})
	if err := reports.Write(summary, nil); err != nil {
		t.Fatal(err)
	}
	for file, wanted := range map[string][]string{
		reports.JUnit:    {`tests="2" failures="1"`, "&lt;b&gt;```"},
		reports.Report:   {`<h1 class="bad">Not verified`, "&lt;b&gt;```"},
		reports.Markdown: {"## agent-browser verify: Not verified", "````text\n1 has problems\n<b>```\n````"},
	} {
		content, _ := os.ReadFile(file)
		for _, part := range wanted {
			if !strings.Contains(string(content), part) {
				t.Errorf("%s lacks %q:\n%s", file, part, content)
			}
		}
	}
}
