package setup

// agent is a coding agent: where it reads skills, and how it learns of an MCP server.
type agent struct {
	name string
	// skills lies in the project or in the user's home.
	skills   string
	register string
}

const sharedSkills = ".agents/skills"

const serverEntry = `{"mcpServers":{"agent-browser":{"command":"agent-browser","args":["mcp"]}}}`

var agents = []agent{
	{"claude", ".claude/skills", "claude mcp add agent-browser -- agent-browser mcp"},
	{"codex", sharedSkills, "codex mcp add agent-browser -- agent-browser mcp"},
	{"opencode", sharedSkills, `in opencode.json, under mcp (V1) or mcp.servers (V2): "agent-browser":{"type":"local","command":["agent-browser","mcp"]}`},
	{"cursor", sharedSkills, "in .cursor/mcp.json: " + serverEntry},
	{"gemini", sharedSkills, "gemini mcp add agent-browser agent-browser mcp"},
	{"copilot", sharedSkills, `in ~/.copilot/mcp-config.json: {"mcpServers":{"agent-browser":{"type":"local","command":"agent-browser","args":["mcp"],"tools":["*"]}}}`},
	{"pi", sharedSkills, "pi mcp add agent-browser -- agent-browser mcp"},
	{"dsh", sharedSkills, `in the profile's cordis.patch.yml: {id: agent-browser, name: '@deepseek-ai/dsh-mcp-client', config: {serverName: agent-browser, transport: stdio, command: agent-browser, args: [mcp]}}`},
}
