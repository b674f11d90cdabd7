package oracle

import "testing"

func TestCheckControls(t *testing.T) {
	cut := element("div", Rect{0, 0, 200, 20}, style{"overflow-y": "hidden"}, saveButton(100))
	checkbox := element("input", Rect{10, 10, 1, 1}, nil)
	checkbox.Role, checkbox.Name = "checkbox", "Pilot"
	label := element("label", Rect{10, 10, 100, 16}, nil, checkbox, text("Pilot", Rect{10, 10, 100, 16}))
	for name, c := range map[string]struct {
		page *Page
		line string
		want []string
	}{
		"listed":                   {pageOf(saveButton(10)), `ref=button_0 button "Save"`, nil},
		"listed as mere text":      {pageOf(saveButton(10)), `text "Save"`, []string{"control missing"}},
		"listed without its name":  {pageOf(saveButton(10)), `ref=button_0 button`, []string{"control misnamed"}},
		"a hand and no role":       {pageOf(paragraph("Save", 10, style{"cursor": "pointer"})), `text "Save"`, []string{"control missing"}},
		"cut off":                  {pageOf(cut), `ref=button_0 button "Save"`, []string{"control invisible"}},
		"below the fold, unlisted": {pageOf(saveButton(900)), `text "More"`, nil},
		"shown by its label":       {pageOf(label), `ref=checkbox_0 checkbox "Pilot"`, nil},
	} {
		t.Run(name, func(t *testing.T) {
			locate := func(string) *Node { return c.page.Nodes[len(c.page.Nodes)-2] }
			wantKinds(t, NewListing(c.page, treeOf(c.line), locate).Check(), c.want...)
		})
	}
}

func TestReach(t *testing.T) {
	save := saveButton(10)
	header := element("div", Rect{0, 0, 400, 40}, style{"position": "fixed"})
	backdrop := element("div", Rect{0, 0, 400, 300}, style{"position": "fixed"})
	page := pageOf(save, header, backdrop)
	for name, c := range map[string]struct {
		hit  *Node
		want Reach
	}{
		"its own text":                    {save.Children[0], Reachable},
		"a backdrop":                      {backdrop, Unreachable},
		"a header that scrolling escapes": {header, ReachUnknown},
	} {
		if got := page.Reach(save, func(Point) int { return c.hit.ID }); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestFindTakesLabelForHiddenField(t *testing.T) {
	radio := element("input", Rect{10, 10, 1, 1}, nil)
	label := element("label", Rect{10, 10, 32, 32}, nil, radio)
	if got := pageOf(label).Find("input", "", label.Box); got != radio {
		t.Errorf("got %v", got)
	}
}
