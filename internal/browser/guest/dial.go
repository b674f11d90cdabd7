package guest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/coder/websocket"

	"agent-browser/internal/base/fault"
)

const enableHint = "in Chrome 144 or later, tick the box at chrome://inspect/#remote-debugging; or start it with --remote-debugging-port=0 and a --user-data-dir of its own; or use --extension"

// Dial connects once, and waits as long as the context lets the user take to approve it.
// The endpoint is a port, an http URL or a ws URL. It may hold a secret, so errors name only its host.
func Dial(ctx context.Context, endpoint string, header http.Header) (*Browser, error) {
	if _, err := strconv.Atoi(endpoint); err == nil {
		endpoint = "127.0.0.1:" + endpoint
	}
	if !strings.Contains(endpoint, "://") {
		endpoint = "http://" + endpoint
	}
	address, err := url.Parse(endpoint)
	if err != nil || address.Host == "" {
		return nil, fault.New(fault.Usage, "the CDP endpoint is neither a port nor a URL").WithHint("as in --cdp 9222")
	}
	if strings.HasPrefix(address.Scheme, "http") {
		endpoint, err = socketURL(ctx, address, header)
	}
	var socket *websocket.Conn
	var response *http.Response
	if err == nil {
		socket, response, err = websocket.Dial(ctx, endpoint, &websocket.DialOptions{HTTPHeader: header}) //nolint:bodyclose // Dial closes it
	}
	if reason, ok := errors.AsType[*url.Error](err); ok {
		err = reason.Err
	}
	switch {
	case err == nil:
		return NewBrowser(socket), nil
	case response != nil && response.StatusCode == http.StatusForbidden:
		return nil, fault.New(fault.BrowserFailed, "the browser at %s refused the connection", address.Host).WithHint("run this again, and choose Allow in the browser's prompt")
	case errors.Is(err, context.DeadlineExceeded):
		return nil, fault.New(fault.BrowserFailed, "the browser at %s was not approved in time", address.Host).WithHint("run this again, and choose Allow in the browser's prompt")
	}
	return nil, fault.New(fault.BrowserFailed, "cannot attach to the browser at %s: %v", address.Host, err).WithHint(enableHint)
}

func socketURL(ctx context.Context, address *url.URL, header http.Header) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.JoinPath("json", "version").String(), nil)
	if err != nil {
		return "", err
	}
	request.Header = header
	response, err := http.DefaultClient.Do(request)
	if errors.Is(err, context.DeadlineExceeded) {
		return "", errors.New("it does not answer")
	} else if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	// A Chrome that asks its user has no such page.
	if response.StatusCode == http.StatusNotFound {
		return "ws" + strings.TrimPrefix(address.JoinPath("devtools", "browser").String(), "http"), nil
	}
	var version struct{ WebSocketDebuggerURL string }
	if json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&version) != nil || version.WebSocketDebuggerURL == "" {
		return "", fmt.Errorf("it answered %s, and is not a debugging endpoint", response.Status)
	}
	return version.WebSocketDebuggerURL, nil
}

// dataDirs lists where Chrome, Chromium, Edge and Brave keep their profiles.
func dataDirs() (dirs []string) {
	base, _ := os.UserConfigDir()
	var names []string
	switch runtime.GOOS {
	case "darwin":
		names = []string{"Google/Chrome", "Chromium", "Microsoft Edge", "BraveSoftware/Brave-Browser"}
	case "windows":
		base = os.Getenv("LOCALAPPDATA")
		names = []string{"Google/Chrome/User Data", "Chromium/User Data", "Microsoft/Edge/User Data", "BraveSoftware/Brave-Browser/User Data"}
	default:
		names = []string{"google-chrome", "chromium", "microsoft-edge", "BraveSoftware/Brave-Browser"}
	}
	userHome, _ := os.UserHomeDir()
	for _, name := range names {
		flatpaks, _ := filepath.Glob(filepath.Join(userHome, ".var", "app", "*", "config", name))
		dirs = append(append(dirs, filepath.Join(base, name)), flatpaks...)
	}
	return append(dirs, filepath.Join(userHome, "snap", "chromium", "common", "chromium"))
}

// FindChrome returns the endpoint of a running browser that allows debugging: the one with that data folder, or else any.
func FindChrome(dataDir string) (string, error) {
	dirs, where := dataDirs(), "Chrome, Chromium, Edge or Brave"
	if dataDir != "" {
		dirs, where = []string{dataDir}, "browser with its data in "+dataDir
	}
	return findChromeIn(dirs, where, os.ReadFile)
}

func findChromeIn(dirs []string, where string, read func(string) ([]byte, error)) (string, error) {
	var refusal error
	for _, dir := range dirs {
		content, err := read(filepath.Join(dir, "DevToolsActivePort"))
		if errors.Is(err, fs.ErrPermission) {
			refusal = cmp.Or(refusal, err)
		}
		lines := strings.Fields(string(content))
		if len(lines) < 2 {
			continue
		}
		// The file outlives the browser. A bare connection does not make it ask the user.
		address := net.JoinHostPort("127.0.0.1", lines[0])
		if conn, err := net.DialTimeout("tcp", address, time.Second); err == nil && conn.Close() == nil {
			return "ws://" + address + lines[1], nil
		}
	}
	if refusal != nil {
		return "", fault.New(fault.BrowserFailed, "cannot tell whether the browser allows debugging: %v", refusal).
			WithHint("use --cdp with the port that chrome://inspect/#remote-debugging shows, or --extension; on macOS, the terminal needs Full Disk Access to read that folder")
	}
	return "", fault.New(fault.BrowserFailed, "no running %s allows debugging", where).WithHint(enableHint)
}
