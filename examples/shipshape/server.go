// Package shipshape is the example app: a release checklist with a sign-in, a slow call and a paged table.
package shipshape

import (
	"crypto/rand"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"log"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// The one account.
const (
	Email    = "user@example.com"
	Password = "password123"
)

const (
	cookieName = "shipshape_session"
	releases   = 23
	perPage    = 10
)

// Files holds the folder static.
//
//go:embed static
var Files embed.FS

// App is the server. Each sign-in gets a checklist of its own, so that tests can run side by side.
type App struct {
	// Bugs plants three faults: adding a task breaks the page, ticking one gives a 500, and a phone cuts off the form.
	Bugs bool
	// CheckTime is how long the slow call takes.
	CheckTime time.Duration
	Log       *log.Logger
	// Files, if set, is served in place of the built-in ones, so that they can be edited.
	Files fs.FS

	mu    sync.Mutex
	lists map[string]*checklist
}

type owner struct {
	Name string `json:"name"`
}

type task struct {
	ID    int    `json:"id"`
	Title string `json:"title"`
	Done  bool   `json:"done"`
	Owner *owner `json:"owner,omitempty"`
}

type checklist struct {
	tasks  []task
	lastID int
}

// Handler serves the pages and the API.
func (a *App) Handler() http.Handler {
	if a.lists = map[string]*checklist{}; a.Files == nil {
		a.Files = Files
	}
	mux := http.NewServeMux()
	mux.Handle("GET /static/", http.FileServerFS(a.Files))
	if a.Bugs {
		mux.HandleFunc("GET /static/style.css", serveBuggyStyle)
	}
	mux.HandleFunc("GET /login", func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, a.Files, "static/login.html") })
	mux.HandleFunc("GET /{$}", a.page("static/tasks.html"))
	mux.HandleFunc("GET /history", a.page("static/history.html"))
	mux.HandleFunc("POST /api/login", a.login)
	mux.HandleFunc("POST /api/logout", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: cookieName, Path: "/", MaxAge: -1})
		w.WriteHeader(http.StatusNoContent)
	})
	mux.HandleFunc("GET /api/tasks", a.api(func(list *checklist, _ *http.Request) (int, any) { return http.StatusOK, list.tasks }))
	mux.HandleFunc("POST /api/tasks", a.api(a.add))
	mux.HandleFunc("PATCH /api/tasks/{id}", a.api(a.tick))
	mux.HandleFunc("DELETE /api/tasks/{id}", a.api(remove))
	mux.HandleFunc("GET /api/releases", a.api(history))
	mux.HandleFunc("POST /api/checks", func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(a.CheckTime)
		a.api(func(*checklist, *http.Request) (int, any) { return http.StatusOK, map[string]int{"passed": 128} })(w, r)
	})
	return mux
}

func serveBuggyStyle(w http.ResponseWriter, _ *http.Request) {
	style, _ := Files.ReadFile("static/style.css") // it is embedded
	w.Header().Set("Content-Type", "text/css")
	_, _ = fmt.Fprintf(w, "%sform.row { flex-wrap: nowrap; overflow: hidden; }\n", style)
}

func (a *App) listOf(r *http.Request) *checklist {
	cookie, err := r.Cookie(cookieName)
	if err != nil {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.lists[cookie.Value]
}

func (a *App) page(file string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if a.listOf(r) == nil {
			http.Redirect(w, r, "/login", http.StatusSeeOther)
			return
		}
		http.ServeFileFS(w, r, a.Files, file)
	}
}

func problem(message string) map[string]string { return map[string]string{"error": message} }

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func (a *App) api(handle func(*checklist, *http.Request) (int, any)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		list := a.listOf(r)
		if list == nil {
			reply(w, http.StatusUnauthorized, problem("sign in first"))
			return
		}
		a.mu.Lock()
		defer a.mu.Unlock()
		status, body := handle(list, r)
		reply(w, status, body)
	}
}

func (a *App) login(w http.ResponseWriter, r *http.Request) {
	var form struct{ Email, Password string }
	if json.NewDecoder(r.Body).Decode(&form) != nil || form.Email != Email || form.Password != Password {
		reply(w, http.StatusUnauthorized, problem("Wrong email or password"))
		return
	}
	id := rand.Text()
	a.mu.Lock()
	a.lists[id] = &checklist{lastID: 3, tasks: []task{
		{1, "Write the changelog", true, &owner{"Docs"}}, {2, "Migrate the database", false, &owner{"Backend"}}, {3, "Update the screenshots", false, &owner{"Design"}},
	}}
	a.mu.Unlock()
	http.SetCookie(w, &http.Cookie{Name: cookieName, Value: id, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode, MaxAge: 30 * 24 * 60 * 60})
	reply(w, http.StatusOK, map[string]string{"email": form.Email})
}

func (a *App) add(list *checklist, r *http.Request) (int, any) {
	var form struct{ Title, Team string }
	if json.NewDecoder(r.Body).Decode(&form) != nil || strings.TrimSpace(form.Title) == "" {
		return http.StatusBadRequest, problem("a task needs a title")
	}
	list.lastID++
	added := task{ID: list.lastID, Title: form.Title, Owner: &owner{form.Team}}
	if list.tasks = append(list.tasks, added); a.Bugs {
		added.Owner = nil
	}
	return http.StatusCreated, added
}

func (list *checklist) indexOf(r *http.Request) int {
	return slices.IndexFunc(list.tasks, func(t task) bool { return strconv.Itoa(t.ID) == r.PathValue("id") })
}

func (a *App) tick(list *checklist, r *http.Request) (int, any) {
	var form struct{ Done bool }
	at := list.indexOf(r)
	switch {
	case at < 0 || json.NewDecoder(r.Body).Decode(&form) != nil:
		return http.StatusNotFound, problem("no such task")
	case a.Bugs:
		a.Log.Print("UPDATE tasks SET done_at = now(): column done_at does not exist")
		return http.StatusInternalServerError, problem("column done_at does not exist")
	}
	list.tasks[at].Done = form.Done
	return http.StatusOK, list.tasks[at]
}

func remove(list *checklist, r *http.Request) (int, any) {
	at := list.indexOf(r)
	if at < 0 {
		return http.StatusNotFound, problem("no such task")
	}
	removed := list.tasks[at]
	list.tasks = slices.Delete(list.tasks, at, at+1)
	return http.StatusOK, removed
}

func history(_ *checklist, r *http.Request) (int, any) {
	page, _ := strconv.Atoi(r.URL.Query().Get("page"))
	rows := []map[string]any{}
	for n := releases - (max(page, 1)-1)*perPage; n > 0 && len(rows) < perPage; n-- {
		date := time.Date(2026, time.January, 14*n, 0, 0, 0, 0, time.UTC)
		rows = append(rows, map[string]any{"version": fmt.Sprintf("1.%d.0", n), "date": date.Format(time.DateOnly), "tasks": 3 + n*7%11})
	}
	return http.StatusOK, map[string]any{"rows": rows, "pages": (releases + perPage - 1) / perPage}
}
