package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"agent-browser/internal/dev/corpus/apps"
	"agent-browser/internal/dev/corpus/driver"
)

// Django's server looks for changed files once a second and then restarts, with no socket that would tell of it.
const restartTime = 4 * time.Second

// damage matches a failed flow or a page's problem.
var damage = regexp.MustCompile(`(?m)^  \S`)

// verifyAll makes each edit to a clean copy of its app, and prints what verify said of it.
func verifyAll(ctx context.Context, selected []apps.App, binary string) (err error) {
	for _, app := range selected {
		err = errors.Join(err, verifyEdits(ctx, app, binary))
	}
	return err
}

func verifyEdits(ctx context.Context, app apps.App, binary string) error {
	running, err := app.Start(ctx)
	if err != nil {
		return err
	}
	defer running.Stop()
	browser, err := driver.NewIn(running.Folder(), binary, nil)
	if err != nil {
		return err
	}
	defer browser.Close()
	must := func(args ...string) {
		if output, exitCode := browser.Text(ctx, args...); exitCode != 0 && err == nil {
			err = fmt.Errorf("%s: %s:\n%s", app.Name, args[0], output)
		}
	}
	commit := exec.CommandContext(ctx, "sh", "-c", "git init -q && git add -A && git -c user.name=corpus -c user.email=corpus@example.com commit -qm start")
	commit.Dir = running.Folder()
	must("open", running.URL)
	err = errors.Join(err, commit.Run())
	must("verify", "--baseline", ".baseline.json", "--update-baseline")
	counts := map[string]int{}
	for _, edit := range app.Edits {
		if err != nil {
			return err
		}
		var output string
		if output, err = withEdit(running.Folder(), edit, func() string {
			output, _ := browser.Text(ctx, "verify", "--baseline", ".baseline.json")
			return output
		}); err == nil {
			outcome := judgeEdit(edit, output)
			counts[outcome]++
			fmt.Printf("%s, %s: %s\n    %s\n", app.Name, edit.Kind, outcome, strings.ReplaceAll(strings.TrimSpace(output), "\n", "\n    "))
		}
	}
	fmt.Println(app.Name, counts)
	return err
}

func withEdit(folder string, edit apps.Edit, run func() string) (string, error) {
	path := filepath.Join(folder, edit.File)
	original, err := os.ReadFile(path)
	if err != nil || !strings.Contains(string(original), edit.Old) {
		return "", errors.Join(err, fmt.Errorf("%s lacks %q", edit.File, edit.Old))
	}
	save := func(content string) {
		if err = errors.Join(err, os.WriteFile(path, []byte(content), 0o644)); filepath.Ext(path) == ".py" {
			time.Sleep(restartTime)
		}
	}
	save(strings.Replace(string(original), edit.Old, edit.New, 1))
	output := run()
	save(string(original))
	return output, err
}

func judgeEdit(edit apps.Edit, output string) string {
	switch shown := damage.MatchString(output); {
	case !strings.Contains(strings.ToLower(output), "verified\n"):
		return "NO VERDICT"
	case edit.Harmless && shown:
		return "FALSE ALARM"
	case edit.Harmless && strings.Contains(output, "Never ran:"):
		return "harmless, but never ran"
	case edit.Harmless:
		return "harmless"
	case shown:
		return "damage shown"
	case strings.Contains(output, "Never ran: "+edit.File+":"):
		return "never ran"
	}
	return "MISSED"
}
