package profiles

import (
	"bufio"
	"context"
	"strings"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/lazy"
	"agent-browser/internal/base/text"
	"agent-browser/internal/command"
	"agent-browser/internal/command/loop"
	"agent-browser/internal/command/sessions"
	"agent-browser/internal/command/tabs"
)

const (
	captureLimit = 15 * time.Minute
	capturePause = 300 * time.Millisecond
)

var query = lazy.Regexp(`\?[^#]*`)

// Capture opens a window for a person to log in.
type Capture struct {
	Named
	URL      string `required:"" placeholder:"URL" help:"The login page."`
	UntilURL string `placeholder:"TEXT" help:"Save as soon as the URL contains this, outside its query."`
	Replacing
	command.Common
}

// RunLocally implements command.Local.
func (p *Capture) RunLocally(ctx context.Context, here command.Surroundings) (command.Result, error) {
	name := text.Head("capture-"+p.Name, 100)
	defer here.Send(context.WithoutCancel(ctx), name, &sessions.Close{})
	if reply := here.Send(ctx, name, &loop.Open{URL: p.URL, Headed: true}); reply.Failure != nil {
		return nil, reply.Failure
	}
	here.Terminal.Tell("Log in in the window, then close it or press Enter here.")
	entered := make(chan struct{})
	go func() {
		// An agent's shell has no input, and that is no Enter.
		if _, err := bufio.NewReader(here.Terminal.In).ReadString('\n'); err == nil {
			close(entered)
		}
	}()
	limit := time.After(captureLimit)
	if p.Timeout > 0 {
		limit = time.After(time.Duration(p.Timeout) * time.Millisecond)
	}
	for done := false; !done; {
		select {
		case <-entered:
			done = true
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-limit:
			return nil, fault.New(fault.Timeout, "nobody finished logging in, so nothing was saved").WithHint("run it again, and close the window when done")
		case <-time.After(capturePause):
			open, err := command.ResultOf[tabs.Listing](here.Send(ctx, name, &tabs.List{Size: command.Size{Reveal: true}}))
			if err != nil {
				return nil, err
			}
			done = len(open.Tabs) == 0 || p.hasArrived(open.Tabs[0].URL)
		}
	}
	result, err := command.ResultOf[saved](here.Send(ctx, name, &Save{Named: p.Named, Replacing: p.Replacing}))
	if err != nil {
		return nil, err
	}
	return &result, nil
}

// hasArrived passes over the query unless the text is about one, since a login page often has the next page's path there.
func (p *Capture) hasArrived(address string) bool {
	if !strings.ContainsAny(p.UntilURL, "?=") {
		address = query().ReplaceAllString(address, "")
	}
	return p.UntilURL != "" && strings.Contains(address, p.UntilURL)
}
