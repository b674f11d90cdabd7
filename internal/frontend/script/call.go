package script

import (
	"context"
	"encoding/json"
	"io"

	"agent-browser/internal/base/terminal"
	"agent-browser/internal/command"
	"agent-browser/internal/frontend/daemon"
)

// CallArgument makes the program answer one call of the npm package's browser.
const CallArgument = "__call"

// AnswerCall reads a message and writes its answer. The end of the input cancels the command, since the caller has then gone.
func AnswerCall(in io.Reader, out io.Writer) error {
	var m message
	if err := json.NewDecoder(in).Decode(&m); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		defer cancel()
		_, _ = io.Copy(io.Discard, in) // an error ends it too
	}()
	caller, project, err := command.NewCaller()
	reply := command.NewReply("", nil, err, true)
	if err == nil {
		here := daemon.Surroundings(caller, project, terminal.Into(io.Discard))
		reply = (&process{here: here}).runCommand(ctx, m)
	}
	return json.NewEncoder(out).Encode(answerWith(m, reply))
}
