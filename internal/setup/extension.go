package setup

import (
	"context"
	"fmt"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/browser/extension"
	"agent-browser/internal/command"
)

const extensionProbeLimit = 2500 * time.Millisecond

// ExtensionInstall unpacks the extension.
type ExtensionInstall struct {
	command.Output
}

// RunLocally implements command.Local.
func (*ExtensionInstall) RunLocally(context.Context, command.Surroundings) (command.Result, error) {
	if err := extension.Install(); err != nil {
		return nil, err
	}
	return &command.Message{Message: "unpacked to " + extension.Dir() + "\nAt chrome://extensions, turn on Developer mode, choose Load unpacked, and pick that folder."}, nil
}

// ExtensionStatus describes the extension.
type ExtensionStatus struct {
	command.Output
}

type extensionStatus struct {
	Dir        string `json:"dir"`
	Installed  bool   `json:"installed"`
	Connected  bool   `json:"connected"`
	Authorized bool   `json:"authorized"`
}

func (s extensionStatus) Text() string {
	say := func(holds bool, yes, no string) string { return map[bool]string{true: yes, false: no}[holds] }
	return fmt.Sprintf("Installed: %s\nConnected: %s\nAuthorized: %s", say(s.Installed, s.Dir, "no; run `agent-browser extension install`"),
		say(s.Connected, "yes", "no; Chrome must be running, with the extension loaded"), say(s.Authorized, "yes", "no; run `agent-browser extension authorize`"))
}

func examineExtension(ctx context.Context) extensionStatus {
	ctx, cancel := context.WithTimeout(ctx, extensionProbeLimit)
	defer cancel()
	status := extensionStatus{Dir: extension.Dir(), Installed: extension.IsInstalled(), Authorized: extension.IsAuthorized()}
	status.Connected = status.Installed && extension.Answers(ctx)
	return status
}

// RunLocally implements command.Local.
func (*ExtensionStatus) RunLocally(ctx context.Context, _ command.Surroundings) (command.Result, error) {
	return examineExtension(ctx), nil
}

// ExtensionAuthorize grants access.
type ExtensionAuthorize struct {
	command.Output
}

// RunLocally implements command.Local.
func (*ExtensionAuthorize) RunLocally(_ context.Context, here command.Surroundings) (command.Result, error) {
	if !extension.IsInstalled() {
		return nil, fault.New(fault.NotInstalled, "the extension is not installed").WithHint("run `agent-browser extension install`")
	}
	if err := extension.Authorize(); err != nil {
		return nil, err
	}
	if here.Settings.KeepGrant {
		return &command.Message{Message: "authorized until `agent-browser extension revoke`"}, nil
	}
	return &command.Message{Message: "authorized for the next `open --extension`, until its session ends"}, nil
}

// ExtensionRevoke ends access.
type ExtensionRevoke struct {
	command.Output
}

// IgnoresSettings implements the interface of that name.
func (*ExtensionRevoke) IgnoresSettings() {}

// RunLocally implements command.Local.
func (*ExtensionRevoke) RunLocally(context.Context, command.Surroundings) (command.Result, error) {
	if err := extension.Revoke(); err != nil {
		return nil, err
	}
	return &command.Message{Message: "revoked; the extension drops any session within a second"}, nil
}
