package main

import (
	"fmt"
	"math"
)

// goal is what a figure should reach: at least least, or else at most most. The zero value is no goal.
type goal struct {
	least, aim, most float64
	// why is the known cause, for when it falls short.
	why string
}

func (g goal) isMissedBy(figure float64) bool {
	return figure < g.least || g.most > 0 && figure > g.most
}

func (g goal) String() string {
	if g.most > 0 {
		return fmt.Sprintf("at most %v | ", g.most)
	}
	return fmt.Sprintf("at least %v | %v", g.least, g.aim)
}

// result is a figure, and where the time behind it went.
type result struct {
	figure  float64
	profile string
}

type score struct {
	name string
	result
	goal
}

func (b *bench) note(name string, r result, g goal) {
	if g != (goal{}) {
		b.scores = append(b.scores, score{name, r, g})
	}
}

func (b *bench) printGoals() {
	if len(b.scores) == 0 {
		return
	}
	fmt.Print("\n| Goal | Result | Required | Aim | |\n|---|--:|--:|--:|---|\n")
	var reasons string
	for _, s := range b.scores {
		verdict := "met"
		if s.isMissedBy(s.figure) {
			verdict = "falls short"
			reasons += fmt.Sprintf("\n- %s falls short. %s\n%s", s.name, s.why, s.profile)
		}
		fmt.Printf("| %s | %.2f | %s | %s |\n", s.name, s.figure, s.goal, verdict)
	}
	fmt.Print(reasons)
}

func geometricMean(ratios []float64) float64 {
	logSum := 0.0
	for _, ratio := range ratios {
		logSum += math.Log(ratio)
	}
	return math.Exp(logSum / float64(len(ratios)))
}
