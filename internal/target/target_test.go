package target

import "testing"

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"button_0", "1,2", `role=row[name='a'][level=2] >> text="x" >> nth=0`, "a >> ", `text="`, "role=["} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, written string) {
		if target, err := Parse(written); err == nil && target.Point == nil && target.Ref == "" && len(target.Chain) == 0 {
			t.Fatal("the target means nothing")
		}
	})
}
