package setup

import (
	"fmt"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
)

// finding is one line of what setup or doctor found.
type finding struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
	Fix    string `json:"mend,omitempty"`
}

type findings struct {
	Checks []finding `json:"checks"`
	// Register says how to add the MCP server to each agent.
	Register []string `json:"mcp,omitempty"`
}

func (f *findings) pass(name, detail string) {
	f.Checks = append(f.Checks, finding{name, true, detail, ""})
}

func (f findings) Text() string {
	var lines []string
	for _, check := range f.Checks {
		status := "ok"
		if !check.OK {
			status = "failed"
		}
		lines = append(lines, text.OneLine(fmt.Sprintf("%s %s: %s", status, check.Name, check.Detail)))
		if check.Fix != "" {
			lines = append(lines, "  "+check.Fix)
		}
	}
	return strings.Join(append(lines, f.Register...), "\n")
}

// judge records a check, and says whether it passed.
func (f *findings) judge(name, detail string, err error) bool {
	if failure := fault.From(err); failure != nil {
		f.Checks = append(f.Checks, finding{name, false, strings.Join(append([]string{failure.Message}, failure.Details...), "; "), failure.Hint})
		return false
	}
	f.pass(name, detail)
	return true
}

func unless(holds bool, message, fix string) error {
	if holds {
		return nil
	}
	return fault.New(fault.NotInstalled, "%s", message).WithHint("%s", fix)
}
