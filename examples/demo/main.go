// Command demo starts the example app with its bugs planted, and runs the loop on it.
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"os/exec"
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

func run(binary string) error {
	app := httptest.NewServer((&shipshape.App{Bugs: true, CheckTime: time.Second, Log: log.New(io.Discard, "", 0)}).Handler())
	defer app.Close()
	defer func() {
		_ = perform(binary, step{why: "Closing the last session stops the browser and the daemon.", args: []string{"close"}})
	}()
	for _, s := range []step{
		{"Open the app. Each control gets a ref.", []string{"open", app.URL + "/login"}, "ref=button_0", 0},
		{"Sign in. The report waits for the next page.", []string{"act", "type:input_0:" + shipshape.Email, "type:input_1:" + shipshape.Password, "click:button_0"}, "Welcome back", 0},
		{"A slow call needs no sleep.", []string{"act", "click:text=Run checks", "--diff"}, "128 checks passed", 0},
		{"Adding a task does nothing. The report says where it broke.", []string{"act", "type:label=New task:Tag the release", "press:Enter", "--diff"}, "static/tasks.js:", 0},
		{"Ticking a task is undone by a 500, so the step fails.", []string{"act", "check:label=Migrate the database", "--diff"}, "column done_at does not exist", 1},
		{"The page looks fine here. An audit tries other widths.", []string{"audit", "--only", "layout"}, `combobox "Team" is cut off`, 1},
	} {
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
