package flow

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/home"
	"agent-browser/internal/base/lazy"
	"agent-browser/internal/base/text"
	"agent-browser/internal/base/urls"
	"agent-browser/internal/command"
	"agent-browser/internal/command/sessions"
	"agent-browser/internal/config"
	"agent-browser/internal/flow/export"
	"agent-browser/internal/flow/format"
	"agent-browser/internal/host"
)

const supportName = "agent-browser-support"

// onlyGoRegexp matches a /regexp/ with a flag, a class or an escape that JavaScript lacks.
var onlyGoRegexp = lazy.Regexp(`^/(?:[^\\]|\\.)*?(?:\(\?[^:<]|\[:\^?\w+:\]|\\[pPAzQ]|\\x\{).*/$`)

// Export writes a flow as a spec.
type Export struct {
	File    string `arg:"" placeholder:"FILE" help:"The flow."`
	To      string `name:"output" short:"o" placeholder:"FILE" help:"Write the spec here, and its support code beside it. Otherwise both are printed, which is long."`
	BaseURL string `placeholder:"URL" help:"Write this into the spec (default: the baseURL setting, else Playwright's own)."`
	command.Output
}

// Check finds bad usage.
func (e *Export) Check() error {
	if e.To != "" && !slices.Contains([]string{".js", ".mjs", ".ts", ".mts"}, filepath.Ext(e.To)) {
		return command.Usage("%s is not a spec file name", text.Quote(e.To)).WithHint("end it in .spec.ts, .spec.js or .spec.mjs")
	}
	return nil
}

type exported struct {
	Spec    string `json:"spec,omitempty"`
	File    string `json:"file,omitempty"`
	Support string `json:"support,omitempty"`
}

func (e exported) Text() string { return cmp.Or(e.Spec, "wrote "+e.File+" and "+e.Support) }

// RunLocally implements command.Local.
func (e *Export) RunLocally(_ context.Context, here command.Surroundings) (result command.Result, err error) {
	r := &reader{dir: here.Dir}
	written := r.readFlow(home.Resolve(here.Dir, e.File))
	if written == nil {
		return nil, refuse(r.mistakes)
	}
	x := &exporter{Spec: &export.Spec{Dir: here.Dir}, settings: here.Settings, logins: map[*source]users{}}
	if base := cmp.Or(e.BaseURL, here.Settings.BaseURL); base != "" {
		if x.BaseURL, err = (urls.Resolver{Dir: here.Dir}).Resolve(base); err != nil {
			return nil, err
		}
	}
	if x.write(written, false); len(x.mistakes) > 0 {
		return nil, fault.New(fault.Usage, "%s has %s that cannot be exported", written.name, text.Count(len(x.mistakes), "line")).WithDetails(x.mistakes...).WithHint("change or remove them")
	}
	if e.To == "" {
		return exported{Spec: x.Render(written.name, "")}, nil
	}
	path, module := home.Resolve(here.Dir, e.To), supportName+filepath.Ext(e.To)
	support := filepath.Join(filepath.Dir(path), module)
	if err := cmp.Or(files.WriteShared(support, []byte(export.Support())), files.WriteShared(path, []byte(x.Render(written.name, "./"+module)+"\n"))); err != nil {
		return nil, err
	}
	return exported{File: home.Shown(here.Dir, path), Support: home.Shown(here.Dir, support)}, nil
}

// users are the sessions of one flow, by the names that its lines give them.
type users map[string]*export.Session

type exporter struct {
	*export.Spec
	settings config.Settings
	// logins are the files that have been written for use --once.
	logins   map[*source]users
	mistakes []string
}

