package actions

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"agent-browser/internal/base/fault"
	_ "agent-browser/internal/dev/seeded"
	"agent-browser/internal/target"
)

// drawTarget draws a written target, with the value that its last link must have.
func drawTarget(t *rapid.T) (written, value string) {
	value = rapid.StringMatching(`[a-zé][ -~é]{0,12}`).Draw(t, "value")
	engine := rapid.SampledFrom([]string{"text", "label", "placeholder", "testid", "css"}).Draw(t, "engine")
	prefix := rapid.SampledFrom([]string{"", "button_3 >> ", `role=row[name="a:b >> c"] >> `}).Draw(t, "scope")
	return prefix + engine + "=" + target.QuoteValue(value), value
}

func TestValueIsTheRestVerbatim(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		written, wanted := drawTarget(t)
		value := rapid.String().Draw(t, "text")
		action, err := Parse("type:" + written + ":" + value)
		if err != nil {
			t.Fatal(err)
		}
		chain := action.Targets[0].Chain
		if *action.Value != value || chain[len(chain)-1].Value != wanted || action.Label() != "type:"+written {
			t.Fatalf("got %+v with the value %q", action.Targets, *action.Value)
		}
	})
}

func TestDragTakesTwoWholeTargets(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		from, _ := drawTarget(t)
		to, _ := drawTarget(t)
		if action, err := Parse("drag:" + from + ":" + to); err != nil || action.Targets[0].Written != from || action.Targets[1].Written != to {
			t.Fatalf("got %+v, %v", action, err)
		}
	})
}

func TestMistakesNeverRepeatTheValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		start := rapid.SampledFrom([]string{"typ:input_0", "fill:input_0", "type:lable=x", `type:text="x`, "type:li:first-child", "type:", "clear:input_0"}).Draw(t, "start")
		password := rapid.StringMatching(`[A-Z]{3}[0-9]{5}`).Draw(t, "password")
		_, err := Parse(start + ":" + password)
		if failure := fault.From(err); failure == nil || strings.Contains(failure.Message+failure.Hint, password) {
			t.Fatalf("got %+v", failure)
		}
	})
}

func TestWhereATargetEnds(t *testing.T) {
	for written, value := range map[string]string{
		`type:css="li:first-child input":10:30`: "10:30",
		`type:label=Driver's licence:1`:         "1",
		`type:a[href="http://x"]:y`:             "y",
		`type:#search:active users`:             "active users",
		`type:text=Status:active`:               "active",
		`type:input_0:`:                         "",
	} {
		if action, err := Parse(written); err != nil || *action.Value != value {
			t.Errorf("%s: got %v, %v", written, action, err)
		}
	}
	for _, written := range []string{`type:li:first-child:x`, `click:a:not(.b)`, `type:input:focus`, `type:#a:checked + b:x`, `click:p::before`} {
		if _, err := Parse(written); !fault.Is(err, fault.Usage) {
			t.Errorf("%s: got %v", written, err)
		}
	}
}

func TestLimits(t *testing.T) {
	for _, batch := range [][]string{slices.Repeat([]string{"back"}, MostActions+1), {"keys:" + strings.Repeat("x", LongestValue)}, {"click:" + strings.Repeat("x", 5000)}} {
		if _, err := ParseAll(batch); !fault.Is(err, fault.LimitExceeded) {
			t.Errorf("got %v", err)
		}
	}
}

// An action is refused as bad usage, or else it reads back the same from its own text.
func FuzzParse(f *testing.F) {
	for _, definition := range Definitions() {
		f.Add(definition.Usage)
	}
	for _, seed := range []string{`click:role=row[name="a\"b"][checked] >> nth=-1:Shift+Alt`, "press:Control++", "scroll:1,2:up:3", "dialog:accept:", "navigate:x:1", "wait:1.5", `type:text='a':b`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, written string) {
		action, err := Parse(written)
		if err != nil {
			if failure := fault.From(err); failure.Code.Exit() != fault.ExitUsage || failure.Hint == "" {
				t.Fatalf("got %+v", failure)
			}
			return
		}
		if again, err := Parse(action.String()); err != nil || again.String() != action.String() {
			t.Fatalf("%q reads back as %q, %v", action, again, err)
		}
	})
}
