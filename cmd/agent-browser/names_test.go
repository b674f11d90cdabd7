package main

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"agent-browser/internal/base/text"
	"agent-browser/internal/dev/kits"
)

var controlRoles = []string{
	"button", "link", "textbox", "searchbox", "checkbox", "radio", "switch", "combobox", "listbox", "option", "menuitem", "menuitemcheckbox", "menuitemradio", "slider", "spinbutton", "tab", "treeitem",
}

var privateUse = regexp.MustCompile(`[\p{Co}\x{200b}]`)

// chromiumControls lists the controls of Chromium's own accessibility tree, as "role name".
func (p *project) chromiumControls() (controls []string) {
	var tree struct {
		Value struct {
			Nodes []struct {
				Ignored    bool
				Role, Name struct{ Value string }
			}
		}
	}
	if err := json.Unmarshal([]byte(p.run("cdp", "Accessibility.getFullAXTree", "--json", "--full", "--reveal")), &tree); err != nil {
		p.Fatal(err)
	}
	for _, node := range tree.Value.Nodes {
		// These have no ARIA role, and Chromium has names of its own for them.
		role := strings.NewReplacer("DisclosureTriangle", "button", "ToggleButton", "button").Replace(node.Role.Value)
		if !node.Ignored && slices.Contains(controlRoles, role) {
			controls = append(controls, role+" "+text.Collapse(privateUse.ReplaceAllString(node.Name.Value, "")))
		}
	}
	return controls
}

// Each control that we show must be in Chromium's tree, with the same role and name. Chromium also
// lists controls that no one can see, which we leave out, so those are only bounded.
func TestRolesAndNamesAgreeWithChromium(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	agreed, shown, unseen := 0, 0, 0
	for _, kit := range []string{kits.AntDesign, kits.MaterialUI, kits.ElementPlus, kits.Shoelace} {
		files, err := kits.Build("../..", kit)
		if err != nil {
			t.Fatal(err)
		}
		for name, content := range files {
			p.write(name, content)
		}
		p.show(kits.Body)
		p.run("wait", "--text", "Last of all")
		var report struct {
			State struct{ Elements []struct{ Role, Name string } }
		}
		if err := json.Unmarshal([]byte(p.run("state", "--json", "--full")), &report); err != nil {
			t.Fatal(err)
		}
		theirs := p.chromiumControls()
		for _, element := range report.State.Elements {
			if !slices.Contains(controlRoles, element.Role) {
				continue
			}
			shown++
			if at := slices.Index(theirs, element.Role+" "+element.Name); at >= 0 {
				agreed, theirs = agreed+1, slices.Delete(theirs, at, at+1)
			} else {
				t.Logf("%s: only we have %s %q", kit, element.Role, element.Name)
			}
		}
		unseen += len(theirs)
		t.Logf("%s: only Chromium has %q", kit, theirs)
	}
	t.Logf("%d of %d controls agree; Chromium has %d more", agreed, shown, unseen)
	if shown < 250 || agreed*100 < shown*99 || unseen*10 > shown {
		t.Fail()
	}
}
