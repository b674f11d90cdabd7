// Package mcp serves the commands over the Model Context Protocol, in the sessions that the command line uses.
package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/picture"
	"agent-browser/internal/base/terminal"
	"agent-browser/internal/base/text"
	"agent-browser/internal/command"
	"agent-browser/internal/command/observe"
	"agent-browser/internal/frontend/argv"
	"agent-browser/internal/frontend/daemon"
	"agent-browser/internal/frontend/script"
)

// More pictures than this would fill a client's limit on a result.
const mostImages = 4

const instructions = "Verify the local app that you are building: open it, then act on the refs in the report. " +
	"Each report waits for what the step set off, and shows what changed and any error. " +
	`Finish a change with the command ["verify"].`

// Specs lists the package's commands.
var Specs = command.Registry{
	command.DeclareLocal[Server]("mcp", "Serve these commands over MCP on stdio.", "mcp"),
}

// Server serves until its input ends.
type Server struct{}

// IgnoresSettings lets each call tell of mistakes in the settings, where a client would show them.
func (*Server) IgnoresSettings() {}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

// RunLocally implements command.Local.
func (*Server) RunLocally(ctx context.Context, here command.Surroundings) (command.Result, error) {
	server := sdk.NewServer(&sdk.Implementation{Name: argv.Program, Version: daemon.Version()}, &sdk.ServerOptions{Instructions: instructions})
	for _, offered := range tools() {
		server.AddTool(offered.Tool, func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			here := here
			here.Dir = workingDir(ctx, request, here.Dir)
			return call(ctx, here, offered, request.Params.Arguments), nil
		})
	}
	err := server.Run(ctx, &sdk.IOTransport{Reader: io.NopCloser(here.Terminal.In), Writer: unclosed{here.Terminal.Out}})
	if err != nil && ctx.Err() == nil && !errors.Is(err, io.EOF) {
		return nil, fault.New(fault.DaemonFailed, "the MCP connection failed: %v", err).WithHint("this command is for an MCP client to start")
	}
	return nil, nil
}

func call(ctx context.Context, here command.Surroundings, called tool, encoded json.RawMessage) *sdk.CallToolResult {
	var session string
	args := map[string]json.RawMessage{}
	_ = json.Unmarshal(encoded, &args) // what is missing is named below
	if raw := args["session"]; raw != nil && json.Unmarshal(raw, &session) != nil {
		return failed(fault.New(fault.Usage, "session must be text").WithHint("leave it out for the default session"))
	}
	delete(args, "session")
	spec, parsed, err := called.parse(args)
	if help, isHelp := parsed.(string); isHelp {
		return answer(command.Reply{Text: help})
	}
	// The server outlives edits to the settings.
	if _, tolerant := parsed.(command.IgnoresSettings); err == nil {
		if here, err = here.In(here.Dir); tolerant {
			err = nil
		}
	}
	if err != nil {
		return failed(err)
	}
	if session != "" {
		command.CommonOf(parsed).Session = session
	}
	switch typed := parsed.(type) {
	case *script.Script:
		var output bytes.Buffer
		here.Terminal, typed.OnlySaved = terminal.Into(&output), true
		result, err := typed.RunLocally(ctx, here)
		reply := command.NewReply("", result, err, false)
		reply.Text = text.Lines(output.String()) + reply.Text
		return answer(here.Bound(reply, typed))
	case *observe.Screenshot:
		if !typed.Save && typed.Output+typed.Baseline == "" {
			return images(here.Send(ctx, "", parsed))
		}
	}
	return answer(here.Run(ctx, spec, parsed, "", command.CommonOf(parsed).JSON))
}

func failed(err error) *sdk.CallToolResult { return answer(command.NewReply("", nil, err, false)) }

func answer(reply command.Reply) *sdk.CallToolResult {
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: reply.Whole()}}, IsError: reply.Failure != nil}
}

func images(reply command.Reply) *sdk.CallToolResult {
	taken, err := command.ResultOf[observe.Picture](reply)
	if err != nil {
		return failed(err)
	}
	tiles, note, err := picture.Fit(taken.Data, 0, mostImages)
	if err != nil {
		return failed(err)
	}
	result := &sdk.CallToolResult{}
	for _, tile := range tiles {
		result.Content = append(result.Content, &sdk.ImageContent{Data: tile, MIMEType: http.DetectContentType(tile)})
	}
	if note = strings.TrimSpace(note + "\n" + taken.Gaps()); note != "" {
		result.Content = append(result.Content, &sdk.TextContent{Text: note})
	}
	return result
}
