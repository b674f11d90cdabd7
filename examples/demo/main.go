// Command demo starts the example app with its bugs planted and finds them, and then has verify catch an edit that nothing has run.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"agent-browser/examples/shipshape"
)

type step struct {
	why  string
	args []string
	// shows is what the step must print, and exit its status.
	shows string
	exit  int
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: demo PATH_TO_AGENT_BROWSER")
	}
	if err := run(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func serve(app *shipshape.App) *httptest.Server {
	app.CheckTime, app.Log = time.Second, log.New(io.Discard, "", 0)
	return httptest.NewServer(app.Handler())
}

func run(binary string) error {
	binary, err := filepath.Abs(binary)
	if err != nil {
		return err
	}
	// The demo edits the app, so it works in a copy.
	project, err := os.MkdirTemp("", "shipshape")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(project) }()
	commit := exec.Command("sh", "-c", "git init -q && git add . && git -c user.name=demo -c user.email=demo@example.com -c commit.gpgsign=false commit -qm start")
	if err := cmp.Or(os.Chdir(project), os.CopyFS(".", shipshape.Files), commit.Run()); err != nil {
		return err
	}
	defer func() {
		_ = perform(binary, step{why: "Closing the last session stops the browser and the daemon.", args: []string{"close"}})
	}()
	if err := findBugs(binary); err != nil {
		return err
	}
	return verifyEdit(binary, project)
}

var signIn = []string{"act", "type:input_0:" + shipshape.Email, "type:input_1:" + shipshape.Password, "click:button_0"}

func verifyEdit(binary, project string) error {
	app := serve(&shipshape.App{Files: os.DirFS(project)})
	defer app.Close()
	const file, was, now = "static/tasks.js", "if (!task) return;", `if (!task) return $("form input").focus();`
	source, err := os.ReadFile(file)
	if err == nil {
		err = os.WriteFile(file, []byte(strings.Replace(string(source), was, now, 1)), 0o644)
	}
	if err != nil {
		return err
	}
	add := []string{"act", "type:label=New task:Tag the release", "press:Enter", "--diff"}
	return performAll(binary, []step{
		{"Now the app without its bugs, and with one edit in " + file + ":\n#   " + now, []string{"open", app.URL + "/login", "--no-state"}, "Errors: none", 0},
		{"Sign in again.", append(signIn, "--no-state"), "Errors: none", 0},
		{"Adding a task works, so the edit seems to be done.", add, "POST /api/tasks 201", 0},
		{"But nothing has run the new code.", []string{"verify"}, "Never ran: " + file, 1},
		{"Make the server fail.", []string{"mock", "POST /api/tasks", "--status", "500"}, "500", 0},
		{"Try it again.", add, "Something went wrong", 0},
		{"Now it has run.", []string{"verify"}, "\nVerified", 0},
	})
}

func findBugs(binary string) error {
	app := serve(&shipshape.App{Bugs: true})
	defer app.Close()
	return performAll(binary, []step{
		{"Open the app. Each control gets a ref.", []string{"open", app.URL + "/login"}, "ref=button_0", 0},
		{"Sign in. The report waits for the next page.", signIn, "Welcome back", 0},
		{"A slow call needs no sleep.", []string{"act", "click:text=Run checks", "--diff"}, "128 checks passed", 0},
		{"Adding a task does nothing. The report says where it broke.", []string{"act", "type:label=New task:Tag the release", "press:Enter", "--diff"}, "static/tasks.js:", 0},
		{"Ticking a task is undone by a 500, so the step fails.", []string{"act", "check:label=Migrate the database", "--diff"}, "column done_at does not exist", 1},
		{"The page looks fine here. An audit tries other widths.", []string{"audit", "--only", "layout"}, `combobox "Team" is cut off`, 1},
	})
}

func performAll(binary string, steps []step) error {
	for _, s := range steps {
		if err := perform(binary, s); err != nil {
			return err
		}
	}
	return nil
}

func perform(binary string, s step) error {
	typed := []string{"agent-browser"}
	for _, arg := range s.args {
		if strings.Contains(arg, " ") {
			arg = "'" + arg + "'"
		}
		typed = append(typed, arg)
	}
	fmt.Printf("\n# %s\n$ %s\n", s.why, strings.Join(typed, " "))
	command := exec.Command(binary, s.args...)
	command.Env = append(os.Environ(), "AGENT_BROWSER_SESSION=demo")
	output, err := command.CombinedOutput()
	fmt.Printf("%s", output)
	if command.ProcessState.ExitCode() != s.exit || !strings.Contains(string(output), s.shows) {
		return errors.Join(fmt.Errorf("expected exit status %d and %q", s.exit, s.shows), err)
	}
	return nil
}
