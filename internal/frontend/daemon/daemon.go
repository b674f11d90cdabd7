// Package daemon keeps a project's sessions alive between commands, behind HTTP on a Unix socket in a private folder.
package daemon

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/home"
	"agent-browser/internal/base/saves"
	"agent-browser/internal/command"
	"agent-browser/internal/command/registry"
	"agent-browser/internal/host"
)

// Argument is the first argument that makes the program the daemon of the project that follows.
const Argument = "__daemon"

const (
	buildHeader    = "Agent-Browser-Build"
	progressHeader = "Agent-Browser-Progress"
	readyLine      = "ready\n"
	// The command that started us may have been killed before it asked for anything.
	firstRequestLimit = 10 * time.Second
	// An earlier daemon may still be stopping its browser.
	handoverLimit    = 15 * time.Second
	socketCheckEvery = 250 * time.Millisecond
)

type paths string

func (p paths) socket() string    { return filepath.Join(string(p), "daemon.sock") }
func (p paths) lock() string      { return filepath.Join(string(p), "daemon.lock") }
func (p paths) startLock() string { return filepath.Join(string(p), "start.lock") }
func (p paths) pid() string       { return filepath.Join(string(p), "daemon.pid") }
func (p paths) log() string       { return filepath.Join(string(p), "daemon.log") }

type server struct {
	host     *host.Host
	listener *net.UnixListener
	// socket tells our socket from one that a later daemon has put at the same path.
	socket os.FileInfo
	build  string

	mu       sync.Mutex
	requests int
	stopping bool
	stopOnce sync.Once
	stopped  chan struct{}
}

// Serve is the daemon. It tells starter whether it is ready and closes it, and returns when its last session has ended.
func Serve(ctx context.Context, project home.Project, starter io.WriteCloser) error {
	host.YieldToBrowser()
	s, lock, err := listen(ctx, project)
	if err != nil {
		_ = json.NewEncoder(starter).Encode(fault.From(err))
		return err
	}
	defer func() { _ = lock.Unlock() }()
	_, _ = io.WriteString(starter, readyLine) // the starter may have left
	_ = starter.Close()

	web := &http.Server{Handler: s, ReadHeaderTimeout: firstRequestLimit, BaseContext: func(net.Listener) context.Context { return ctx }}
	go func() { _ = web.Serve(s.listener) }() // it ends when stop closes the listener
	time.AfterFunc(firstRequestLimit, s.stopIfUnused)
	go s.watchSocket()
	select {
	case <-s.stopped:
	case <-ctx.Done():
		s.stop("the daemon was told to stop")
	}
	lastReplies, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if err := web.Shutdown(lastReplies); !errors.Is(err, net.ErrClosed) {
		return err
	}
	return nil
}

func listen(ctx context.Context, project home.Project) (*server, *flock.Flock, error) {
	dir, err := project.RuntimeDir()
	if err != nil {
		return nil, nil, err
	}
	at := paths(dir)
	ctx, cancel := context.WithTimeout(ctx, handoverLimit)
	defer cancel()
	// Only the holder of the lock may replace the socket. A pid would prove nothing, since a zombie keeps it.
	lock := flock.New(at.lock())
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return nil, nil, fault.New(fault.DaemonFailed, "another daemon holds %s but does not answer: %v", at.lock(), err).WithHint("end that process, then retry")
	}
	_ = os.Remove(at.socket()) // Listen says if it is still in the way
	s := &server{build: buildID(), stopped: make(chan struct{})}
	if s.listener, err = net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: at.socket()}); err == nil {
		err = os.Chmod(at.socket(), 0o600)
	}
	if err == nil {
		s.socket, err = os.Lstat(at.socket())
	}
	if err != nil {
		return nil, nil, socketFailure(err)
	}
	_ = os.WriteFile(at.pid(), []byte(strconv.Itoa(os.Getpid())), 0o600) // it only makes a message more exact
	var watcher *saves.Watcher
	if project.Root != "" {
		if watcher, err = saves.Watch(project.Root, dir); err != nil {
			_, _ = fmt.Fprintln(os.Stderr, "edits will go unnoticed:", err)
		}
	}
	s.host = host.New(host.Options{
		Project: project, Dir: dir, Log: &boundedLog{to: os.Stderr}, KeepsSpare: true, Saves: watcher,
		Daemon: &host.Daemon{PID: os.Getpid(), Version: Version(), Log: at.log()}, OnEmpty: func() { go s.stopIfUnused() },
	})
	return s, lock, nil
}

func (s *server) ownsSocket() bool {
	present, err := os.Lstat(s.listener.Addr().String())
	return err == nil && os.SameFile(present, s.socket)
}

// watchSocket stops a daemon that nobody can reach any more, as after a sweep of the temporary folder.
func (s *server) watchSocket() {
	for s.ownsSocket() {
		select {
		case <-time.After(socketCheckEvery):
		case <-s.stopped:
			return
		}
	}
	s.stop("the daemon's runtime folder or socket was removed")
}

func (s *server) stopIfUnused() {
	s.mu.Lock()
	unused := s.requests == 0 && s.host.IsEmpty()
	s.stopping = s.stopping || unused
	s.mu.Unlock()
	if unused {
		s.stop("")
	}
}

func (s *server) stop(reason string) {
	s.stopOnce.Do(func() {
		s.listener.SetUnlinkOnClose(s.ownsSocket())
		_ = s.listener.Close()
		s.host.Close(reason)
		close(s.stopped)
	})
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	// An empty request only asks whether we run.
	refused := s.stopping || r.ContentLength == 0
	if !refused {
		s.requests++
	}
	s.mu.Unlock()
	if refused {
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	}
	reply := s.answer(w, r)
	s.mu.Lock()
	s.requests--
	s.mu.Unlock()
	// By the time that the last close returns, the browser has gone.
	s.stopIfUnused()
	w.Header().Set(buildHeader, s.build)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(reply) // the caller may have left
}

func (s *server) answer(w http.ResponseWriter, r *http.Request) command.Reply {
	var request command.Request
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, command.LargestRequest))
	if err == nil {
		err = json.Unmarshal(body, &request)
	}
	if err != nil {
		return command.NewReply("", nil, fault.New(fault.Usage, "the daemon cannot read the request: %v", err).WithHint("run `agent-browser close --all`, then retry"), true)
	}
	var telling sync.Mutex
	request.OnProgress = func(status string) {
		telling.Lock()
		defer telling.Unlock()
		w.Header().Set(progressHeader, status)
		w.WriteHeader(http.StatusProcessing)
	}
	return command.Dispatcher{Commands: registry.Dispatched, Host: s.host}.Run(r.Context(), request)
}

// boundedLog keeps a noisy driver from filling the disk.
type boundedLog struct {
	to      io.Writer
	mu      sync.Mutex
	written int
}

func (l *boundedLog) Write(p []byte) (int, error) {
	const limit = 4 << 20
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.written += len(p); l.written > limit {
		return 0, fmt.Errorf("the log is over %d bytes", limit)
	}
	return l.to.Write(p)
}
