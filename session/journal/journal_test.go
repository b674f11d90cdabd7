package journal

import (
	"testing"

	"pgregory.net/rapid"

	_ "agent-browser/internal/dev/seeded"
)

func TestEveryErrorIsReportedOnceOrCountedAsDropped(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var j Journal
		sent, told := 0, 0
		for range rapid.IntRange(1, 4).Draw(t, "reports") {
			for _, word := range rapid.SliceOfN(rapid.StringMatching(`[a-z]{1,3} \d`), 0, 700).Draw(t, "errors") {
				j.AddMessage(&Message{Level: "error", Text: word, Stamp: Stamp{Document: word[:1]}})
				sent++
			}
			problems, dropped := j.Problems("a", true)
			told += dropped
			for _, problem := range problems {
				if len(problem.Messages) == 0 {
					t.Fatal("a problem has no sample")
				}
				if problem.New {
					told += problem.Count
				}
			}
		}
		if told != sent || len(j.problems) > MostProblems || len(j.Messages.Entries)+j.Messages.Dropped != sent {
			t.Fatalf("told %d of %d, holding %d", told, sent, len(j.problems))
		}
	})
}
