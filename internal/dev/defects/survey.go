package main

import (
	"context"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"time"

	"agent-browser/internal/base/picture"
)

// survey lists what is found on pages as their makers published them.
type survey struct{ views, quiet, findings int }

func (s *survey) measure(ctx context.Context, v view) error {
	r, err := v.run(ctx, "state", "--no-state", "--full")
	if err != nil {
		return err
	}
	if s.views++; len(r.Layout) == 0 {
		s.quiet++
	}
	for i, f := range r.Layout {
		s.findings++
		name := fmt.Sprintf("%s-%d", v.name, i+1)
		fmt.Printf("%s: %s\n", name, f.Message)
		if err := v.photograph(ctx, f.Target, name); err != nil {
			return err
		}
	}
	return nil
}

func (s *survey) summary() string {
	return fmt.Sprintf("%d views, %d with no finding; %d findings, each with a screenshot in %s", s.views, s.quiet, s.findings, *out)
}

func (v view) screenshot(ctx context.Context) (*image.RGBA, error) {
	var shot struct{ Base64 []byte }
	if err := v.Call(ctx, &shot, "screenshot"); err != nil {
		return nil, err
	}
	return picture.Decode(shot.Base64)
}

// photograph writes a picture of what is around an element, with its box drawn in.
func (v view) photograph(ctx context.Context, target, name string) error {
	box := func() (area image.Rectangle) {
		if element := v.Inspect(ctx, target); element != nil {
			area = image.Rect(0, 0, int(element.Box.Width), int(element.Box.Height)).Add(image.Pt(int(element.Box.X), int(element.Box.Y)))
		}
		return area
	}
	if area := box(); area.Min.Y < 0 || area.Max.Y > viewports[0][1] {
		// Scrolling to the element itself would also move a box that cuts it off.
		_, _ = v.run(ctx, "eval", fmt.Sprintf(`scrollBy({ top: %d, behavior: "instant" })`, area.Min.Y-300))
		if area = box(); area.Min.Y < 0 || area.Min.Y > viewports[0][1] {
			_, _ = v.run(ctx, "act", "scroll:"+target, "--timeout", "300") // no scrolling leads to some
		}
	}
	area := box()
	canvas, err := v.screenshot(ctx)
	if err != nil {
		return err
	}
	picture.Outline(canvas, area.Inset(-2))
	const across, down = 480, 240
	size := canvas.Bounds().Size()
	corner := image.Pt(max(0, min(area.Min.X-100, size.X-across)), max(0, min(area.Min.Y-80, size.Y-down)))
	crop := canvas.SubImage(image.Rect(0, 0, across, down).Add(corner))
	return os.WriteFile(filepath.Join(*out, name+".png"), picture.Encode(crop, 0), 0o644)
}

// audits times the audit of each view.
type audits struct{ took []time.Duration }

func (a *audits) measure(ctx context.Context, v view) error {
	var answer struct {
		Findings []finding
		Changed  []string
	}
	began := time.Now()
	if err := v.Call(ctx, &answer, "audit"); err != nil {
		return err
	}
	a.took = append(a.took, time.Since(began).Round(time.Millisecond))
	fmt.Printf("%s: %v, %d findings, %d changes left\n", v.name, a.took[len(a.took)-1], len(answer.Findings), len(answer.Changed))
	for _, f := range answer.Findings {
		if f.Kind != "axe" {
			fmt.Println("  " + f.Message)
		}
	}
	return nil
}

func (a *audits) summary() string {
	if slices.Sort(a.took); len(a.took) == 0 {
		return "no audit ran"
	}
	return fmt.Sprintf("%d audits: median %v, slowest %v", len(a.took), a.took[len(a.took)/2], a.took[len(a.took)-1])
}
