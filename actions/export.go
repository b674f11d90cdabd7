package actions

import (
	"cmp"
	"errors"
	"strconv"

	"agent-browser/internal/base/home"
	"agent-browser/internal/flow/export"
	"agent-browser/session/input"
)

// exporter writes one action into a Playwright spec.
type exporter func(*export.Spec, Action) error

// Export writes the action into a Playwright spec, or says why it cannot.
func (a Action) Export(s *export.Spec) error {
	if a.export == nil {
		return export.ErrNoEqual
	}
	return a.export(s, a)
}

// exportAsCall calls the support code's function of the same name, with the action's parts in their order.
func exportAsCall(s *export.Spec, a Action) error {
	if a.Value == nil {
		return exportWith(s, a)
	}
	return exportWith(s, a, export.JS(*a.Value))
}

// exportWith is exportAsCall with expressions in place of the value.
func exportWith(s *export.Spec, a Action, values ...string) (err error) {
	var arguments []string
	for _, wanted := range a.Targets {
		written, failure := export.Target(wanted)
		arguments, err = append(arguments, written), cmp.Or(err, failure)
	}
	for _, word := range a.Words {
		if number, notNumber := strconv.Atoi(word); notNumber == nil {
			arguments = append(arguments, strconv.Itoa(number))
		} else {
			arguments = append(arguments, export.JS(word))
		}
	}
	s.Call(a.Name, append(arguments, values...)...)
	return err
}

func exportWithMouse(s *export.Spec, a Action) error {
	if s.HasTouch {
		return errors.New("an export can tap, but cannot hold or swipe")
	}
	return exportAsCall(s, a)
}

func exportPress(s *export.Spec, a Action) error {
	return exportWith(s, a, export.JS(input.Shifted(*a.Value)))
}

func exportUpload(s *export.Spec, a Action) error {
	paths := home.ResolveList(s.FlowDir, *a.Value)
	for i := range paths {
		paths[i] = s.Path(paths[i])
	}
	return exportWith(s, a, export.List(paths))
}

func exportNavigate(s *export.Spec, a Action) error {
	address, err := s.URL(*a.Value)
	return cmp.Or(err, exportWith(s, a, address))
}
