package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func overHTTP(b *bench) door {
	server := b.ours.command("server", "--port", "0")
	server.Env = append(server.Env, "AGENT_BROWSER_TOKEN=")
	output, err := server.StdoutPipe()
	check(err)
	check(server.Start())
	b.stops = append(b.stops, func() { _, _ = server.Process.Kill(), server.Wait() })
	var address, token string
	_, err = fmt.Fscanf(output, "Listening on %s\nToken: %s\n", &address, &token)
	check(err)
	return remote("server", func(action string) string {
		request, err := http.NewRequest(http.MethodPost, address+"/sessions/default/act", strings.NewReader(fmt.Sprintf(`{"actions":[%q]}`, action)))
		check(err)
		request.Header = http.Header{"Authorization": {"Bearer " + token}, "Accept": {"text/plain"}}
		response, err := http.DefaultClient.Do(request)
		check(err)
		defer func() { _ = response.Body.Close() }()
		report, err := io.ReadAll(response.Body)
		check(err)
		return string(report)
	})
}

func overMCP(b *bench) door {
	ctx := context.Background()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "bench"}, nil).Connect(ctx, &sdk.CommandTransport{Command: b.ours.command("mcp")}, nil)
	check(err)
	b.stops = append(b.stops, func() { _ = session.Close() })
	return remote("mcp", func(action string) string {
		result, err := session.CallTool(ctx, &sdk.CallToolParams{Name: "act", Arguments: map[string]any{"actions": []string{action}}})
		check(err)
		return result.Content[0].(*sdk.TextContent).Text
	})
}

// remote makes a door of a call to a server that is already running.
func remote(name string, call func(action string) (report string)) door {
	return func(shows, action string) time.Duration {
		started := time.Now()
		report := call(action)
		took := time.Since(started)
		insist(name+" "+action, nil, report, shows)
		return took
	}
}
