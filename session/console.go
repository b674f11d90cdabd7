package session

import (
	"context"
	"slices"
	"strings"

	"agent-browser/internal/base/text"
	"agent-browser/internal/browser/chromium"
	"agent-browser/session/journal"
)

const (
	releaseLoggedEvery = 2000
	mostLookups        = 100
)

func (t *Tab) onLogged(source *chromium.Target, logged chromium.Logged) {
	s := t.session
	message := &journal.Message{
		Stamp: t.stamp(), Level: logged.Level, Text: text.Clip(logged.Text, journal.LongestText), Frames: logged.Frames, Source: logged.Script, Thrown: logged.Thrown,
	}
	s.Counts.Logged(source, logged)
	sampled := s.journal.AddMessage(message)
	if message.Level == "warning" && !strings.HasPrefix(message.Text, "[HMR] ") {
		s.events.Warnings++
	}
	if t.messages++; t.messages%releaseLoggedEvery == 0 {
		source.ReleaseLogged()
	}
	needsReading := func(arg chromium.RemoteObject) bool {
		return arg.IsObject() && (sampled || s.lookups < mostLookups && strings.Contains(arg.String(), "…"))
	}
	if message.Level == "error" && !sampled || !slices.ContainsFunc(logged.Args, needsReading) {
		return
	}
	s.lookUp(func(ctx context.Context) func() {
		described := text.Clip(source.Describe(ctx, logged.Args), journal.LongestText)
		return func() { message.Text = described }
	})
}
