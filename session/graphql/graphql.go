// Package graphql reads GraphQL requests and replies.
package graphql

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"agent-browser/internal/base/lazy"
	"agent-browser/internal/base/text"
)

var (
	request       = lazy.Regexp(`^\s*\{.*"(?:query"\s*:\s*"(?:\s|\\n)*(?:\{|query\b|mutation\b|subscription\b|fragment\b)|persistedQuery")`)
	token         = lazy.Regexp(`(?s)#[^\n\r]*|"""(?:\\"""|.)*?"""|"(?:\\.|[^"\\])*"|\w+|[^\s,]`)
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

// OnlyQueries says whether a request's body is GraphQL that changes nothing: one query, or a batch of them.
// A persisted operation does not say what it is, so it does not count.
func OnlyQueries(body string) bool {
	type operation struct{ Query string }
	batch := make([]operation, 1)
	if json.Unmarshal([]byte(body), &batch[0]) != nil && json.Unmarshal([]byte(body), &batch) != nil {
		return false
	}
	return len(batch) > 0 && !slices.ContainsFunc(batch, func(each operation) bool { return !definesOnlyQueries(each.Query) })
}

// definesOnlyQueries reads the first word of each definition in a document.
func definesOnlyQueries(document string) bool {
	depth, atStart, definitions := 0, true, 0
	for _, word := range token().FindAllString(document, -1) {
		if word[0] == '#' {
			continue
		}
		if atStart && word != "query" && word != "fragment" && word != "{" {
			return false
		}
		switch atStart = false; word {
		case "{", "(":
			depth++
		case "}", ")":
			if depth--; depth == 0 && word == "}" {
				atStart = true
				definitions++
			}
		}
	}
	return definitions > 0 && atStart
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
