// Package video records a session's tabs.
package video

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"agent-browser/internal/browser"
	"agent-browser/internal/browser/chromium"
)

const (
	// Glance is how long a click's marker and a step's result each stay in view, so that a person can follow.
	Glance = 350 * time.Millisecond
	// callLimit keeps a page that does not answer from holding up a step, and stopLimit allows for a long video.
	callLimit = 5 * time.Second
	stopLimit = time.Minute
)

// Clip is the video of one tab.
type Clip struct {
	Tab int
	MP4 []byte
	// Missing says why there is no MP4.
	Missing string

	// target is nil once the clip has ended.
	target *chromium.Target
}

// Camera records each tab that becomes the current one. The zero value is off.
type Camera struct {
	// mu is never held during a call to the browser. Those calls come from whoever has the session's turn.
	mu    sync.Mutex
	isOn  bool
	clips []*Clip
}

func (c *Camera) locked(work func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	work()
}

// IsOn says whether a video is being recorded.
func (c *Camera) IsOn() (isOn bool) {
	c.locked(func() { isOn = c.isOn })
	return isOn
}

// TurnOn makes Follow record.
func (c *Camera) TurnOn() { c.locked(func() { c.isOn = true }) }

// Failure says why the latest tab is not being recorded, or is "".
func (c *Camera) Failure() (reason string) {
	c.locked(func() {
		if len(c.clips) > 0 {
			reason = c.clips[len(c.clips)-1].Missing
		}
	})
	return reason
}

// Follow records a tab, unless that has begun already.
func (c *Camera) Follow(ctx context.Context, tab int, target *chromium.Target) error {
	var clip *Clip
	c.locked(func() {
		if !slices.ContainsFunc(c.clips, func(known *Clip) bool { return known.target == target }) {
			clip = &Clip{Tab: tab, target: target}
			c.clips = append(c.clips, clip)
		}
	})
	if clip == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), callLimit)
	defer cancel()
	err := target.StartRecording(ctx)
	if err != nil {
		c.locked(func() { clip.Missing = "this browser cannot record video: " + browser.FirstLine(err.Error()) })
	}
	return err
}

// Linger keeps the page in view for a moment.
func (c *Camera) Linger(ctx context.Context) {
	if !c.IsOn() {
		return
	}
	select {
	case <-time.After(Glance):
	case <-ctx.Done():
	}
}

// Leave ends the clip of a tab that is about to close, or with nil, those of all tabs.
func (c *Camera) Leave(ctx context.Context, target *chromium.Target) {
	ctx, cancel := context.WithTimeout(ctx, stopLimit)
	defer cancel()
	var running []*Clip
	c.locked(func() {
		running = slices.DeleteFunc(slices.Clone(c.clips), func(clip *Clip) bool {
			return clip.target == nil || clip.Missing != "" || target != nil && clip.target != target
		})
	})
	for _, clip := range running {
		ended := Clip{Tab: clip.Tab, Missing: fmt.Sprintf("tab %d closed itself, and the browser dropped its video", clip.Tab)}
		if !clip.target.IsDetached() {
			if mp4, err := clip.target.StopRecording(ctx); err != nil {
				ended.Missing = fmt.Sprintf("the video of tab %d was lost: %s", clip.Tab, browser.FirstLine(err.Error()))
			} else {
				ended.MP4, ended.Missing = mp4, ""
			}
		}
		c.locked(func() { *clip = ended })
	}
}

// Stop turns the camera off, and returns what it has recorded.
func (c *Camera) Stop(ctx context.Context) (clips []*Clip) {
	c.Leave(ctx, nil)
	c.locked(func() { clips, c.clips, c.isOn = c.clips, nil, false })
	return clips
}

// TakeOver carries on from the camera of a browser context that is being replaced.
func (c *Camera) TakeOver(ctx context.Context, old *Camera) {
	if old.IsOn() {
		clips := old.Stop(ctx)
		c.locked(func() { c.clips, c.isOn = clips, true })
	}
}
