package main

import (
	"archive/zip"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/testscript"

	"agent-browser/examples/shipshape"
	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/picture"
	"agent-browser/internal/browser/launch"
)

func exampleHandler(bugs bool) http.Handler {
	return (&shipshape.App{Bugs: bugs, CheckTime: 300 * time.Millisecond, Log: log.New(io.Discard, "", 0)}).Handler()
}

func exampleApp(bugs bool) *httptest.Server { return httptest.NewServer(exampleHandler(bugs)) }

func freePort() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	defer func() { _ = listener.Close() }()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

// TestStories runs what an agent would type, one story to a file in testdata.
func TestStories(t *testing.T) {
	testscript.Run(t, stories(testscript.Params{Dir: "testdata"}))
}

// Windows has no pipe that we can share with Playwright, so our messages go through it. These stories cover frames, workers, tabs and mocks.
func TestStoriesThroughPlaywrightsConnection(t *testing.T) {
	files := []string{"testdata/dialogs.txtar", "testdata/errors.txtar", "testdata/evidence.txtar", "testdata/reports.txtar"}
	testscript.Run(t, stories(testscript.Params{Files: files}, launch.NoTapVariable+"=1"))
}

func stories(which testscript.Params, variables ...string) testscript.Params {
	return testscript.Params{
		Dir: which.Dir, Files: which.Files,
		// UPDATE_GOLDEN=1 rewrites the files that a story compares its output with.
		UpdateScripts: os.Getenv("UPDATE_GOLDEN") != "",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, variables...)
			return setUpStory(env)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"ab":      runProgram,
			"fails":   failsWith,
			"release": func(ts *testscript.TestScript, _ bool, args []string) { ts.Value("site").(*site).release(args[0]) },
			"reached": func(ts *testscript.TestScript, _ bool, args []string) {
				<-ts.Value("site").(*site).gate("reached-" + args[0])
			},
			"agree":    exportsAgree,
			"shorter":  shorterThan,
			"capture":  capture,
			"private":  isPrivate,
			"picture":  isPicture,
			"unzipped": printUnzipped,
			"portless": printPortless,
		},
	}
}

func setUpStory(env *testscript.Env) error {
	site, app, buggy := newSite(env.WorkDir), exampleApp(false), exampleApp(true)
	secure := httptest.NewUnstartedServer(site.Config.Handler)
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	repo, err := filepath.Abs("../..")
	env.Values["site"] = site
	env.Vars = append(append(env.Vars, sharedEnv...),
		"SITE="+site.URL, "OTHER="+strings.Replace(site.URL, "127.0.0.1", "localhost", 1), "SECURE="+secure.URL, "APP="+app.URL, "BUGGY="+buggy.URL, "PORT="+freePort(), "REPO="+repo, "BROWSER="+browserPath(false), "HOME="+filepath.Join(env.WorkDir, "home"))
	env.Defer(func() {
		closing := exec.Command("agent-browser", "close", "--all")
		closing.Dir, closing.Env = env.WorkDir, env.Vars
		_ = closing.Run()
		for _, server := range []interface{ Close() }{site, app, buggy, secure} {
			server.Close()
		}
	})
	if err != nil {
		return err
	}
	return os.Mkdir(filepath.Join(env.WorkDir, ".git"), 0o700)
}

// ab ARGS… runs the program, which must succeed.
func runProgram(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("agent-browser", args...))
}

// fails CODE ARGS… runs the program, which must fail with that code, its exit status and a hint.
func failsWith(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	if exit, ok := ts.Exec("agent-browser", args[1:]...).(*exec.ExitError); ok { //nolint:errorlint // Exec does not wrap it
		status = exit.ExitCode()
	}
	output := ts.ReadFile("stdout") + ts.ReadFile("stderr")
	said := regexp.MustCompile(`(?s)Error \[` + args[0] + `\].*\nHint: \S|"code":"` + args[0] + `".*"hint":"[^"]`)
	if want := fault.Code(args[0]).Exit(); status != want || !said.MatchString(output) {
		ts.Fatalf("got exit status %d, want %d with the code %s and a hint", status, want, args[0])
	}
}

// portless prints the last output again with SITE for the site's address, so that it can be compared with a file.
func printPortless(ts *testscript.TestScript, _ bool, _ []string) {
	_, _ = io.WriteString(ts.Stdout(), strings.ReplaceAll(ts.ReadFile("stdout"), ts.Getenv("SITE"), "SITE"))
}

// shorter N checks the length of the last output.
func shorterThan(ts *testscript.TestScript, _ bool, args []string) {
	limit, err := strconv.Atoi(args[0])
	ts.Check(err)
	if length := utf8.RuneCountInString(ts.ReadFile("stdout")); length > limit {
		ts.Fatalf("printed %d characters, over %d", length, limit)
	}
}

// capture NAME REGEXP sets a variable to the first group of a match in the last output.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile("(?m)" + args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("no match for %s", args[1])
	}
	ts.Setenv(args[0], strings.TrimSpace(match[1]))
}

// private PATH… checks that only the user can read them.
func isPrivate(ts *testscript.TestScript, _ bool, paths []string) {
	for _, path := range paths {
		info, err := os.Stat(ts.MkAbs(path))
		ts.Check(err)
		if info.Mode().Perm()&0o077 != 0 {
			ts.Fatalf("%s has mode %v", path, info.Mode())
		}
	}
}

// picture FILE WxH dark|light checks a picture's size, and the shade of its last pixel.
func isPicture(ts *testscript.TestScript, _ bool, args []string) {
	decoded, err := picture.Decode([]byte(ts.ReadFile(args[0])))
	ts.Check(err)
	size := decoded.Bounds().Size()
	shade := map[bool]string{true: "dark", false: "light"}[decoded.RGBAAt(size.X-2, size.Y-2).G < 128]
	if got := fmt.Sprintf("%dx%d %s", size.X, size.Y, shade); got != args[1]+" "+args[2] {
		ts.Fatalf("the picture is %s", got)
	}
}

// unzipped FILE prints every file in an archive.
func printUnzipped(ts *testscript.TestScript, _ bool, args []string) {
	archive, err := zip.OpenReader(ts.MkAbs(args[0]))
	ts.Check(err)
	defer func() { _ = archive.Close() }()
	for _, file := range archive.File {
		content, err := fs.ReadFile(archive, file.Name)
		ts.Check(err)
		_, _ = ts.Stdout().Write(content)
	}
}
