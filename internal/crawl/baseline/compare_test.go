package baseline

import (
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	_ "agent-browser/internal/dev/seeded"
)

var nodes = rapid.SliceOf(rapid.Custom(func(t *rapid.T) Node {
	pick := func(values ...string) string { return rapid.SampledFrom(values).Draw(t, "value") }
	return Node{Role: pick("text", "button"), Name: pick("", "Save", "<b>\"", "Total"), Facts: map[string]string{"color": pick("red", "blue"), Width: pick("10", "20")}}
}))

func TestAStoredPageIsNoChangeFromItself(t *testing.T) {
	path := filepath.Join(t.TempDir(), "baseline.json")
	rapid.Check(t, func(t *rapid.T) {
		page := nodes.Draw(t, "page")
		if err := (&File{Pages: map[string][]Node{"/": Steady(page, page)}}).Write(path); err != nil {
			t.Fatal(err)
		}
		stored, err := Read(path)
		if err != nil || len(Changes(stored.Pages["/"], page)) > 0 {
			t.Fatal(err, Changes(stored.Pages["/"], page))
		}
	})
}

func TestALostLineIsAChange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		page := nodes.Filter(func(all []Node) bool { return len(all) > 0 }).Draw(t, "page")
		at := rapid.IntRange(0, len(page)-1).Draw(t, "at")
		if len(Changes(page, slices.Delete(slices.Clone(page), at, at+1))) == 0 {
			t.Fatal("nothing was said")
		}
	})
}

func TestTheTimeIsNoChange(t *testing.T) {
	text := func(name string) []Node { return []Node{{Role: "text", Name: name}} }
	for was, now := range map[string]string{"Saved just now": "Saved 3 hours ago", "Mon, Jan 4, 2027 9:05 am": "Tue, Feb 16, 2027 11:45 pm", "2027-01-04": "2027-01-05"} {
		if changes := Changes(text(was), text(now)); len(changes) > 0 {
			t.Error(changes)
		}
	}
	if len(Changes(text("Total: $10.00"), text("Total: $12.00"))) != 1 {
		t.Error("another price passed")
	}
}

func TestAWordThatBeginsLikeAMonthIsNoDate(t *testing.T) {
	if changes := Changes([]Node{{Role: "text", Name: "Declined 3"}}, []Node{{Role: "text", Name: "Declined 4"}}); len(changes) != 1 {
		t.Error(changes)
	}
}
