// Command agent-browser lets a coding agent click through the app that it is building.
package main

import (
	"os"

	"agent-browser/internal/frontend/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
