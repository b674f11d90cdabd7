package oracle

import (
	"reflect"
	"testing"
)

func TestParseTree(t *testing.T) {
	got := treeOf(`  heading "Say \"hi\"" (level=1)`, `+   ref=input_0 textbox "Name" (value="a\nb" hint="#name" required)`)
	want := Tree{
		{Depth: 2, Role: "heading", Name: `Say "hi"`, letters: "sayhi"},
		{Depth: 4, Ref: "input_0", Role: "textbox", Name: "Name", Values: []string{"a\nb"}, letters: "nameab"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestCheckText(t *testing.T) {
	two := func(first, second string) *Page { return pageOf(paragraph(first, 10, nil), paragraph(second, 40, nil)) }
	row := func(content string, top float64, role string) *Node {
		n := paragraph(content, top, style{"position": "absolute"})
		n.Attrs["role"] = role
		return n
	}
	sorted := func() *Page { return pageOf(row("Petrel", 40, "row"), row("Gannet", 10, "row")) }
	invisible := func() *Page { return pageOf(paragraph("secret", 10, style{"ink": "none"})) }
	for name, c := range map[string]struct {
		page *Page
		tree Tree
		want []string
	}{
		"case and punctuation differ":  {two("HIGH tide", "Dover"), treeOf(`row "High Tide | Dover"`), nil},
		"an empty tree":                {two("tide", "Dover"), nil, []string{"text missing", "text missing"}},
		"painted twice, listed once":   {two("tide", "tide"), treeOf(`text "tide"`), []string{"text missing"}},
		"a digit of another number":    {two("120", "2"), treeOf(`text "120"`, `text "25"`), []string{"text missing"}},
		"digits on neighbouring lines": {two("10", "1"), treeOf(`text "1"`, `text "0"`, `text "10"`), nil},
		"only in a hint":               {two("tide", "Dover"), treeOf(`text "tide" (hint=".dover")`), []string{"text missing"}},
		"rows in DOM order":            {sorted(), treeOf(`row "Petrel"`, `row "Gannet"`), []string{"text out of order"}},
		"rows as drawn":                {sorted(), treeOf(`row "Gannet"`, `row "Petrel"`), nil},
		"a popup has no order":         {pageOf(paragraph("Petrel", 40, nil), row("Gannet", 10, "menu")), treeOf(`text "Petrel"`, `text "Gannet"`), nil},
		"invisible text":               {invisible(), treeOf(`text "secret"`), []string{"text invisible"}},
		"hidden words on two lines":    {pageOf(paragraph("harbour notes", 10, style{"ink": "none"})), treeOf(`text "Harbour"`, `text "Notes"`), nil},
		"invisible name of a control":  {invisible(), treeOf(`ref=button_0 button "secret"`), nil},
		"text below the fold":          {pageOf(paragraph("tide", 900, nil), paragraph("moon", 950, nil)), treeOf(`text "tide"`), nil},
	} {
		t.Run(name, func(t *testing.T) { wantKinds(t, CheckText(c.page, c.tree), c.want...) })
	}
}
