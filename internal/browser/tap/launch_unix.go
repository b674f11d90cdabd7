//go:build unix

package tap

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// variable holds our socket and the browser, a line each, for the stand-in that Playwright launches in the browser's place.
const variable = "AGENT_BROWSER_INTERNAL_TAP"

const (
	// Chromium's files for its pipe.
	commandsFile, repliesFile = 3, 4
	// The stand-in hands us an end of a new pipe to the browser, and then those two as Playwright gave them.
	handedFiles = 3
)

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
	standIn, err := listener.AcceptUnix()
	if err != nil {
		return nil
	}
	defer func() { _ = standIn.Close() }()
	pid, files := receive(standIn)
	if len(files) != handedFiles {
		return nil
	}
	t := splice(files[0], files[1], files[2])
	t.PID = pid
	return t
}

// Kill ends a browser that has stopped answering, and its other processes.
func (t *Tap) Kill() {
	select {
	case <-t.conn.Ended(): // its id may be another process's by now
	default:
		_ = unix.Kill(-t.PID, unix.SIGKILL)
	}
}

func receive(from *net.UnixConn) (pid int, files []*os.File) {
	said, rights := make([]byte, 20), make([]byte, len(unix.UnixRights(make([]int, handedFiles)...)))
	length, size, _, _, _ := from.ReadMsgUnix(said, rights)
	if pid, _ = strconv.Atoi(string(said[:max(length, 0)])); pid <= 1 {
		return 0, nil
	}
	messages, _ := unix.ParseSocketControlMessage(rights[:size])
	for _, message := range messages {
		descriptors, _ := unix.ParseUnixRights(&message)
		for _, descriptor := range descriptors {
			// Otherwise closing it would not end a read.
			_ = unix.SetNonblock(descriptor, true)
			files = append(files, os.NewFile(uintptr(descriptor), "pipe"))
		}
	}
	return pid, files
}

// StandIn returns nil at once, unless this process was launched as a stand-in. Then it returns only if it cannot become the browser.
func StandIn() error {
	socket, browser, asked := strings.Cut(os.Getenv(variable), "\n")
	if !asked {
		return nil
	}
	err := errors.Join(swapPipe(socket), os.Unsetenv(variable))
	if err == nil {
		err = unix.Exec(browser, append([]string{browser}, os.Args[1:]...), os.Environ())
	}
	return fmt.Errorf("cannot run %s: %w", browser, err)
}

func swapPipe(socket string) error {
	daemon, err := net.DialUnix("unix", nil, &net.UnixAddr{Net: "unix", Name: socket})
	if err != nil {
		return err
	}
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		return err
	}
	_, _, err = daemon.WriteMsgUnix([]byte(strconv.Itoa(os.Getpid())), unix.UnixRights(pair[0], commandsFile, repliesFile), nil)
	// Some systems drop a socket that is closed while it is on its way.
	if err == nil {
		_, err = io.Copy(io.Discard, daemon)
	}
	return errors.Join(err, unix.Dup2(pair[1], commandsFile), unix.Dup2(pair[1], repliesFile), unix.Close(pair[0]), unix.Close(pair[1]))
}
