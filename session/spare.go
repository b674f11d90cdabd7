package session

import (
	"context"
	"time"
)

// The first commands of a session should not share the machine with this.
const spareDelay = 300 * time.Millisecond

// takeSpare returns a blank session that was made ahead of time with these options, or nil.
func (p *Pool) takeSpare(options Options) *Session {
	p.sparing.Lock()
	defer p.sparing.Unlock()
	spare := p.spare
	if spare == nil || spare.Options() != options || !spare.isUsable() {
		return nil
	}
	p.spare = nil
	return spare
}

// prepareSpare makes the next session of a shared headless browser instant.
func (p *Pool) prepareSpare(beside *Session) {
	options := beside.Options()
	if !p.KeepsSpare || options != (Options{Root: options.Root, Launch: options.Launch, Width: options.Width, Height: options.Height}) || options.Launch.Headed {
		return
	}
	time.AfterFunc(spareDelay, func() {
		p.sparing.Lock()
		defer p.sparing.Unlock()
		if p.spare != nil && p.spare.isUsable() || !p.isRunning(options.Launch) {
			return
		}
		ctx, cancel := context.WithTimeout(context.Background(), closeLimit)
		defer cancel()
		if p.spare != nil {
			_ = p.spare.Close()
		}
		p.spare, _ = p.open(ctx, options, nil) // without one, the next session is only slower
	})
}

func (p *Pool) isRunning(launch Launch) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.driver != nil && p.browsers[launch] != nil && p.browsers[launch].ended.Err() == nil
}

func (p *Pool) dropSpare() {
	p.sparing.Lock()
	defer p.sparing.Unlock()
	if p.spare != nil {
		_ = p.spare.Close()
		p.spare = nil
	}
}

func (s *Session) isUsable() bool {
	_, err := s.Current()
	return err == nil
}
