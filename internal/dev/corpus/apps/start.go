package apps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const startLimit = 90 * time.Second

// Running is an app that has been started.
type Running struct {
	App
	// URL is the app's origin, with no slash at the end.
	URL string

	install, state string
	sparePort      string
	placeholders   *strings.Replacer
	offline        *Offline
	stopServer     func()
}

// Start installs the app if need be, starts it from fresh state and waits until it answers. The caller must call Stop.
func (a App) Start(ctx context.Context) (*Running, error) {
	install, err := a.Install(ctx)
	if err != nil {
		return nil, err
	}
	state, err := os.MkdirTemp("", "corpus-"+a.Name+"-")
	if err != nil {
		return nil, err
	}
	r := &Running{App: a, install: install, state: state, offline: NewOffline(), stopServer: func() {}}
	if err := r.start(ctx); err != nil {
		r.Stop()
		return nil, fmt.Errorf("starting %s: %w", a.Name, err)
	}
	return r, nil
}

// Stop ends the app and its child processes, and removes its state.
func (r *Running) Stop() {
	r.stopServer()
	r.offline.Close()
	_ = os.RemoveAll(r.state) // what is left is in the temporary folder
}

func (r *Running) start(ctx context.Context) error {
	ports, err := freePorts(2)
	if err != nil {
		return err
	}
	r.URL, r.sparePort = "http://127.0.0.1:"+ports[0], ports[1]
	r.placeholders = strings.NewReplacer("@PORT@", ports[0], "@SPARE_PORT@", ports[1], "@STATE@", r.state, "@INSTALL@", r.install)
	if err := errors.Join(r.copySite(r.Source), r.copySite(cmp.Or(r.Site, r.Name))); err != nil {
		return err
	}
	if r.Component != nil || r.Edits != nil && r.NPM != nil {
		if err := r.linkPackages(ctx); err != nil {
			return err
		}
	}
	if r.Command == nil {
		r.serveFiles()
		return nil
	}
	if err := r.startServer(ctx); err != nil || r.Seed == nil {
		return err
	}
	return r.Seed(ctx, r)
}

func freePorts(count int) (ports []string, err error) {
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		// Each stays open until all are chosen, so that they differ.
		defer func() { _ = listener.Close() }()
		ports = append(ports, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports, nil
}

func (r *Running) copySite(folder string) error {
	root := path.Join("sites", folder)
	if _, err := fs.Stat(sites, root); folder == "" || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return fs.WalkDir(sites, root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		target := filepath.Join(r.state, strings.TrimPrefix(name, root))
		if entry.IsDir() {
			return os.MkdirAll(target, 0o755)
		}
		content, err := sites.ReadFile(name)
		if err != nil {
			return err
		}
		return os.WriteFile(target, []byte(r.placeholders.Replace(string(content))), 0o644)
	})
}

// linkPackages uses hard links, since bundlers refuse a symbolic link that leaves the project. Across disks it copies.
func (r *Running) linkPackages(ctx context.Context) error {
	packages := filepath.Join(r.install, "node_modules")
	if run(exec.CommandContext(ctx, "cp", "-al", packages, r.state)) == nil {
		return nil
	}
	return errors.Join(os.RemoveAll(filepath.Join(r.state, "node_modules")), run(exec.CommandContext(ctx, "cp", "-a", packages, r.state)))
}

// Folder is where the app runs.
func (r *Running) Folder() string { return r.state }

func (r *Running) serveFiles() {
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServer(http.Dir(r.state)))
	routes.Handle("/node_modules/", http.FileServer(http.Dir(r.install)))
	routes.Handle("/bundle/", http.FileServer(http.Dir(r.install)))
	server := httptest.NewServer(routes)
	r.URL, r.stopServer = server.URL, server.Close
}

// command prepares a program of the app's own, with a home folder and an environment that hold nothing of the user's.
func (r *Running) command(ctx context.Context, words []string) (*exec.Cmd, error) {
	programs := filepath.Join(r.install, "env", "bin")
	words = r.fill(words)
	if own, err := exec.LookPath(filepath.Join(programs, words[0])); err == nil {
		words[0] = own
	}
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.Dir = r.state
	command.Env = slices.Concat([]string{
		searchPath(r.install),
		"HOME=" + r.state, "TMPDIR=" + r.state, "LANG=C.UTF-8", "DO_NOT_TRACK=1",
	}, r.offline.Env(), r.fill(r.Env))
	return command, confine(command, r.Unprivileged)
}

func (r *Running) fill(words []string) (filled []string) {
	for _, word := range words {
		filled = append(filled, r.placeholders.Replace(word))
	}
	return filled
}

func (r *Running) startServer(ctx context.Context) error {
	for _, words := range r.Prepare {
		command, err := r.command(ctx, words)
		if err != nil {
			return err
		}
		if err := run(command); err != nil {
			return err
		}
	}
	// The server lives until Stop, whatever becomes of the context that started it.
	server, err := r.command(context.WithoutCancel(ctx), r.Command)
	if err != nil {
		return err
	}
	log, err := os.Create(filepath.Join(r.state, "server.log"))
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }()
	server.Stdout, server.Stderr = log, log
	if err := server.Start(); err != nil {
		return err
	}
	ended := make(chan struct{})
	go func() {
		_ = server.Wait() // it is killed, or its log says why it ended
		close(ended)
	}()
	r.stopServer = func() { stopGroup(server.Process, ended) }
	if err := r.awaitAnswer(ctx, ended); err != nil {
		output, _ := os.ReadFile(log.Name())
		return fmt.Errorf("%w\n%s", err, tail(output))
	}
	return nil
}

func (r *Running) awaitAnswer(ctx context.Context, ended <-chan struct{}) error {
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	for {
		err := r.Check(ctx)
		if err == nil {
			return nil
		}
		select {
		case <-ended:
			return errors.New("the server ended")
		case <-ctx.Done():
			return err
		case <-time.After(200 * time.Millisecond):
		}
	}
}

// Check asks for the page that a visitor opens first.
func (r *Running) Check(ctx context.Context) error {
	if r.Login != nil {
		return r.request(ctx, http.MethodGet, r.Login.Page, nil)
	}
	return r.request(ctx, http.MethodGet, r.Pages[0], nil)
}

// LoginCommands returns the arguments of the agent-browser commands that log in, if the app has a login.
func (r *Running) LoginCommands() [][]string {
	if r.Login == nil {
		return nil
	}
	return [][]string{{"open", r.URL + r.Login.Page}, slices.Concat([]string{"act"}, r.Login.Actions)}
}
