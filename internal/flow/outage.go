package flow

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/urls"
	"agent-browser/internal/command"
	"agent-browser/internal/host/devserver"
	"agent-browser/session"
)

const probePause = 100 * time.Millisecond

// outages holds, for each local address at which nothing listens, since when. The flows of a run share one wait for each.
type outages struct{ since sync.Map }

// await says whether something listens at an address before the wait for it is over.
func (o *outages) await(ctx context.Context, address string, patience time.Duration) bool {
	for !devserver.Answers(address) {
		since, _ := o.since.LoadOrStore(address, time.Now())
		if ctx.Err() != nil || time.Since(since.(time.Time)) >= patience {
			return false
		}
		time.Sleep(probePause)
	}
	o.since.Delete(address)
	return true
}

// awaitApp fails a line that asks for a user's first page, or seeds data, while the app is down.
func (r *run) awaitApp(ctx context.Context, u *user, at int) error {
	l := r.lines[at]
	isMocked := slices.ContainsFunc(r.lines[:at], func(earlier line) bool { return earlier.Spec.Name == "mock" })
	if u.hasPage || l.address() == "" || isMocked || r.host.Attach.Route != "" {
		return nil
	}
	address, err := urls.Resolver{Dir: l.dir, Base: r.here.Settings.BaseURL, Current: u.from.url}.Resolve(l.address())
	// Only the browser is sure to know where a name under .localhost is.
	if err != nil || !urls.IsLocal(address) || strings.Contains(urls.Origin(address), ".localhost") {
		return nil //nolint:nilerr // the line itself tells of a bad address
	}
	timeout := time.Duration(cmp.Or(command.CommonOf(l.Command).Timeout, r.here.Settings.Timeout)) * time.Millisecond
	if r.outages.await(ctx, devserver.Address(address), min(cmp.Or(timeout, session.RefusedPortPatience), session.RefusedPortPatience)) {
		return nil
	}
	r.result.Cause = "nothing listens at " + devserver.Address(address)
	return fault.New(fault.NavigationFailed, "%s", r.result.Cause).WithHint("start the app, or pass its command as --serve CMD")
}
