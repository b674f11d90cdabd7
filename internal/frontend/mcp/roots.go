package mcp

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const rootsLimit = 2 * time.Second

// workingDir is the folder that the server started in if that is inside one of the client's roots, or else the first root.
// Some clients start a server in the user's home folder.
//
//nolint:staticcheck // roots are deprecated, but the clients that need them have nothing else
func workingDir(ctx context.Context, request *sdk.CallToolRequest, started string) string {
	if client := request.ClientCapabilities(); client == nil || client.RootsV2 == nil {
		return started
	}
	ctx, cancel := context.WithTimeout(ctx, rootsLimit)
	defer cancel()
	listed, err := request.Session.ListRoots(ctx, nil)
	if err != nil {
		return started
	}
	var folders []string
	for _, root := range listed.Roots {
		folder := pathOf(root.URI)
		if inside, err := filepath.Rel(folder, started); err == nil && filepath.IsLocal(inside) {
			return started
		}
		if info, err := os.Stat(folder); err == nil && info.IsDir() {
			folders = append(folders, folder)
		}
	}
	return append(folders, started)[0]
}

// pathOf is empty for a URL that names no file.
func pathOf(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" {
		return ""
	}
	if onDrive := strings.TrimPrefix(parsed.Path, "/"); filepath.VolumeName(onDrive) != "" {
		return filepath.FromSlash(onDrive)
	}
	return parsed.Path
}
