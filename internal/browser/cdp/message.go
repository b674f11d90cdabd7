// Package cdp pairs the commands of Chromium's DevTools protocol with their replies, over any transport.
package cdp

import (
	"encoding/json"
	"errors"

	fastjson "github.com/segmentio/encoding/json"
)

// LargestMessage bounds one message, such as a screenshot.
const LargestMessage = 256 << 20

// Object is a JSON object.
type Object = map[string]any

// Message is a command, a reply or an event.
type Message struct {
	ID        int             `json:"id,omitempty"`
	SessionID string          `json:"sessionId,omitempty"`
	Method    string          `json:"method,omitempty"`
	Params    json.RawMessage `json:"params,omitempty"`
	Result    json.RawMessage `json:"result,omitempty"`
	Error     *Error          `json:"error,omitempty"`
}

// Error is the reply to a command that failed.
type Error struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

// Raw encodes plain values.
func Raw(value any) json.RawMessage {
	data, _ := fastjson.Marshal(value) // only plain values come here
	return data
}

// Decode reads as much of the data as suits T.
func Decode[T any](data []byte) (value T) {
	// The fast decoder stops at a field of an unexpected type, which the standard one passes over.
	if fastjson.Unmarshal(data, &value) != nil {
		_ = json.Unmarshal(data, &value)
	}
	return value
}

// Failure is a reply that refuses.
func Failure(text string) Message { return Message{Error: &Error{Code: -32000, Message: text}} }

// Outcome is a reply's result, or its error.
func (m Message) Outcome() (json.RawMessage, error) {
	if m.Error != nil {
		return nil, errors.New(m.Error.Message)
	}
	return m.Result, nil
}
