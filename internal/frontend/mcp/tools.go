package mcp

import (
	"encoding/json"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"agent-browser/actions"
	"agent-browser/internal/base/fault"
	"agent-browser/internal/command"
	"agent-browser/internal/frontend/argv"
	"agent-browser/internal/frontend/daemon"
	"agent-browser/internal/frontend/script"
)

// tool is one MCP tool. Schemas sit in an agent's context for good, so only the loop has tools of
// its own, with its common arguments. The rest is reached through a command line.
type tool struct {
	*sdk.Tool
	// parse returns the command, or a help text.
	parse func(args map[string]json.RawMessage) (command.Spec, any, error)
}

func schemaOf(properties command.Schema, required ...string) command.Schema {
	properties["session"] = command.Schema{"type": "string"}
	return command.Schema{"type": "object", "properties": properties, "required": append([]string{}, required...)}
}

// annotations say that a tool works on the user's own app, in a browser that is ours.
// A client takes a tool without them to be destructive, and one that has nobody to ask then cancels every call.
func annotations(readOnly bool) *sdk.ToolAnnotations {
	if readOnly {
		return &sdk.ToolAnnotations{ReadOnlyHint: true}
	}
	return &sdk.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)}
}

// toolFor lists some of a command's arguments. The others are still taken.
func toolFor(spec command.Spec, more string, keys ...string) tool {
	properties := command.Schema{}
	var required []string
	for _, field := range spec.Fields() {
		if field.Required {
			required = append(required, field.Key)
		}
		if field.Key != "" && (field.Positional || slices.Contains(keys, field.Key)) {
			properties[field.Key] = command.FieldSchema(field)
		}
	}
	return tool{
		&sdk.Tool{Name: spec.Name, Description: strings.TrimSpace(spec.Help + " " + more), InputSchema: schemaOf(properties, required...), Annotations: annotations(spec.Flow == command.Reads)},
		func(args map[string]json.RawMessage) (command.Spec, any, error) {
			// A model may give JSON text as an object.
			if params := args["params"]; len(params) > 0 && params[0] != '"' {
				args["params"], _ = json.Marshal(string(params))
			}
			encoded, _ := json.Marshal(args) // they came from JSON
			parsed, err := spec.Decode(encoded)
			return spec, parsed, err
		},
	}
}

func tools() []tool {
	spec := func(name string) command.Spec {
		found, _ := daemon.Served.Lookup(name)
		return found
	}
	var usages []string
	for _, action := range actions.Definitions() {
		usages = append(usages, action.Usage)
	}
	saved := script.Specs[0]
	saved.Help = "Run a script saved in .agent-browser/scripts, by name."
	own := []tool{
		toolFor(spec("open"), "Returns the page with refs, and any errors.", "headed", "width", "height", "device", "profile", "serve", "chrome", "timeout"),
		toolFor(spec("act"), "Actions: "+strings.Join(usages, " ")+". "+strings.ReplaceAll(argv.TargetHelp, "\n", " "), "diff", "noState", "timeout"),
		toolFor(spec("wait"), "", "text", "notText", "selector", "notSelector", "url", "value", "count", "request", "js", "noErrors", "diff", "timeout"),
		toolFor(spec("state"), "", "scope", "text", "interactive", "diff", "full"),
		toolFor(spec("find"), "", "role"),
		toolFor(spec("inspect"), "", "text", "html", "attr", "css", "all"),
		toolFor(spec("screenshot"), "", "fullPage", "target", "annotate"),
		toolFor(spec("network"), "", "url", "status"),
		toolFor(spec("eval"), ""),
		toolFor(saved, "", "params", "list"),
		toolFor(spec("close"), "", "all"),
	}
	var others []string
	for _, other := range daemon.Served {
		if !slices.ContainsFunc(own, func(t tool) bool { return t.Name == other.Name }) {
			others = append(others, other.Usage())
		}
	}
	return append(own, tool{&sdk.Tool{
		Name:        "command",
		Description: `Run any command by its arguments, as in ["mock","POST /api/x","--status","500"]. Add "--help" for its flags. Also: ` + strings.Join(others, ", ") + ".",
		InputSchema: schemaOf(command.Schema{"args": command.Schema{"type": "array", "items": command.Schema{"type": "string"}}}, "args"),
		Annotations: annotations(false),
	}, parseCommandLine})
}

func parseCommandLine(args map[string]json.RawMessage) (command.Spec, any, error) {
	var words []string
	if json.Unmarshal(args["args"], &words) != nil {
		return command.Spec{}, nil, fault.New(fault.Usage, "args must be a list of strings").WithHint(`as in ["tab", "list"]`)
	}
	invocation, err := argv.Parse(daemon.Served, words)
	if invocation.Help != "" {
		return invocation.Spec, invocation.Help, nil
	}
	return invocation.Spec, invocation.Command, err
}
