package coverage

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"agent-browser/internal/source"
)

// judged is a line that holds HIT, which notes that it ran.
type judged struct {
	text   string
	didRun bool
	state  State
}

// runInV8 runs scripts in Node, whose counters are the browser's.
func runInV8(t *testing.T, written []string) (all [][]judged) {
	scripts := make([]string, len(written))
	for i := range written {
		for number, line := range Lines(written[i]) {
			scripts[i] += strings.Replace(line, "HIT", fmt.Sprintf("hit(%d)", number), 1) + "\n"
		}
	}
	input, _ := json.Marshal(scripts)
	node := exec.Command("node", "testdata/count.js")
	node.Stdin = bytes.NewReader(input)
	output, err := node.CombinedOutput()
	var runs []struct {
		Hits      []int
		Functions []Function
	}
	if err != nil || json.Unmarshal(output, &runs) != nil {
		t.Fatal(err, string(output))
	}
	for i, text := range scripts {
		script := newScript(text, []source.Original{verbatim(text, "app.js", text, 0)})
		ledger := &Ledger{unsaved: map[*Script]bool{}, latest: map[string]*Script{}}
		ledger.Count([]Counted{{Script: script, Functions: runs[i].Functions}})
		record, lines := script.records()[script.files[0]], []judged{}
		for number, line := range Lines(written[i]) {
			if column := strings.Index(line, "HIT"); column >= 0 {
				lines = append(lines, judged{fmt.Sprint(number+1, ": ", line), slices.Contains(runs[i].Hits, number), record[number].StateAt(column)})
			}
		}
		all = append(all, lines)
	}
	return all
}

func TestWhatTheCountersPassOverHasNotRun(t *testing.T) {
	// A line has run unless its comment says otherwise.
	scripts := []string{
		`function inner() {
			boom(HIT)
			HIT // in doubt
		}
		function say(text) {
			HIT
			HIT
		}
		try { inner(); say("saved") } catch { say("failed") }
		HIT`,

		`function refuse() { throw new Error("if (a) { try") }
		function save() {
			HIT;
			refuse(HIT);
			HIT; // never
		}
		quietly(save);`,

		`const api = { check(ok) { if (!ok) throw new Error() } };
		try {
			HIT;
			HIT;
			(0, api["check"])(HIT);
			HIT; // never
		} catch {}`,

		`async function load() {
			HIT;
			HIT;
			await null;
			boom(HIT);
			HIT; // in doubt
		}
		const show = () => HIT;
		load().then(() => {
			HIT; // never
		}).catch(show);`,

		`function safely(work) { try { work() } catch {} }
		function main() {
			safely(() => {
				boom(HIT, /}/, ` + "`${{}}{`" + `);
				HIT; // in doubt
			});
			HIT;
		}
		main();`,

		`let form = null;
		form?.submit(
			HIT // never
		).then(")",
			HIT // never
		);
		HIT;`,

		`function parse(text) {
			JSON.parse(text, HIT);
			HIT;
		}
		function unrelated() {
			HIT;
			HIT;
		}
		unrelated();
		for (const text of ["1", "{"]) try { parse(text) } catch {}`,
	}
	for _, lines := range runInV8(t, scripts) {
		for _, line := range lines {
			_, comment, _ := strings.Cut(line.text, " // ")
			if want := map[string]State{"": Ran, "in doubt": InDoubt, "never": NeverRan}[comment]; line.state != want || line.didRun != (want == Ran) {
				t.Errorf("%+v", line)
			}
		}
	}
}

// program writes random functions, each of which calls only later ones.
type program struct {
	*rand.Rand
	isAsync []bool
	throws  bool
}

func (p program) body(function, depth int) (text string) {
	block := func() string { return "{\n" + p.body(function, depth+1) + "}" }
	for range 1 + p.IntN(4) {
		callee := function + 1 + p.IntN(2)
		switch choice := p.IntN(16 - 6*min(depth/2, 1)); {
		case choice < 4 && callee < len(p.isAsync) && !p.isAsync[callee]:
			text += fmt.Sprintf("f%d(HIT)\n", callee)
		case choice < 4 && callee < len(p.isAsync) && p.isAsync[function]:
			text += fmt.Sprintf("await f%d(HIT);\n", callee)
		case choice == 4 && p.throws:
			text += "boom(HIT);\n"
		case choice == 5 && p.throws:
			text += fmt.Sprintf("if (%v) throw new Error(HIT);\n", p.IntN(2) == 0)
		case choice == 10:
			text += fmt.Sprintf("if (hit() || %v) %s else %s\n", p.IntN(2) == 0, block(), block())
		case choice == 11:
			text += "for (const item of [1, 2]) " + block() + "\n"
		case choice == 12:
			text += "try " + block() + " catch " + block() + "\n"
		case choice == 13:
			text += "try " + block() + " finally {\nHIT\n}\n"
		case choice == 14:
			text += fmt.Sprintf("switch (%d) {\ncase 0:\n%sbreak;\ndefault:\n%s}\n", p.IntN(2), p.body(function, depth+1), p.body(function, depth+1))
		default:
			text += "HIT\n"
		}
	}
	return text
}

func TestNoLineCountsAsRunThatDidNot(t *testing.T) {
	var scripts []string
	for seed := range uint64(300) {
		p := program{Rand: rand.New(rand.NewPCG(seed, 0)), throws: seed%4 > 0}
		p.isAsync = []bool{true, p.IntN(2) == 0, p.IntN(3) == 0, false, false}
		script := ""
		for i, isAsync := range p.isAsync {
			script += fmt.Sprintf("%sfunction f%d() {\n%s}\n", map[bool]string{true: "async "}[isAsync], i, p.body(i, 0))
		}
		scripts = append(scripts, script+"f0().catch(() => {});")
	}
	ran, doubted := 0, 0
	for seed, lines := range runInV8(t, scripts) {
		for _, line := range lines {
			if line.didRun && (line.state == NeverRan || line.state == InDoubt && seed%4 == 0) || !line.didRun && line.state == Ran {
				t.Errorf("%+v in\n%s", line, scripts[seed])
				break
			}
			if line.didRun {
				ran, doubted = ran+1, doubted+int(Ran-line.state)
			}
		}
	}
	if doubted*5 > ran {
		t.Errorf("%d of the %d lines that ran are in doubt", doubted, ran)
	}
}
