package results

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"net/http"
	"os"
	"strings"

	"agent-browser/internal/base/styled"
)

//go:embed report.html
var reportTemplate string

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

func dataURL(mediaType string, data []byte) template.URL {
	return template.URL("data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(data))
}

func duration(millis int64) string {
	if millis < 1000 {
		return fmt.Sprint(millis, " ms")
	}
	return fmt.Sprintf("%.1f s", float64(millis)/1000)
}

func htmlReport(all run, _ string) ([]byte, error) {
	page, err := template.New("report").Funcs(template.FuncMap{
		"digest": digest, "whole": joined, "duration": duration,
		"picture": func(data []byte) template.URL { return dataURL(http.DetectContentType(data), data) },
		"video": func(path string) (template.URL, error) {
			data, err := os.ReadFile(path)
			return dataURL("video/mp4", data), err
		},
	}).Parse(reportTemplate)
	if err != nil {
		return nil, err
	}
	all.Flows = all.failuresFirst()
	var out bytes.Buffer
	err = page.Execute(&out, &all)
	return out.Bytes(), err
}
