package actions

import (
	"math"
	"strconv"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/page"
	"agent-browser/internal/target"
	"agent-browser/session"
)

const (
	// An app that renders late loses some of a burst of keys, so the distance is measured again.
	mostSliderRounds = 12
	mostSliderKeys   = 400
)

// sliderKeys are the pairs of keys that raise and lower a slider. Not every slider takes both.
var sliderKeys = [][2]string{{"ArrowUp", "ArrowDown"}, {"ArrowRight", "ArrowLeft"}}

// slider moves a slider or a spin button that is no native input, with the keys that ARIA gives it.
type slider struct {
	st     *step
	target target.Target
	found  aimed
	// now is nil once the slider can no longer be read.
	now *page.Field
}

func (st *step) slideTo(target target.Target, found aimed, written string) error {
	wanted, err := strconv.ParseFloat(written, 64)
	if err != nil || math.IsNaN(wanted) || math.IsInf(wanted, 0) {
		return fault.New(fault.ValueRefused, "%s does not take %s", found, text.Quote(text.Clip(written, 60))).WithHint("write it as %s", valueFormats["range"])
	}
	s := &slider{st, target, found, &found.field}
	if s.isAt(wanted) {
		st.note("already so")
		return nil
	}
	for _, keys := range sliderKeys {
		if moved, err := s.approach(wanted, keys); err != nil || s.now == nil {
			return err
		} else if moved {
			break
		}
	}
	if !s.isAt(wanted) {
		return fault.New(fault.ValueRefused, "%s does not reach %s: the arrow keys left it at %s", found, written, text.Quote(s.now.RawValue)).
			WithHint("write it as %s, or use drag:", valueFormats["range"])
	}
	if s.now.Value != written {
		st.note("now " + text.Quote(text.Clip(s.now.Value, longestShownValue)))
	}
	return nil
}

func (s *slider) value() float64 {
	value, _ := strconv.ParseFloat(s.now.RawValue, 64) // one that is no number never moves, and is refused for that
	return value
}

func (s *slider) isAt(wanted float64) bool {
	return math.Abs(s.value()-wanted) <= 1e-9*max(1, math.Abs(wanted))
}

// approach measures the stride of one key, and then presses it as often as the distance needs.
func (s *slider) approach(wanted float64, keys [2]string) (moved bool, err error) {
	stride, presses := 0.0, 1
	for range mostSliderRounds {
		before, key, sign := s.value(), keys[0], 1.0
		// The stride is negative for a slider that runs the other way.
		if (wanted < before) != (stride < 0) {
			key, sign = keys[1], -1
		}
		if err := s.press(key, presses); err != nil || s.now == nil || s.value() == before {
			return moved, err
		}
		if moved = true; stride == 0 {
			stride = (s.value() - before) * sign
		}
		if presses = int(min(math.Round(math.Abs((wanted-s.value())/stride)), mostSliderKeys)); presses == 0 {
			break
		}
	}
	return moved, nil
}

func (s *slider) press(key string, times int) (err error) {
	st := s.st
	err = st.input(nil, true, func(tab *session.Tab) error {
		err := st.focus(s.found.Match, false)
		for i := 0; i < times && err == nil; i++ {
			st.nextPhase(st.limit())
			err = tab.Press(st.ctx, key)
		}
		return err
	})
	if err == nil {
		s.now, err = st.readBack(s.target, s.found)
	}
	return err
}
