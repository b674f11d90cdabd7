package flow

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"encoding/xml"
	"fmt"
	"html/template"
	"net/http"
	"slices"
	"strings"

	"agent-browser/internal/base/styled"
)

//go:embed report.html
var reportTemplate string

func seconds(millis int64) string { return fmt.Sprintf("%.3f", float64(millis)/1000) }

func junit(all *summary) ([]byte, error) {
	type failure struct {
		Type    string `xml:"type,attr"`
		Message string `xml:"message,attr"`
		Report  string `xml:",chardata"`
	}
	type testCase struct {
		Name    string   `xml:"name,attr"`
		Class   string   `xml:"classname,attr"`
		File    string   `xml:"file,attr"`
		Time    string   `xml:"time,attr"`
		Failure *failure `xml:"failure"`
	}
	type totals struct {
		Name     string `xml:"name,attr"`
		Tests    int    `xml:"tests,attr"`
		Failures int    `xml:"failures,attr"`
		Time     string `xml:"time,attr"`
	}
	var document struct {
		XMLName xml.Name `xml:"testsuites"`
		totals
		Suite struct {
			totals
			Cases []testCase `xml:"testcase"`
		} `xml:"testsuite"`
	}
	document.totals = totals{"agent-browser", len(all.Flows), all.Failed, seconds(all.Millis)}
	document.Suite.totals = document.totals
	for _, done := range all.Flows {
		one := testCase{Name: done.File, Class: "flows", File: done.File, Time: seconds(done.Millis)}
		if !done.OK {
			written, _ := styled.Join(done.lines())
			one.Failure = &failure{string(done.Error.Code), fmt.Sprintf("%s:%d: %s", done.File, done.Line, done.Error.Message), written}
		}
		document.Suite.Cases = append(document.Suite.Cases, one)
	}
	content, err := xml.MarshalIndent(document, "", "  ")
	return slices.Concat([]byte(xml.Header), content, []byte("\n")), err
}

type styledLine struct {
	Class, Text string
}

var classOfTone = map[styled.Tone]string{styled.Added: "added", styled.Altered: "altered", styled.Gone: "gone", styled.Bad: "bad"}

// digest keeps of a report what a reader wants first: its steps, events, changes and errors.
func digest(output []styled.Line) (lines []styledLine) {
	for _, line := range output {
		if line.Tone == styled.Added || line.Tone == styled.Altered || line.Tone == styled.Gone {
			line.Text = strings.TrimSpace(line.Text)
		}
		if line.Tone != styled.Context && line.Tone != styled.Heading {
			lines = append(lines, styledLine{classOfTone[line.Tone], line.Text})
		}
	}
	return lines
}

func htmlReport(all *summary) ([]byte, error) {
	page, err := template.New("report").Funcs(template.FuncMap{
		"digest": digest,
		"whole": func(lines []styled.Line) string {
			whole, _ := styled.Join(lines)
			return whole
		},
		"embedded": func(data []byte) template.URL {
			return template.URL("data:" + http.DetectContentType(data) + ";base64," + base64.StdEncoding.EncodeToString(data))
		},
	}).Parse(reportTemplate)
	if err != nil {
		return nil, err
	}
	failedFirst := *all
	failedFirst.Flows = slices.Concat(
		slices.DeleteFunc(slices.Clone(all.Flows), func(r *result) bool { return r.OK }), slices.DeleteFunc(slices.Clone(all.Flows), func(r *result) bool { return !r.OK }))
	var out bytes.Buffer
	err = page.Execute(&out, &failedFirst)
	return out.Bytes(), err
}
