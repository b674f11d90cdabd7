package daemon

import (
	"runtime/debug"
	"testing"
)

func TestVersionNamesTheTagOrTheCommit(t *testing.T) {
	const commit, unfilled = "0123456789abcdef0123456789abcdef01234567", "$Format"
	for _, c := range []struct{ module, revision, modified, archived, want string }{
		{"v1.2.0", commit, "false", unfilled, "v1.2.0"},
		{"v0.0.0-20260102030405-0123456789ab+dirty", commit, "true", unfilled, "0123456789ab-dirty"},
		{"(devel)", commit, "false", unfilled, "0123456789ab"},
		{"(devel)", "", "", commit, "0123456789ab"},
		{"(devel)", "", "", unfilled, "dev"},
	} {
		info := &debug.BuildInfo{Main: debug.Module{Version: c.module}, Settings: []debug.BuildSetting{{Key: "vcs.revision", Value: c.revision}, {Key: "vcs.modified", Value: c.modified}}}
		if got := versionOf(info, c.archived); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
