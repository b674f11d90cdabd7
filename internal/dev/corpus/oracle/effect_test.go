package oracle

import "testing"

func TestEffectNeedsBothDOMAndPixels(t *testing.T) {
	darkened := func(class string) *Page {
		p := pageOf(saveButton(10))
		p.Nodes[1].Attrs["class"] = class
		fill(p, Rect{50, 10, 60, 16})
		return p
	}
	undrawn := pageOf(saveButton(10))
	undrawn.Nodes[1].Attrs["class"] = "chosen"
	for name, c := range map[string]struct {
		after *Page
		want  bool
	}{
		"nothing":                 {pageOf(saveButton(10)), false},
		"new text":                {pageOf(saveButton(10), paragraph("Saved", 40, nil)), true},
		"text gone":               {pageOf(), true},
		"a hover style":           {darkened(""), false},
		"a focus class":           {darkened("is-focused"), false},
		"a class that shows":      {darkened("chosen"), true},
		"a class that never does": {undrawn, false},
	} {
		if got := Effect(pageOf(saveButton(10)), c.after); (got != "") != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestEffectSeesCanvas(t *testing.T) {
	canvas := func() *Page { return pageOf(element("canvas", Rect{0, 0, 200, 200}, nil)) }
	drawn := canvas()
	fill(drawn, Rect{10, 10, 50, 50})
	if Effect(canvas(), drawn) == "" {
		t.Error("the drawing went unnoticed")
	}
}
