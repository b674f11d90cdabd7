package outline

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "agent-browser/internal/dev/seeded"
)

func TestDefaults(t *testing.T) {
	for code, want := range map[string][]string{
		`function f(a=1,{b=g(c,d),e:[h=2]}={}){i=3}`: {"1", "g(c,d)", "2", "{}"},
		`const{a=1}=b,c=2;(d=3)=>(e=4)`:              {"1", "3"},
		`if(a=b){c[d]=1}for(e=0;;){f(g=1)}`:          nil,
		`a??=b(),c||=1;d(e=>e==1,"(f=1)=>")`:         {"b()", "1"},
		`(a=()=>{b=1},c=d===e)=>{}`:                  {"d===e"},
	} {
		var got []string
		for _, value := range Defaults(code) {
			got = append(got, code[value[0]:value[1]])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", code, got, want)
		}
	}
}

func TestAnyTextHasStatementsInOrder(t *testing.T) {
	pieces := rapid.SliceOf(rapid.SampledFrom(strings.Split("a| |\n|(|)|[|]|{|}|`|${|'|\\|/|/*|//|;|,|:|=|=>|@|if |else |try |catch |finally |case |do |for ", "|")))
	rapid.Check(t, func(t *rapid.T) {
		code, end := strings.Join(pieces.Draw(t, "code"), ""), 0
		for _, s := range Parse(code, 0, rapid.Bool().Draw(t, "isFunction")).All {
			if s.Start < end || s.End() > len(code) || s.BodyEnd < s.End() {
				t.Fatalf("%+v", s)
			}
			end = s.End()
		}
		for _, value := range Defaults(code) {
			if value[0] > value[1] || value[1] > len(code) {
				t.Fatal(value)
			}
		}
	})
}
