//go:build unix

package tap

import (
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// variable holds our socket and the browser, a line each, for the stand-in that Playwright launches in the browser's place.
const variable = "AGENT_BROWSER_INTERNAL_TAP"

// Chromium reads commands from the first and answers on the second.
var pipeFiles = []int{3, 4}

// Launch has start launch this program as a stand-in, which hands us Playwright's pipe and then becomes the browser.
// Where that cannot be set up, as under a ban on Unix sockets, start launches the browser itself and there is no Tap.
func Launch(privateDir, browser string, env map[string]string, start Starter) (*Tap, error) {
	self, _ := os.Executable()
	if _, err := exec.LookPath(self); err != nil { // an upgrade may have removed it
		return nil, start(browser, env)
	}
	address := &net.UnixAddr{Net: "unix", Name: filepath.Join(privateDir, rand.Text()[:6])}
	listener, err := net.ListenUnix("unix", address)
	if err != nil {
		return nil, start(browser, env)
	}
	tapped := make(chan *Tap, 1)
	go func() { tapped <- accept(listener) }()
	env = maps.Clone(env)
	env[variable] = address.Name + "\n" + browser
	err = start(self, env)
	_ = listener.Close()
	return <-tapped, err
}

// accept returns nil if the stand-in never came, which the launch then fails with.
func accept(listener *net.UnixListener) *Tap {
	browser, err := listener.AcceptUnix()
	if err != nil {
		return nil
	}
	files := receiveFiles(browser)
	if len(files) != len(pipeFiles) {
		_ = browser.Close()
		return nil
	}
	return splice(browser, files[0], files[1])
}

func receiveFiles(from *net.UnixConn) (files []*os.File) {
	rights := make([]byte, len(unix.UnixRights(pipeFiles...)))
	_, size, _, _, _ := from.ReadMsgUnix(make([]byte, 1), rights)
	messages, _ := unix.ParseSocketControlMessage(rights[:size])
	for _, message := range messages {
		descriptors, _ := unix.ParseUnixRights(&message)
		for _, descriptor := range descriptors {
			// Otherwise closing it would not end a read.
			_ = unix.SetNonblock(descriptor, true)
			files = append(files, os.NewFile(uintptr(descriptor), "driver"))
		}
	}
	return files
}

// StandIn returns nil at once, unless this process was launched as a stand-in. Then it returns only if it cannot become the browser.
func StandIn() error {
	socket, browser, asked := strings.Cut(os.Getenv(variable), "\n")
	if !asked {
		return nil
	}
	ours, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err == nil {
		err = unix.Connect(ours, &unix.SockaddrUnix{Name: socket})
	}
	if err == nil {
		err = unix.Sendmsg(ours, []byte{0}, unix.UnixRights(pipeFiles...), nil, 0)
	}
	if err == nil {
		err = errors.Join(unix.Dup2(ours, pipeFiles[0]), unix.Dup2(ours, pipeFiles[1]), unix.Close(ours), os.Unsetenv(variable))
	}
	if err == nil {
		err = unix.Exec(browser, append([]string{browser}, tuned(os.Args[1:])...), os.Environ())
	}
	return fmt.Errorf("cannot run %s: %w", browser, err)
}

// tuned lets a frame outlive its documents, which takes a fifth off a small page's load.
// Only here can the feature join Playwright's list, which a second such argument would replace.
func tuned(args []string) []string {
	for i, arg := range args {
		if strings.HasPrefix(arg, "--disable-features=") {
			args[i] += ",RenderDocument"
		}
	}
	return args
}
