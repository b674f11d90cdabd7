package flow

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/styled"
	"agent-browser/internal/flow/results"
	"agent-browser/internal/host"
	"agent-browser/internal/profile"
)

// sharedLogin is the one run of a file that flows use with --once. It is kept in memory only.
type sharedLogin struct {
	once   sync.Once
	result *results.Result
	// endings are by user.
	endings map[string]ending
	secrets []string
}

// ending is where a user was when a flow ended.
type ending struct {
	login *profile.Login
	url   string
}

type logins struct {
	mu       sync.Mutex
	bySource map[*source]*sharedLogin
}

// login runs a file the first time that it is asked for. Those who ask meanwhile wait.
func (r *runner) login(ctx context.Context, s *source) *sharedLogin {
	r.logins.mu.Lock()
	if r.logins.bySource == nil {
		r.logins.bySource = map[*source]*sharedLogin{}
	}
	if r.logins.bySource[s] == nil {
		r.logins.bySource[s] = &sharedLogin{}
	}
	shared := r.logins.bySource[s]
	r.logins.mu.Unlock()
	shared.once.Do(func() {
		run := r.newRun(s, fmt.Sprintf("login%p", shared))
		run.endings = map[string]ending{}
		shared.result, shared.endings, shared.secrets = run.perform(ctx), run.endings, run.secrets
		if !shared.result.OK {
			shared.result.Cause = cmp.Or(shared.result.Cause, s.name+" failed")
		}
	})
	return shared
}

// useOnce has users start from the logins that a file ended with.
func (r *run) useOnce(ctx context.Context, l line, current *results.Step) *fault.Error {
	shared := r.login(ctx, l.login)
	if failed := shared.result; !failed.OK {
		inner := failed.Steps[len(failed.Steps)-1]
		inner.Place = slices.Concat(l.place, inner.Place)
		*current, r.result.Screenshot, r.result.LastPicture, r.result.Cause = inner, failed.Screenshot, failed.LastPicture, failed.Cause
		r.result.Videos = append(r.result.Videos, failed.Videos...)
		for _, doubt := range failed.Doubts {
			r.doubts = append(r.doubts, results.Doubt{Place: slices.Concat(l.place, doubt.Place), Text: doubt.Text})
		}
		return failed.Error
	}
	r.secrets = append(r.secrets, shared.secrets...)
	for name, end := range shared.endings {
		if name == host.DefaultSession {
			name = l.user
		}
		if failure := r.closeUser(ctx, name, current); failure != nil {
			return failure
		}
		r.user(name).from = end
	}
	current.Output = styled.All(styled.Good, "starts from the login that "+l.login.name+" ended with")
	return nil
}

// keepEnding notes where a user of a shared login has got to.
func (r *run) keepEnding(ctx context.Context, name string, u *user) error {
	if !u.started {
		r.endings[name] = u.from
		return nil
	}
	slot, err := r.host.Find(u.session)
	if err != nil {
		return err
	}
	login, err := slot.Login(ctx)
	r.endings[name] = ending{login, slot.View().Session.LastURL()}
	return err
}

// SignedIn is where a shared login ended, and the secrets that it used.
type SignedIn struct {
	Login   *profile.Login
	URL     string
	Secrets []string
}

// SharesLogin says whether a flow uses another with --once.
func (s *Suite) SharesLogin() bool { return s.sharesLogin }

// handOverLogin leaves the stage the first, by its file's name, of the shared logins that worked.
func (r *runner) handOverLogin(stage *Stage) {
	for _, s := range slices.SortedFunc(maps.Keys(r.logins.bySource), func(a, b *source) int { return strings.Compare(b.name, a.name) }) {
		shared := r.logins.bySource[s]
		if end := shared.endings[host.DefaultSession]; shared.result.OK && end.login != nil {
			stage.SignedIn = &SignedIn{end.login, end.url, shared.secrets}
		}
	}
}