// write adds a flow's lines, and returns the sessions that it ends with.
func (x *exporter) write(s *source, isLogin bool) users {
	f, mistakes := load(s, func(name string) (string, bool) {
		if isLogin && name == format.Unique {
			name += " in " + s.name
		}
		return format.VariableStart + name + format.VariableEnd, true
	})
	if x.mistakes = append(x.mistakes, mistakes...); len(mistakes) > 0 {
		return nil
	}
	for _, pattern := range slices.Concat(f.allowed, x.settings.IgnoreErrors) {
		if onlyGoRegexp().MatchString(strings.Replace(pattern, "/(?i)", "/", 1)) {
			x.mistakes = append(x.mistakes, fmt.Sprintf("%s: %s %s cannot be exported: JavaScript reads that regular expression differently", s.name, allowError, format.Quote(pattern)))
		}
	}
	all, resumes := users{}, map[*export.Session]bool{}
	start := func(user string, options ...string) *export.Session {
		name := user
		if isLogin {
			name += " in " + s.name
		}
		all[user] = x.NewSession(name, append(x.sessionOptions(f), options...)...)
		return all[user]
	}
	for at, l := range f.lines {
		closing, closes := l.Command.(*sessions.Close)
		switch {
		case l.login != nil:
			for user, from := range sorted(x.login(l.login)) {
				if user == host.DefaultSession {
					user = l.user
				}
				x.end(all, user)
				resumes[start(user, "from: "+export.JS(from.Name))] = true
			}
		case closes && isLogin && at == len(f.lines)-1:
		case closes:
			for user := range sorted(all) {
				if closing.All || user == l.user {
					x.end(all, user)
				}
			}
		default:
			if x.Session = all[l.user]; x.Session == nil {
				x.Session = start(l.user)
			}
			x.writeLine(l, resumes[x.Session])
		}
	}
	return all
}

func sorted(all users) func(func(string, *export.Session) bool) {
	return func(yield func(string, *export.Session) bool) {
		for _, name := range slices.Sorted(maps.Keys(all)) {
			if !yield(name, all[name]) {
				return
			}
		}
	}
}

func (x *exporter) end(all users, user string) {
	if all[user] != nil {
		x.Close(all[user], false)
		delete(all, user)
	}
}

func (x *exporter) login(s *source) users {
	if _, isWritten := x.logins[s]; !isWritten {
		x.logins[s] = x.write(s, true)
		for _, session := range sorted(x.logins[s]) {
			x.Close(session, true)
		}
	}
	return x.logins[s]
}

func (x *exporter) sessionOptions(f *flow) (options []string) {
	if allowed := slices.Concat(f.allowed, x.settings.IgnoreErrors); len(allowed) > 0 {
		options = append(options, "allow: "+export.List(allowed))
	}
	if usual := config.Defaults(); x.settings.ViewportWidth != usual.ViewportWidth || x.settings.ViewportHeight != usual.ViewportHeight {
		options = append(options, fmt.Sprintf("viewport: { width: %d, height: %d }", x.settings.ViewportWidth, x.settings.ViewportHeight))
	}
	if x.settings.StorageStatePath != "" {
		options = append(options, "storageState: "+export.JS(home.Relative(x.Dir, x.settings.StorageStatePath)))
	}
	return options
}

// writeLine is told whether the session starts from a login, whose last page is then the first.
func (x *exporter) writeLine(l line, resumes bool) {
	x.FlowDir = l.dir
	needsPage := !slices.Contains(preparing, l.Spec.Name)
	if resumes && needsPage && !x.HasPage && l.Spec.Name != "open" {
		x.Call("resume")
		x.EndLine(l.place.String()+": open", 0)
	}
	err := export.ErrNoEqual
	if exportable, ok := l.Command.(export.Line); ok {
		err = exportable.Export(x.Spec)
	}
	if x.HasPage = x.HasPage || needsPage; err != nil {
		x.mistakes = append(x.mistakes, fmt.Sprintf("%s: %s cannot be exported: %v", l.place, l.Spec.Name, err))
	}
	timeout := int64(cmp.Or(command.CommonOf(l.Command).Timeout, x.settings.Timeout))
	if l.Spec.Name == "wait" {
		timeout = cmp.Or(timeout, l.Spec.Limit.Milliseconds())
	}
	x.EndLine(l.place.String()+": "+l.Spec.Name, timeout)
}
