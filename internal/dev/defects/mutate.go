package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed mutate.js
var mutator string

// mutation is some CSS on one element, and the damage that screenshots showed it to do.
type mutation struct {
	Kind, CSS, Damage string
	Index             int
}

type candidate struct {
	Index                   int
	Width, Height           float64
	HasColor, HasBackground bool
}

const lostColor = "lost colour"

var kinds = []string{"fixed width", "fixed height", "nowrap", "overflow: hidden", "negative margin", lostColor}

// invent returns no CSS for an element that has no colour to lose.
func invent(random *rand.Rand, kind string, c candidate) string {
	between := func(least, most float64) float64 { return least + random.Float64()*(most-least) }
	either := func(a, b string) string { return []string{a, b}[random.IntN(2)] }
	height := fmt.Sprintf("height: %.0fpx; min-height: 0;", c.Height*between(0.3, 0.7))
	width := func(share float64) string {
		return fmt.Sprintf("width: %.0fpx; min-width: 0; max-width: none; flex: none;", c.Width*share)
	}
	switch kind {
	case "fixed width":
		return either(width(between(0.2, 0.6)), width(between(1.3, 2.2)))
	case "fixed height":
		return height
	case "nowrap":
		return "white-space: nowrap;"
	case "overflow: hidden":
		return "overflow: hidden;" + either(height, width(between(0.3, 0.7))+"white-space: nowrap;")
	case "negative margin":
		return fmt.Sprintf("margin-%s: -%.0fpx;", either("top", "left"), between(16, 70))
	}
	if c.HasBackground {
		return "background: none;"
	} else if c.HasColor {
		return either("color: initial;", "color: white;")
	}
	return ""
}

// mutations counts, by kind, the visible breaks and those that the next step reported.
type mutations struct{ made, found map[string]int }

func (v view) evaluate(ctx context.Context, into any, script string) error {
	reply := struct {
		Result           struct{ Value any }
		ExceptionDetails json.RawMessage
	}{Result: struct{ Value any }{into}}
	if err := v.CDP(ctx, "Runtime.evaluate", map[string]any{"expression": script, "returnByValue": true}, &reply); err != nil || reply.ExceptionDetails == nil {
		return err
	}
	return errors.New(string(reply.ExceptionDetails))
}

func (m *mutations) measure(ctx context.Context, v view) error {
	if m.made == nil {
		m.made, m.found = map[string]int{}, map[string]int{}
	}
	if err := v.evaluate(ctx, nil, mutator); err != nil {
		return err
	}
	// Finding the mutations takes far longer than judging them.
	var breaks []mutation
	file := filepath.Join(*out, fmt.Sprintf("%s.seed%d.json", v.name, *seed))
	if kept, err := os.ReadFile(file); err != nil || json.Unmarshal(kept, &breaks) != nil {
		if breaks, err = v.findBreaks(ctx); err != nil {
			return err
		}
		encoded, _ := json.Marshal(breaks) // plain values
		if err := os.WriteFile(file, encoded, 0o644); err != nil {
			return err
		}
	}
	for _, b := range breaks {
		found, err := v.isReported(ctx, b)
		if err != nil {
			return err
		}
		if m.made[b.Kind]++; found {
			m.found[b.Kind]++
		}
	}
	return nil
}

// findBreaks tries seeded mutations, and keeps those that do visible damage.
func (v view) findBreaks(ctx context.Context) (breaks []mutation, err error) {
	var candidates []candidate
	if err := v.evaluate(ctx, &candidates, "mutator.candidates()"); err != nil || len(candidates) == 0 {
		return nil, err
	}
	random := rand.New(rand.NewPCG(*seed, uint64(crc32.ChecksumIEEE([]byte(v.name)))))
	for i := range *attempts {
		b := mutation{Kind: kinds[i%len(kinds)]}
		for tries := 0; b.CSS == "" && tries < 20; tries++ {
			c := candidates[random.IntN(len(candidates))]
			b.Index, b.CSS = c.Index, invent(random, b.Kind, c)
		}
		if b.Damage, err = v.damageOf(ctx, b); err != nil {
			return nil, err
		} else if b.Damage != "" {
			breaks = append(breaks, b)
		}
	}
	return breaks, nil
}

func (v view) damageOf(ctx context.Context, b mutation) (_ string, err error) {
	var widthBefore, widthAfter int
	if err := errors.Join(v.evaluate(ctx, &widthBefore, fmt.Sprintf("mutator.aim(%d)", b.Index)), v.step(ctx).err); err != nil {
		return "", err
	}
	var before, after look
	err = v.evaluate(ctx, &widthAfter, fmt.Sprintf("mutator.apply(%q)", b.CSS))
	isCompared := err == nil && widthAfter >= 0 && widthAfter < widthBefore+8
	if isCompared {
		after, err = v.look(ctx, b.Kind == lostColor)
	}
	if err = errors.Join(err, v.evaluate(ctx, nil, "mutator.undo()")); err != nil || widthAfter < 0 {
		return "", err
	} else if !isCompared {
		// A page that scrolled sideways before has had its finding.
		if widthBefore > v.width+2 {
			return "", nil
		}
		return "the page scrolls sideways", nil
	}
	before, err = v.look(ctx, b.Kind == lostColor)
	return damage(before, after, b.Kind == lostColor), err
}

type stepped struct {
	findings []finding
	err      error
}

// step does nothing but report.
func (v view) step(ctx context.Context) stepped {
	r, err := v.run(ctx, "act", "wait:40", "--no-state")
	return stepped{r.Layout, err}
}

// isReported says whether the step after a mutation prints a finding. A miss leaves a screenshot.
func (v view) isReported(ctx context.Context, b mutation) (bool, error) {
	err := errors.Join(v.evaluate(ctx, nil, fmt.Sprintf("mutator.aim(%d)", b.Index)), v.step(ctx).err, v.evaluate(ctx, nil, fmt.Sprintf("mutator.apply(%q)", b.CSS)))
	after := v.step(ctx)
	if err = errors.Join(err, after.err); err == nil && len(after.findings) == 0 {
		name := fmt.Sprintf("missed-%s-%d", v.name, b.Index)
		fmt.Printf("%s: %s %s\n", name, b.CSS, b.Damage)
		err = errors.Join(v.evaluate(ctx, nil, "mutator.mark()"), v.photograph(ctx, "css=[data-mutated]", name), v.evaluate(ctx, nil, "mutator.paint()"))
	}
	return len(after.findings) > 0, errors.Join(err, v.evaluate(ctx, nil, "mutator.undo()"))
}

func (m *mutations) summary() string {
	var lines []string
	made, found := 0, 0
	for _, kind := range slices.Sorted(maps.Keys(m.made)) {
		made, found = made+m.made[kind], found+m.found[kind]
		lines = append(lines, fmt.Sprintf("%s: %d of %d", kind, m.found[kind], m.made[kind]))
	}
	return fmt.Sprintf("%d of %d visible breaks were found (%s)", found, made, strings.Join(lines, ", "))
}
