package command

import (
	"bufio"
	"context"
	"encoding/json"
	"strings"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
)

const (
	captureLimit = 15 * time.Minute
	capturePause = 300 * time.Millisecond
)

// ProfileCapture opens a window for a person to log in.
type ProfileCapture struct {
	Named
	URL      string `required:"" placeholder:"URL" help:"The login page."`
	UntilURL string `placeholder:"TEXT" help:"Save as soon as the URL contains this."`
	Common
}

// RunLocally implements Local.
func (p *ProfileCapture) RunLocally(ctx context.Context, here Surroundings) (Result, error) {
	name := text.Head("capture-"+p.Name, 100)
	defer here.Send(context.WithoutCancel(ctx), name, "close", &Close{})
	if reply := here.Send(ctx, name, "open", &Open{URL: p.URL, Headed: true}); reply.Failure != nil {
		return nil, reply.Failure
	}
	here.Terminal.Warn("Log in in the window, then close it or press Enter here.")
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
			var open tabList
			reply := here.Send(ctx, name, "tab list", &TabList{})
			if reply.Failure != nil {
				return nil, reply.Failure
			}
			_ = json.Unmarshal(reply.JSON, &open) // the reply is our own
			done = len(open.Tabs) == 0 || p.UntilURL != "" && strings.Contains(open.Tabs[0].URL, p.UntilURL)
		}
	}
	var saved savedProfile
	reply := here.Send(ctx, name, "profile save", &ProfileSave{Named: p.Named})
	if reply.Failure != nil {
		return nil, reply.Failure
	}
	err := json.Unmarshal(reply.JSON, &saved)
	return saved, err
}
