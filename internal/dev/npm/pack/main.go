// Command pack writes the npm packages, from the root of the repository.
//
// Usage: pack OUTPUT VERSION BINARY…, where the path of each binary ends in OS/ARCH/NAME.
package main

import (
	"log"
	"os"
	"path"

	"agent-browser/internal/dev/npm"
)

func main() {
	if len(os.Args) < 4 {
		log.Fatal("usage: pack OUTPUT VERSION BINARY…")
	}
	release := npm.Release{Version: os.Args[2], Binaries: map[string]string{}, Source: "."}
	for _, binary := range os.Args[3:] {
		folder := path.Dir(binary)
		release.Binaries[path.Base(path.Dir(folder))+"/"+path.Base(folder)] = binary
	}
	if err := release.Pack(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}
