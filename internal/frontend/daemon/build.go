package daemon

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"runtime/debug"
	"strings"
	"sync"

	"agent-browser/internal/base/text"
)

// version is set by the linker in a build by make.
var version string

// Git fills this in when it makes an archive of the source.
const archivedCommit = "$Format:%H$"

// Version is this build's tag, or else its commit.
func Version() string {
	info, _ := debug.ReadBuildInfo()
	return cmp.Or(version, versionOf(info, archivedCommit))
}

func versionOf(info *debug.BuildInfo, archived string) string {
	recorded := map[string]string{}
	for _, setting := range info.Settings {
		recorded[setting.Key] = setting.Value
	}
	commit := text.Head(cmp.Or(recorded["vcs.revision"], archived), 12)
	// Go makes up a version from the commit where there is no tag.
	if tag := info.Main.Version; strings.HasPrefix(tag, "v") && !strings.Contains(tag, commit) {
		return tag
	}
	switch {
	case strings.HasPrefix(commit, "$"):
		return "dev"
	case recorded["vcs.modified"] == "true":
		return commit + "-dirty"
	}
	return commit
}

// buildID tells any two builds apart, versioned or not: Go puts a hash of the content at the start of the file.
var buildID = sync.OnceValue(func() string {
	self, _ := os.Executable()
	file, err := os.Open(self)
	if err != nil {
		return Version()
	}
	defer func() { _ = file.Close() }()
	sum := crc32.NewIEEE()
	_, _ = io.CopyN(sum, file, 16<<10)
	return fmt.Sprintf("%s %08x", Version(), sum.Sum32())
})
