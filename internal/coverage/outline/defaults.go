package outline

import (
	"slices"
	"strings"
)

var conditions = []string{"if", "for", "while", "switch"}

// Defaults lists the start and the end of each expression that runs only if a value is missing, and that V8 has no counter for:
// the default value of a parameter or in a pattern, and the right side of ||=, &&= and ??=. The code has no optional spaces.
func Defaults(code string) (found [][2]int) {
	code = Blank(code)
	// inPattern has an entry for each open bracket, and one for the top level.
	inPattern, valueEnd := []bool{false}, 0
	for at := range len(code) {
		isInPattern := inPattern[len(inPattern)-1] && at >= valueEnd
		switch code[at] {
		case '(', '[', '{':
			inPattern = append(inPattern, isInPattern || opensPattern(code, at))
		case ')', ']', '}':
			inPattern = inPattern[:max(len(inPattern)-1, 1)]
		case '=':
			if at+1 < len(code) && (isInPattern || slices.Contains([]string{"||", "&&", "??"}, code[max(at-2, 0):at])) {
				end := expressionEnd(code, at+1)
				valueEnd = max(valueEnd, end)
				// A function has a counter of its own.
				if value := code[at:end]; !strings.Contains(value, "=>") && !strings.Contains(value, "function") {
					found = append(found, [2]int{at + 1, end})
				}
			}
		}
	}
	return found
}

func opensPattern(code string, at int) bool {
	before, rest := lastWord(code[:at]), code[After(code, at):]
	if code[at] == '(' {
		return strings.HasPrefix(rest, "=>") || strings.HasPrefix(rest, "{") && !slices.Contains(conditions, before)
	}
	return before == "const" || before == "let" || before == "var" || !endsOperand(before) && strings.HasPrefix(rest, "=") && !strings.HasPrefix(rest, "==")
}
