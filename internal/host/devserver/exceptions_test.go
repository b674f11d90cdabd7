package devserver

import (
	"fmt"
	"strings"
	"testing"
)

func TestExceptionsInALog(t *testing.T) {
	for log, want := range map[string]string{
		"GET / 200\n\x1b[31m ⨯ TypeError: no table\x1b[0m\n    at query (node_modules/db/index.js:1:1)\n    at GET (app/route.js:3:9) {\n}\n": "TypeError: no table at GET (app/route.js:3:9)",
		"saving failed: Error: disk full\r\nsecond line\r\n    at save (/app/db.js:7:2)\r\n    at main (/app/main.js:1:1)\r\n":                "saving failed: Error: disk full at save (/app/db.js:7:2)",
		"Traceback (most recent call last):\n  File \"app.py\", line 4, in save\n    db.run()\n" +
			"  File \"/v/site-packages/db.py\", line 9, in run\nKeyError: 'id'\n": "KeyError: 'id' at save (app.py:4)",
		"2027/01/04 10:00:00 http: panic serving 127.0.0.1:5: nil map\n":                         "http: panic serving 127.0.0.1:5: nil map",
		"[browser] Uncaught Error: boom\n    at save (src/a.js:1:1)\n":                           "",
		"(node:1) DeprecationWarning: old\n    at load (/app/a.js:1:1)\n":                        "",
		"Found 0 errors.\nGET /ErrorPage 200\ncompiled src/Error.jsx\nretrying after Error: x\n": "",
	} {
		// However the pipe cuts it up.
		for size := 1; size < len(log); size *= 3 {
			var o output
			for at := 0; at < len(log); at += size {
				_, _ = o.Write([]byte(log[at:min(at+size, len(log))]))
			}
			var got []string
			o.TakeExceptions(func(e Exception) bool {
				if got = append(got, e.Message); e.Frame != nil {
					got = append(got, fmt.Sprint(e.Frame))
				}
				return true
			})
			if strings.Join(got, " ") != want {
				t.Errorf("%q gives %q", log, got)
			}
		}
	}
}
