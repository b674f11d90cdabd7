package apps

import (
	"regexp"
	"slices"
	"testing"
)

func TestPackagesArePinned(t *testing.T) {
	pinned := regexp.MustCompile(`(=|@)\d+\.\d+(\.\d+)?$`)
	for _, app := range slices.Concat(mainApps, heldOut1Apps, heldOut2Apps, frameworkApps, shopApps) {
		for _, name := range slices.Concat(app.Conda, app.NPM) {
			if !pinned.MatchString(name) {
				t.Errorf("%s: %s has no version", app.Name, name)
			}
		}
	}
}

func TestSelect(t *testing.T) {
	if got, err := Select("gitea,heldout1"); err != nil || len(got) != 1+len(heldOut1Apps) || got[0].Name != "gitea" {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := Select("gitae"); err == nil {
		t.Error("an unknown name was accepted")
	}
}
