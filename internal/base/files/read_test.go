package files

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestTextIsReadAsSavedOrRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "text")
	for saved, want := range map[string]string{
		"a\né":                        "a\né",
		"\xef\xbb\xbfa\né":            "a\né",
		"\xff\xfea\x00\n\x00\xe9\x00": "a\né",
		"\xfe\xff\x00a\x00\n\x00\xe9": "a\né",
		"a\n\xe9":                     "line 2 is not UTF-8 text; save the file as UTF-8",
		"\xef\xbb\xbf" + strings.Repeat("é\n", 5000) + "\xe9\n": "line 5001 is not UTF-8 text; save the file as UTF-8",
	} {
		if err := Write(path, []byte(saved)); err != nil {
			t.Fatal(err)
		}
		got, err := ReadText(path, 1<<20)
		if err != nil {
			got = []byte(err.Error())
		}
		if string(got) != want {
			t.Errorf("%.20q: got %q", saved, got)
		}
	}
}
