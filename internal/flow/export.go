package flow

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/home"
	"agent-browser/internal/base/text"
	"agent-browser/internal/base/urls"
	"agent-browser/internal/command"
	"agent-browser/internal/flow/export"
	"agent-browser/internal/flow/format"
)

// Export prints a flow as a spec.
type Export struct {
	File    string `arg:"" placeholder:"FILE" help:"The flow."`
	BaseURL string `placeholder:"URL" help:"Write this into the spec (default: the baseURL setting, else Playwright's own)."`
	command.Output
}

type exported struct {
	Spec string `json:"spec"`
}

func (e exported) Text() string { return e.Spec }

// RunLocally implements command.Local.
func (e *Export) RunLocally(_ context.Context, here command.Surroundings) (command.Result, error) {
	r := &reader{dir: here.Dir}
	source := r.readFlow(home.Resolve(here.Dir, e.File))
	if source == nil {
		return nil, refuse(r.mistakes)
	}
	f, mistakes := load(source, func(name string) (string, bool) { return format.VariableStart + name + format.VariableEnd, true })
	s := &export.Spec{FlowDir: f.dir, Dir: here.Dir}
	if base := cmp.Or(e.BaseURL, here.Settings.BaseURL); base != "" {
		address, err := urls.Resolver{Dir: here.Dir}.Resolve(base)
		if err = cmp.Or(err, s.Use("baseURL: "+export.JS(address))); err != nil {
			return nil, err
		}
	}
	for _, l := range f.lines {
		s.Timeout = cmp.Or(time.Duration(command.CommonOf(l.Command).Timeout)*time.Millisecond, l.Spec.Limit)
		err := export.ErrNoEqual
		if exportable, ok := l.Command.(export.Line); ok {
			err = exportable.Export(s)
		}
		if err != nil {
			mistakes = append(mistakes, fmt.Sprintf("%s:%d: %s cannot be exported: %v", f.name, l.Number, l.Spec.Name, err))
		}
	}
	if len(mistakes) > 0 {
		return nil, fault.New(fault.Usage, "%s has %s", f.name, text.Count(len(mistakes), "line")+" that cannot be exported").WithDetails(mistakes...).WithHint("change or remove them")
	}
	return exported{s.Render(f.name, slices.Concat(f.allowed, here.Settings.IgnoreErrors))}, nil
}
