package crawl

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"os"
	"strings"
	"time"

	"agent-browser/actions"
	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/urls"
	"agent-browser/internal/command"
	"agent-browser/internal/command/loop"
	"agent-browser/internal/host"
	"agent-browser/internal/page"
	"agent-browser/internal/report"
	"agent-browser/session"
	"agent-browser/state"
)

const (
	// loadLimit is for a server that has its pages ready. One that builds them on demand gets actions.NavigationLimit.
	loadLimit = 10 * time.Second
	readLimit = 5 * time.Second
	// checkLimit bounds the checks of one page that has loaded.
	checkLimit = time.Minute
)

// worker is a session that visits one page after another.
type worker struct {
	*crawler
	name string
	slot *host.Slot
	// tokens are the values that it last had, and rotated means that the app has replaced one.
	tokens  map[token]string
	rotated bool
}

func newWorker(cr *crawler) *worker {
	return &worker{crawler: cr, name: "crawl-" + strings.ToLower(rand.Text()[:6])}
}

func (w *worker) session() *session.Session {
	if w.slot == nil || w.slot.View() == nil {
		return nil
	}
	return w.slot.View().Session
}

func (w *worker) request(parsed any) command.Request {
	request := w.call.RequestOf(parsed)
	request.Session, request.Settings.Headless, request.Settings.UserDataDir = w.name, true, ""
	if w.login.owner != nil {
		request.Settings.Serve = ""
	}
	return request
}

// send runs a command that answers with a report, which is empty if there is none.
func (w *worker) send(ctx context.Context, parsed any) (*report.Report, *fault.Error) {
	reply := w.call.Dispatcher.Run(ctx, w.request(parsed))
	done, _ := reply.Result.(*report.Report)
	if done == nil {
		done = &report.Report{}
	}
	for _, download := range done.Events.Downloads {
		_ = os.Remove(download.Path) // nobody asked for it
	}
	return done, reply.Failure
}

// start gives the worker a browser context that is like the session's, unless it has one.
func (w *worker) start(ctx context.Context, address string) (err error) {
	if w.session() != nil {
		return nil
	}
	if w.slot, err = w.call.Host.Use(w.name, true); err != nil {
		return err
	}
	open, owner := &loop.Open{URL: address}, w.login.owner
	if owner != nil {
		identity := owner.Browser.Options().Identity
		if open.Locale, open.Timezone = identity.Locale, identity.TimeZone; identity.AuthOrigin == urls.Origin(address) {
			open.Auth = identity.User + ":" + identity.Password
		}
	}
	request := w.request(open)
	if request.InFlow.Login, err = w.login.current(ctx); err != nil {
		return err
	}
	request.InFlow.StartsOnly = true
	if err := w.call.Dispatcher.Run(ctx, request).Err(); err != nil {
		return err
	}
	w.login.mu.Lock()
	w.tokens = maps.Clone(w.login.tokens)
	w.login.mu.Unlock()
	// A server that the worker has started must outlive it.
	if w.call.Slot.ShareServer(w.slot); owner == nil {
		return nil
	}
	w.session().Secrets.Inherit(owner.Secrets)
	return w.session().Browser.Requests.SetHeaders(ctx, owner.Browser.Requests.Headers())
}

// close is also for a worker whose page has hung or crashed, which then starts anew.
func (w *worker) close(ctx context.Context) {
	if w.slot == nil {
		return
	}
	if s := w.session(); s != nil {
		w.login.follow(ctx, w)
		w.call.Secrets.Inherit(s.Secrets)
	}
	w.slot.Leave()
	_ = w.slot.Close() // it holds nothing of its own
	w.slot = nil
}

// perform returns an error only where the crawl cannot go on.
func (w *worker) perform(ctx context.Context, v *visit, presses bool) error {
	if err := w.start(ctx, v.URL); err != nil {
		return err
	}
	if presses {
		return w.pressControls(ctx, v)
	}
	return w.visit(ctx, v)
}

var withoutPage = command.Reporting{NoState: true, Size: command.Size{Full: true}}

// load opens a page, and answers a dialog that it opens by itself.
func (w *worker) load(ctx context.Context, address string) (*report.Report, *fault.Error) {
	limit := loadLimit
	w.locked(func() {
		if w.compiles || w.admitted == 0 {
			limit = actions.NavigationLimit
		}
	})
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(w.call.Timeout, limit))
	defer cancel()
	opened, failure := w.send(ctx, &loop.Open{URL: address, Reporting: withoutPage})
	if failure != nil && ctx.Err() != nil && failure.Code != fault.PageUnresponsive {
		return opened, fault.New(fault.Timeout, "it did not load within %v", cmp.Or(w.call.Timeout, limit))
	}
	if failure == nil && w.hasDialog() {
		_, failure = w.send(ctx, &loop.Act{Actions: []string{"dialog:dismiss"}, Reporting: withoutPage})
	}
	return opened, failure
}

func (w *worker) hasDialog() bool { return w.session() != nil && w.session().CheckNoDialog() != nil }

// catchUp lets the timers and requests that the last step left run, and returns their errors.
func (w *worker) catchUp(ctx context.Context) (*report.Report, *fault.Error) {
	done, failure := w.send(ctx, &loop.Wait{Conditions: loop.Conditions{NoErrors: true}, Reporting: withoutPage, Common: command.Common{Timeout: int(readLimit.Milliseconds())}})
	// The errors are in the report, and a page that is never idle is not broken.
	if failure != nil && (failure.Code == fault.Timeout || failure.Code == fault.PageErrors) {
		failure = nil
	}
	return done, failure
}

// look runs work in the worker's turn, with the page as it is now.
func (w *worker) look(ctx context.Context, work func(context.Context, *state.View, *state.Tree) error) error {
	ctx, cancel := context.WithTimeout(ctx, checkLimit)
	defer cancel()
	return w.slot.StartedTurn(ctx, checkLimit, func() error {
		reading, cancel := context.WithTimeout(ctx, readLimit)
		defer cancel()
		view := w.slot.View()
		tree, err := view.Read(reading, page.Thorough)
		if err != nil {
			return err
		}
		return work(ctx, view, tree)
	})
}

func (w *worker) storage(ctx context.Context, area page.StorageArea) []page.StorageItem {
	top, err := w.session().Top(ctx)
	if err != nil {
		return nil
	}
	items, _ := top.ReadStorage(ctx, area) // a page that cannot tell has changed nothing that we could keep
	return items
}
