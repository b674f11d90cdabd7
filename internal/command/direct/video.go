package direct

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/home"
	"agent-browser/internal/base/text"
	"agent-browser/internal/command"
)

const keptVideos = 20

// VideoStart begins a video.
type VideoStart struct {
	command.Common
}

// Run implements the command.
func (*VideoStart) Run(ctx context.Context, c *command.Call) (*command.Message, error) {
	s := c.Session()
	if s.Camera.IsOn() {
		return nil, command.Usage("a video is already being recorded").WithHint("end it with `agent-browser video stop`")
	}
	if _, err := s.Top(ctx); err != nil {
		return nil, err
	}
	s.Camera.TurnOn()
	if s.Film(ctx); s.Camera.Failure() != "" {
		defer s.Camera.Stop(ctx)
		return nil, fault.New(fault.Unsupported, "%s", s.Camera.Failure()).WithHint("use the Chromium that `agent-browser setup` installs, or `trace start`")
	}
	return command.Say("recording"), nil
}

// VideoStop ends it, and writes a file for each tab.
type VideoStop struct {
	Output string `short:"o" placeholder:"FILE" json:"output,omitempty" help:"An .mp4 file. Default: a dated file in .agent-browser/videos."`
	command.Common
}

// Check finds bad usage.
func (v *VideoStop) Check() error {
	if v.Output != "" && !strings.EqualFold(filepath.Ext(v.Output), ".mp4") {
		return command.Usage("%s is not a video file name", text.Quote(v.Output)).WithHint("end it in .mp4; the recording goes on")
	}
	return nil
}

// Videos is the result of video stop.
type Videos struct {
	Files []string `json:"files"`
	// Missing says why a tab has no file.
	Missing []string `json:"missing,omitempty"`
}

// Text has a line for each tab.
func (v *Videos) Text() string { return strings.Join(slices.Concat(v.Files, v.Missing), "\n") }

// Run implements the command.
func (v *VideoStop) Run(ctx context.Context, c *command.Call) (result *Videos, err error) {
	camera := &c.Session().Camera
	if !camera.IsOn() {
		return nil, fault.New(fault.NotFound, "no video is being recorded").WithHint("begin one with `agent-browser video start`")
	}
	camera.Linger(ctx)
	result = &Videos{Files: []string{}}
	for _, clip := range camera.Stop(ctx) {
		if clip.Missing != "" {
			result.Missing = append(result.Missing, clip.Missing)
			continue
		}
		path := v.Output
		if extension := filepath.Ext(path); path != "" && len(result.Files) > 0 {
			path = fmt.Sprint(strings.TrimSuffix(path, extension), "-", len(result.Files)+1, extension)
		}
		path, failure := keep(c, clip.MP4, path, "videos", ".mp4", keptVideos)
		if err = cmp.Or(err, failure); path != "" {
			result.Files = append(result.Files, path)
		}
	}
	if err == nil && len(result.Files) == 0 {
		return nil, fault.New(fault.BrowserFailed, "%s", cmp.Or(strings.Join(result.Missing, "; "), "nothing was recorded")).WithHint("record it again")
	}
	return result, err
}

// keep writes what cannot be had again. With no file named, or if that one cannot be written, it goes in a private folder.
func keep(c *command.Call, data []byte, named, folder, extension string, kept int) (path string, err error) {
	var refused error
	if named != "" {
		path = home.Resolve(c.Dir, named)
		if refused = files.Write(path, data); refused == nil {
			return path, nil
		}
	}
	dir, err := c.Host.Project.PrivateDir(folder)
	if err != nil {
		return "", cmp.Or(refused, err)
	}
	path, err = files.WriteDated(dir, extension, data, kept)
	return path, cmp.Or(refused, err)
}
