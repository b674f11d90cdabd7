// Package apps is a catalogue of real third-party web apps. It installs them outside the checkout, and starts each from fresh
// state on a free loopback port.
package apps

import (
	"context"
	"embed"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// sites holds a folder for each app that needs settings, data or a page of ours.
//
//go:embed all:sites
var sites embed.FS

// The sets of the catalogue. A held-out set is for a first measurement, before anybody has looked at its apps.
const (
	MainSet  = "main"
	HeldOut1 = "heldout1"
	HeldOut2 = "heldout2"
	// Frameworks are the dev servers that the edit loop is tried on.
	Frameworks = "frameworks"
	// Shops are the apps in which verify is tried on edits.
	Shops = "shops"
)

// App says how to install, start and enter one app.
//
// In Prepare, Command, Env and the files of sites/NAME, @PORT@ is the app's port, @SPARE_PORT@ another free one, @STATE@ the
// fresh folder that it runs in, and @INSTALL@ the folder that holds its env and node_modules.
type App struct {
	Name, Technology string
	// Site names the folder in sites, for an app that shares another's.
	Site string
	// Source names another folder in sites, whose files several apps have besides their own.
	Source string

	// Conda and NPM are pinned packages, from conda-forge and from npm.
	Conda, NPM []string
	// Bundle is a script in sites/NAME that imports NPM packages. It is served as /bundle/main.js.
	Bundle string

	// Prepare are commands that run before Command, in the state folder.
	Prepare [][]string
	// Command is the server. Without one, the state folder, /node_modules and /bundle are served as files.
	Command []string
	Env     []string
	// Unprivileged runs the program as nobody when we are root, for a program that must not run as root.
	Unprivileged bool
	// Seed fills the running app with data.
	Seed func(ctx context.Context, app *Running) error

	// StoresChanges means that a visit can change what the next one sees.
	StoresChanges bool

	// Login is nil for an app that needs none.
	Login *Login
	// Pages are the paths to start from.
	Pages []string
	// Avoid is a regular expression for the names of further controls that an automatic visitor must leave alone.
	Avoid string
	// SlownessError is what the app logs as an error when the machine is slow.
	SlownessError string
	// Component is set for a project on a dev server. Its state folder gets a node_modules of its own.
	Component *Component
	// Edits are those that verify is tried on.
	Edits []Edit
}

// Login is a page, and the agent-browser actions that log in on it.
type Login struct {
	Page    string
	Actions []string
}

// Select returns the apps named in a comma-separated list of apps and sets.
func Select(names string) ([]App, error) {
	sets := map[string][]App{MainSet: mainApps, HeldOut1: heldOut1Apps, HeldOut2: heldOut2Apps, Frameworks: frameworkApps, Shops: shopApps}
	all := slices.Concat(mainApps, heldOut1Apps, heldOut2Apps, frameworkApps, shopApps)
	var selected []App
	for name := range strings.SplitSeq(names, ",") {
		if set, ok := sets[name]; ok {
			selected = append(selected, set...)
		} else if i := slices.IndexFunc(all, func(app App) bool { return app.Name == name }); i >= 0 {
			selected = append(selected, all[i])
		} else {
			var known []string
			for _, app := range all {
				known = append(known, app.Name)
			}
			return nil, fmt.Errorf("%q is not a set (%s) or an app (%s)", name, strings.Join(slices.Sorted(maps.Keys(sets)), ", "), strings.Join(known, ", "))
		}
	}
	return selected, nil
}
