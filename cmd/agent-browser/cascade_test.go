package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// randomSheet gives each declaration a value of its own, so that the computed style tells which one the browser chose.
func randomSheet(random *rand.Rand, id string) (css, markup string) {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	declare := func(n int) string {
		return fmt.Sprintf("%s: %dpx%s", pick("margin", "margin-left", "margin-inline-start", "margin-inline", "text-indent", "text-indent"), n+1, pick("", "", " !important"))
	}
	for n := range 2 + random.IntN(8) {
		selector := fmt.Sprintf(pick("#%s > p", "#%s .a", "#%s p.a", ":where(#%s) p", "#%s", "[id=%s] .a"), id)
		css += fmt.Sprintf(pick("%s", "%s", "@layer one { %s }", "@layer two { %s }", "@layer one.inner { %s }", "@layer { %s }"), selector+" { "+declare(n)+" }") + "\n"
	}
	return css, fmt.Sprintf(`<div id=%s><p class=a style="%s">text</p></div>`, id, pick("", "", declare(50)))
}

func TestTheRuleThatWinsIsTheOneThatTheBrowserApplied(t *testing.T) {
	t.Parallel()
	p, random := newProject(t), rand.New(rand.NewPCG(1, 2))
	const cases = 40
	var css, markup string
	for n := range cases {
		sheet, element := randomSheet(random, fmt.Sprint("case", n))
		css, markup = css+sheet, markup+element
	}
	p.show("<style>" + css + "</style>" + markup)
	var answer struct {
		Elements []struct {
			Rules []struct {
				Property, Value string
				Rules           []struct{ Declaration, Loses string }
			}
		}
	}
	output := p.run("inspect", "css=p.a", "--all", "--rules", "margin-left", "--rules", "text-indent", "--json", "--full")
	if err := json.Unmarshal([]byte(output), &answer); err != nil || len(answer.Elements) != cases {
		t.Fatal(err, output)
	}
	for n, element := range answer.Elements {
		for _, styling := range element.Rules {
			winner := ": 0px"
			if len(styling.Rules) > 0 {
				winner = styling.Rules[0].Declaration
			}
			if !strings.Contains(winner, ": "+styling.Value) {
				t.Errorf("case%d has %s: %s, but the rules are %v", n, styling.Property, styling.Value, styling.Rules)
			}
		}
	}
}
