// Package graphql reads GraphQL requests and replies.
package graphql

import (
	"cmp"
	"encoding/json"
	"strings"

	"agent-browser/internal/base/lazy"
	"agent-browser/internal/base/text"
)

var (
	request       = lazy.Regexp(`^\s*\{.*"(?:query"\s*:\s*"(?:\s|\\n)*(?:\{|query\b|mutation\b|subscription\b|fragment\b)|persistedQuery")`)
	operationName = lazy.Regexp(`"operationName"\s*:\s*"(\w+)"|"query"\s*:\s*"(?:\s|\\n)*(?:query|mutation|subscription) +(\w+)`)
)

// OperationOf says whether a request's body is GraphQL, and gives the name of its operation if it has one.
func OperationOf(body string) (name string, isGraphQL bool) {
	if !strings.Contains(body, `uery"`) || !request().MatchString(body) {
		return "", false
	}
	if named := operationName().FindStringSubmatch(body); named != nil {
		name = text.Clip(named[1]+named[2], 80)
	}
	return name, true
}

// Errors joins the messages of a reply's errors. GraphQL sends them with the status 200.
func Errors(reply []byte) string {
	var parsed struct{ Errors []struct{ Message string } }
	_ = json.Unmarshal(reply, &parsed) // anything else holds no GraphQL error
	var messages []string
	for _, failure := range parsed.Errors {
		messages = append(messages, cmp.Or(failure.Message, "an error with no message"))
	}
	return strings.Join(messages, "; ")
}
