// Package flow runs .flow files as tests, and exports them as Playwright specs.
package flow

import "agent-browser/internal/command"

// Specs lists the package's commands.
var Specs = command.Registry{
	command.DeclareLocal[Export]("flow export", "Write a flow as a @playwright/test spec.", "flow export login.flow -o login.spec.ts"),
	command.DeclareLocal[Test]("test", "Run saved tests (flows) in parallel, each in a fresh context.", "test login.flow --base-url localhost:3000"),
}
