package flow

import "testing"

func TestOnlyTheTypeCheckersFilesArePassedOver(t *testing.T) {
	for name, want := range map[string]bool{"login.flow": true, "nextjs.flow": true, "LOGIN.FLOW": true, "index.js.flow": false, "a.mjs.flow": false, "._login.flow": false, "flow": false} {
		if isFlow(name) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}
