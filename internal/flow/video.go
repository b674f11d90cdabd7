package flow

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/home"
	"agent-browser/internal/command/direct"
	"agent-browser/internal/flow/results"
	"agent-browser/internal/host"
)

// A run's videos are kept for this long. Counting runs instead would take those of a shard that is still under way.
const videosKeptFor = 24 * time.Hour

func newVideoFolder(project home.Project) (string, error) {
	parent, err := project.PrivateDir("test-videos")
	if err != nil {
		return "", err
	}
	entries, _ := os.ReadDir(parent) // old videos can wait for the next run
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && entry.IsDir() && time.Since(info.ModTime()) > videosKeptFor {
			_ = os.RemoveAll(filepath.Join(parent, entry.Name()))
		}
	}
	dir, err := os.MkdirTemp(parent, time.Now().UTC().Format("20060102-150405-"))
	if err != nil {
		return "", fault.File(err, "make a folder for videos")
	}
	return dir, nil
}

func (r *run) startVideo(ctx context.Context, u *user) {
	if !r.Evidence.Video {
		return
	}
	reply := r.send(ctx, u, &direct.VideoStart{})
	if u.isFilmed = reply.Failure == nil; !u.isFilmed {
		r.result.NoVideo = reply.Failure.Message
	}
}

func (r *run) stopVideo(ctx context.Context, u *user) {
	if !u.isFilmed {
		return
	}
	dir, err := r.videoFolder()
	if err != nil {
		r.result.NoVideo = err.Error()
		return
	}
	stem, caption := strings.TrimSuffix(filepath.Base(r.name), filepath.Ext(r.name)), ""
	if u.name != host.DefaultSession {
		stem, caption = stem+"-"+u.name, "Session "+u.name
	}
	reply := r.send(ctx, u, &direct.VideoStop{Output: filepath.Join(dir, fmt.Sprint(r.videos.Add(1), "-", stem, ".mp4"))})
	if written, ok := reply.Result.(*direct.Videos); ok {
		for _, file := range written.Files {
			r.result.Videos = append(r.result.Videos, results.Video{Caption: caption, File: file})
		}
		if len(written.Missing) > 0 {
			r.result.NoVideo = strings.Join(written.Missing, "; ")
		}
	} else if reply.Failure != nil {
		r.result.NoVideo = reply.Failure.Message
	}
}
