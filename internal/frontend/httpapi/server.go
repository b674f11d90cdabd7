// Package httpapi serves the commands over HTTP.
package httpapi

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/styled"
	"agent-browser/internal/base/text"
	"agent-browser/internal/base/urls"
	"agent-browser/internal/command"
)

// TokenVariable holds the bearer token.
const TokenVariable = "AGENT_BROWSER_TOKEN"

// Specs lists the package's commands.
var Specs = command.Registry{
	command.DeclareLocal[Server]("server", "Serve these commands over HTTP.", "server --port 3790"),
}

// Server serves until it is interrupted. Its sessions are the project's, which outlive it.
type Server struct {
	Host   string `placeholder:"HOST" help:"Where to listen (default 127.0.0.1)."`
	Port   *int   `placeholder:"PORT" help:"Default 3790; 0 picks a free one."`
	Headed bool   `help:"Give new sessions a window."`
}

// RunLocally implements command.Local.
func (s *Server) RunLocally(ctx context.Context, here command.Surroundings) (command.Result, error) {
	host := cmp.Or(s.Host, here.Settings.ServerHost)
	listener, err := net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(*cmp.Or(s.Port, &here.Settings.ServerPort))))
	if err != nil {
		return nil, fault.New(fault.DaemonFailed, "cannot listen: %v", err).WithHint("choose another with --host and --port")
	}
	here.Settings.Headless = here.Settings.Headless && !s.Headed
	api := &api{here: here, host: host, token: here.Variable(TokenVariable)}
	lines := []string{"Listening on http://" + listener.Addr().String()}
	if api.token == "" {
		api.token = rand.Text()
		lines = append(lines, "Token: "+api.token)
	}
	if err := here.Terminal.Print(styled.All(styled.Plain, lines...)...); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	server := &http.Server{Handler: api.handler(), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return nil, fault.New(fault.DaemonFailed, "the server stopped: %v", err).WithHint("start it again")
	}
	return nil, nil
}

type api struct {
	here        command.Surroundings
	host, token string
}

func (a *api) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /sessions", func(w http.ResponseWriter, r *http.Request) { a.run(w, r, "sessions", "") })
	mux.HandleFunc("POST /sessions/{name}/{command...}", func(w http.ResponseWriter, r *http.Request) {
		a.run(w, r, strings.ReplaceAll(r.PathValue("command"), "/", " "), r.PathValue("name"))
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		refuse(w, r, http.StatusNotFound, "there is no %s %s", r.Method, text.Quote(r.URL.Path))
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		switch origin := r.Header.Get("Origin"); {
		case !a.isOwnHost(r.Host) || origin != "" && origin != "http://"+r.Host:
			refuse(w, r, http.StatusForbidden, "the request names a foreign Host or Origin")
		case r.Method == http.MethodGet && r.URL.Path == "/openapi.json":
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write(openAPI(a.here.Commands))
		case !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare([]byte(token), []byte(a.token)) != 1:
			w.Header().Set("WWW-Authenticate", "Bearer")
			refuse(w, r, http.StatusUnauthorized, "the request has no valid bearer token")
		default:
			mux.ServeHTTP(w, r)
		}
	})
}

// A hostile page can point a name of its own at us, but not an address.
func (a *api) isOwnHost(header string) bool {
	host := (&url.URL{Host: header}).Hostname()
	listensWidely := !urls.IsLoopback(a.host) || net.ParseIP(a.host).IsUnspecified()
	return host == a.host || host == "localhost" || net.ParseIP(host).IsLoopback() || listensWidely && net.ParseIP(host) != nil
}

func refuse(w http.ResponseWriter, r *http.Request, status int, format string, args ...any) {
	write(w, r, status, command.NewReply("", nil, fault.New(fault.Usage, format, args...).WithHint("see GET /openapi.json"), true))
}

func (a *api) run(w http.ResponseWriter, r *http.Request, name, session string) {
	spec, known := a.here.Commands.Lookup(name)
	if !known {
		spec, known = a.here.Commands.Lookup(name + " list")
	}
	if !known {
		refuse(w, r, http.StatusNotFound, "%s is not a command", text.Quote(name))
		return
	}
	args, err := io.ReadAll(http.MaxBytesReader(w, r.Body, command.LargestRequest/2))
	if err != nil {
		refuse(w, r, http.StatusRequestEntityTooLarge, "the body cannot be read; its limit is %d bytes", command.LargestRequest/2)
		return
	}
	reply := a.here.RunJSON(r.Context(), spec, session, args, !wantsText(r))
	write(w, r, statusOf(reply.Failure), reply)
}

func wantsText(r *http.Request) bool { return strings.HasPrefix(r.Header.Get("Accept"), "text/plain") }

func statusOf(failure *fault.Error) int {
	switch {
	case failure == nil:
		return http.StatusOK
	case failure.Code == fault.NoSession:
		return http.StatusNotFound
	case failure.Code == fault.SessionLost:
		return http.StatusGone
	}
	return map[int]int{fault.ExitFailed: http.StatusUnprocessableEntity, fault.ExitUsage: http.StatusBadRequest, fault.ExitBroken: http.StatusServiceUnavailable}[failure.Code.Exit()]
}

func write(w http.ResponseWriter, r *http.Request, status int, reply command.Reply) {
	kind, body := "application/json", string(reply.JSON)
	if wantsText(r) {
		kind, body = "text/plain; charset=utf-8", reply.Whole()
	}
	w.Header().Set("Content-Type", kind)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if reply.Warning != "" {
		w.Header().Set("Agent-Browser-Warning", reply.Warning)
	}
	w.WriteHeader(status)
	_, _ = fmt.Fprintln(w, body) // the client may have left
}
