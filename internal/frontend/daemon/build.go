package daemon

import (
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"runtime/debug"
	"sync"
)

// version is set by the linker for a release.
var version string

// Version is this build's version.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" && info.Main.Version != "(devel)" && info.Main.Version != "" {
		return info.Main.Version
	} else if version == "" {
		return "dev"
	}
	return version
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
