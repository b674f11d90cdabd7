package results

import (
	"encoding/xml"
	"fmt"
	"slices"

	"agent-browser/internal/base/fault"
)

type junitProblem struct {
	Type    string `xml:"type,attr"`
	Message string `xml:"message,attr"`
	Report  string `xml:",chardata"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Time    string        `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
}

type junitTotals struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Time     string `xml:"time,attr"`
}

func seconds(millis int64) string { return fmt.Sprintf("%.3f", float64(millis)/1000) }

func junit(all run, _ string) ([]byte, error) {
	var cases []junitCase
	for _, done := range all.Flows {
		one := junitCase{Name: done.File, Class: "flows", File: done.File, Time: seconds(done.Millis)}
		if !done.OK {
			one.Failure = &junitProblem{string(done.Error.Code), fmt.Sprintf("%s: %s", done.Last().Place, done.Error.Message), joined(done.Lines())}
		}
		cases = append(cases, one)
	}
	failures := all.Failed
	for _, check := range all.Checks {
		one := junitCase{Name: check.Name, Class: "checks", Time: seconds(check.Millis)}
		if !check.OK {
			one.Failure, failures = &junitProblem{string(fault.TestFailed), check.Message, check.Whole()}, failures+1
		}
		cases = append(cases, one)
	}
	if all.Stopped != nil {
		failures++
		cases = append(cases, junitCase{Name: "the run", Class: "agent-browser", Time: seconds(0), Failure: &junitProblem{string(all.Stopped.Code), all.Stopped.Message, all.Reason()}})
	}
	var document struct {
		XMLName xml.Name `xml:"testsuites"`
		junitTotals
		Suite struct {
			junitTotals
			Cases []junitCase `xml:"testcase"`
		} `xml:"testsuite"`
	}
	document.junitTotals = junitTotals{"agent-browser", len(cases), failures, seconds(all.Millis)}
	document.Suite.junitTotals, document.Suite.Cases = document.junitTotals, cases
	content, err := xml.MarshalIndent(document, "", "  ")
	return slices.Concat([]byte(xml.Header), content, []byte("\n")), err
}
