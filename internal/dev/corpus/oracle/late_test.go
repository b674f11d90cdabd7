package oracle

import "testing"

func TestFindLate(t *testing.T) {
	showing := func(content string) *Page { return pageOf(paragraph(content, 10, nil)) }
	saying := func(content string) Tree { return treeOf(`text "` + content + `"`) }
	for name, c := range map[string]struct {
		got  Late
		want int
	}{
		"reported":                {FindLate(saying("Saved"), saying("Saved"), showing("Saved"), showing("Saved")), 0},
		"came later":              {FindLate(nil, saying("Saved"), pageOf(), showing("Saved")), 1},
		"came just after":         {FindLate(nil, saying("Saved"), showing("Saved"), showing("Saved")), 1},
		"a gap in the tree":       {FindLate(nil, nil, showing("Saved"), showing("Saved")), 0},
		"late, and a gap as well": {FindLate(nil, nil, pageOf(), showing("Saved")), 1},
		"an age":                  {FindLate(saying("now"), saying("2 s ago"), showing("now"), showing("2 s ago")), 0},
		"a ticker":                {FindLate(saying("7"), saying("8"), showing("7"), showing("8")).WithoutSelfChanging(showing("9")), 0},
		"a result that stays":     {FindLate(saying("7"), saying("8"), showing("7"), showing("8")).WithoutSelfChanging(showing("8")), 1},
	} {
		if len(c.got) != c.want {
			t.Errorf("%s: got %v, want %d", name, c.got, c.want)
		}
	}
}
