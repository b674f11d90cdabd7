package command

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/styled"
	"agent-browser/internal/base/text"
	"agent-browser/internal/report"
	"agent-browser/internal/secret"
)

// Reply is a command's answer, masked and ready to print.
type Reply struct {
	// Text is the result. It is empty for a failure that came without one.
	Text string `json:"text,omitempty"`
	// Tones has a styled.Tone for each line of Text.
	Tones   string          `json:"tones,omitempty"`
	JSON    json.RawMessage `json:"json,omitempty"`
	Failure *fault.Error    `json:"failure,omitempty"`
	// FailureShown means that Text already tells of the failure.
	FailureShown bool `json:"failureShown,omitempty"`
	// Warning goes to standard error.
	Warning string `json:"warning,omitempty"`

	// Result and MaskArgument reach only a caller in the dispatcher's own process.
	Result Result `json:"-"`
	// MaskArgument masks one of the command's arguments as it was typed.
	MaskArgument func(string) string `json:"-"`
}

// Envelope is what every JSON answer starts with. The fields of the result follow.
type Envelope struct {
	OK      bool         `json:"ok"`
	Session string       `json:"session,omitempty"`
	Error   *fault.Error `json:"error,omitempty"`
}

// NewReply renders what did not come from the dispatcher: a Local command's result, a failure, or both.
func NewReply(session string, result Result, err error, asJSON bool) Reply {
	return assemble(session, result, secret.Apply(secret.Policy{Secrets: &secret.Finder{}}, fault.From(err)), asJSON)
}

func render(session string, policy secret.Policy, result Result, err error, asJSON bool) Reply {
	return assemble(session, secret.Apply(policy, result), secret.Apply(policy, fault.From(err)), asJSON)
}

func assemble(session string, result Result, failure *fault.Error, asJSON bool) Reply {
	reply := Reply{Result: result, Failure: failure}
	if lines, ok := result.(StyledResult); ok {
		reply.Text, reply.Tones = styled.Join(lines.Lines())
	} else if result != nil {
		reply.Text = result.Text()
	}
	if warns, ok := result.(interface{ Warning() string }); ok {
		reply.Warning = warns.Warning()
	}
	if _, reply.FailureShown = result.(*report.Report); !asJSON {
		return reply
	}
	reply.JSON = Encode(Envelope{failure == nil, session, failure})
	if fields := Encode(result); result != nil && len(fields) > len("{}") {
		reply.JSON = append(append(reply.JSON[:len(reply.JSON)-1], ','), fields[1:]...)
	}
	return reply
}

// Encode writes JSON as we print it.
func Encode(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // results hold only plain values
	return bytes.TrimSpace(out.Bytes())
}

// ResultOf returns the result of a reply that was asked for with JSON, and its failure.
func ResultOf[R any](reply Reply) (result R, err error) {
	if reply.JSON != nil {
		err = json.Unmarshal(reply.JSON, &result)
	}
	if reply.Failure != nil {
		err = reply.Failure
	}
	return result, err
}

// Lines is the result.
func (r Reply) Lines() []styled.Line { return styled.Split(r.Text, r.Tones) }

// FailureLines is the failure, unless the result tells of it.
func (r Reply) FailureLines() []styled.Line {
	if r.Failure == nil || r.FailureShown {
		return nil
	}
	return report.FailureLines(r.Failure)
}

// Whole is the result, the failure and the warning as one text.
func (r Reply) Whole() string {
	whole, _ := styled.Join(slices.Concat(r.Lines(), r.FailureLines(), styled.All(styled.Warning, r.Warning)))
	return strings.TrimSpace(whole)
}

// Err is the failure as an error, or nil.
func (r Reply) Err() error {
	if r.Failure == nil {
		return nil
	}
	return r.Failure
}

// Message is the result of a command that has only a line to say.
type Message struct {
	Message string `json:"message"`
}

// Say makes a Message of one line.
func Say(line string) *Message { return &Message{text.OneLine(line)} }

// Text returns the line.
func (m *Message) Text() string { return m.Message }

// ListOr writes a line for each item, or says that there are none.
func ListOr[T any](none string, items []T, line func(T) string) string {
	if len(items) == 0 {
		return none
	}
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = text.OneLine(line(item))
	}
	return strings.Join(lines, "\n")
}
