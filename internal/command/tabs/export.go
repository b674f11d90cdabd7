package tabs

import (
	"strconv"

	"agent-browser/internal/flow/export"
)

// Export implements export.Line.
func (t *New) Export(s *export.Spec) error {
	if len(t.URLs) == 0 {
		s.Call("newTab")
	}
	for _, written := range t.URLs {
		address, err := s.URL(written)
		if err != nil {
			return err
		}
		s.Call("newTab", address)
	}
	return nil
}

// Export implements export.Line.
func (t *Switch) Export(s *export.Spec) error { return exportWithID(s, "switchTab", t.ID) }

// Export implements export.Line.
func (t *Close) Export(s *export.Spec) error { return exportWithID(s, "closeTab", t.ID) }

func exportWithID(s *export.Spec, name, id string) error {
	if number, err := strconv.Atoi(id); err == nil {
		id = strconv.Itoa(number)
	} else if id != "" {
		return export.ErrNoEqual
	}
	s.Call(name, id)
	return nil
}
