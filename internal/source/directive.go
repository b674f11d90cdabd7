package source

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"strings"
)

// Directive finds the URL of the source map that a script's last such comment names.
func Directive(script string) string {
	const directive = "# sourceMappingURL="
	at := strings.LastIndex(script, directive)
	if at < 0 || strings.Contains(script[at:], "</script") {
		return ""
	}
	reference, _, _ := strings.Cut(script[at+len(directive):], "\n")
	// That of a style sheet is a block comment.
	return strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(reference), "*/"))
}

// inlineContent decodes a data URL. What is broken comes out as no valid map.
func inlineContent(reference string) (content string, isInline bool) {
	header, payload, _ := strings.Cut(reference, ",")
	if !strings.HasPrefix(header, "data:") {
		return "", false
	}
	if strings.HasSuffix(header, ";base64") {
		decoded, _ := base64.StdEncoding.DecodeString(payload)
		return string(decoded), true
	}
	content, _ = url.PathUnescape(payload)
	return content, true
}

// BuiltFrom returns the text from which a script was built, where its inline map holds exactly one.
func BuiltFrom(script string) (string, bool) {
	content, _ := inlineContent(Directive(script))
	var held struct{ SourcesContent []*string }
	if json.Unmarshal([]byte(content), &held) != nil || len(held.SourcesContent) != 1 || held.SourcesContent[0] == nil {
		return "", false
	}
	return *held.SourcesContent[0], true
}
