package flow

import (
	"bytes"
	"context"

	"agent-browser/internal/base/files"
	"agent-browser/internal/command"
	"agent-browser/internal/command/observe"
	"agent-browser/internal/flow/results"
)

const (
	pictureQuality = 70
	keptFailures   = 100
	largestPicture = 64 << 20
)

// picture is nil where none can be taken, as under a dialog.
func (r *run) picture(ctx context.Context, u *user) []byte {
	if taken, ok := r.send(ctx, u, &observe.Screenshot{Common: command.Common{Timeout: 3000}}).Result.(*observe.Picture); ok {
		return taken.Data
	}
	return nil
}

// pictures are those of a comparison, or else the page after a line, unless the line left it looking the same.
func (r *run) pictures(ctx context.Context, u *user, compared *observe.Picture) (all []results.Picture) {
	for _, file := range [][2]string{{"Baseline", compared.Baseline}, {"Actual", compared.Actual}, {"Difference", compared.Diff}} {
		if data, err := files.Read(file[1], largestPicture); err == nil {
			all = append(all, results.Picture{Caption: file[0], Data: data})
		}
	}
	if len(all) > 0 {
		return all
	}
	picture, previous := r.picture(ctx, u), u.lastPicture
	if u.lastPicture = picture; picture == nil || bytes.Equal(picture, previous) {
		return nil
	}
	return []results.Picture{{Data: picture}}
}

func (r *run) keepFailurePicture(ctx context.Context, u *user) {
	if r.result.LastPicture = r.picture(ctx, u); r.result.LastPicture == nil {
		return
	}
	if dir, err := r.here.Project.PrivateDir("failures"); err == nil {
		r.result.Screenshot, _ = files.WriteDated(dir, ".jpg", r.result.LastPicture, keptFailures) // the failure is told without it
	}
	if last := &r.result.Steps[len(r.result.Steps)-1]; r.Evidence.StepPictures && last.Pictures == nil {
		last.Pictures = []results.Picture{{Data: r.result.LastPicture}}
	}
}
