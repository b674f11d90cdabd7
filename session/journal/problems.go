package journal

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"agent-browser/internal/base/lazy"
	"agent-browser/internal/base/text"
)

const mostSamples = 3

// Words with a digit are what varies between repeats: counters, ids and times.
var varying = lazy.Regexp(`[\w.-]*\d[\w.-]*`)

// WithoutNumbers is the same for the repeats of one error.
func WithoutNumbers(written string) string { return varying().ReplaceAllString(written, "#") }

// problem is an error and its repeats.
type problem struct {
	key      string
	stamp    Stamp
	messages []*Message
	requests []*Request
	count    int
	reported int
	// fresh counts the samples, at the front, that came since the last report.
	fresh int
	last  time.Time
}

// Problem is an error and its repeats, as a report shows it. It has messages or requests, never both.
type Problem struct {
	Stamp
	Messages []Message
	Requests []Request
	Count    int
	New      bool
	// Last is when it last happened.
	Last time.Time
	key  string
}

func (j *Journal) addConsoleProblem(message *Message) bool {
	if j.foldIntoEarlier(message) {
		return false
	}
	place := ""
	if len(message.Frames) > 0 {
		place = message.Frames[0].String()
	}
	shape := WithoutNumbers(text.Head(message.Text, 300))
	p := j.problemFor(message.Stamp, "console "+place+shape, "console "+place+text.Head(shape, 12))
	// Objects are read later, so two messages that hold one may yet differ.
	return p != nil && sample(p, &p.messages, message, func(other *Message) bool {
		return other.Text == message.Text && !strings.Contains(message.Text, "…")
	})
}

// AddServerError records an exception that the dev server logged at that time.
func (j *Journal) AddServerError(message *Message, at time.Time) {
	shape := "server " + WithoutNumbers(message.Text)
	if p := j.problemFor(message.Stamp, shape, text.Head(shape, 20)); p != nil {
		p.last, message.OfServer = at, true
		sample(p, &p.messages, message, func(other *Message) bool { return other.Text == message.Text })
	}
}

// One failure is one entry, though frameworks log what they then throw, and a failed fetch also rejects.
func (j *Journal) foldIntoEarlier(message *Message) bool {
	for _, p := range slices.Backward(j.problems[max(0, len(j.problems)-8):]) {
		if p.count == p.reported || p.stamp != message.Stamp {
			continue
		}
		if len(p.requests) > 0 {
			if failed := p.requests[0]; message.Thrown && failed.Failure != "" && message.Text == "TypeError: Failed to fetch" {
				failed.Frames = message.Frames
				return true
			}
			continue
		}
		earlier := p.messages[0]
		logged, thrown := earlier, message
		if earlier.Thrown {
			logged, thrown = message, earlier
		}
		sameError := len(thrown.Frames) > 0 && len(logged.Frames) > 0 && thrown.Frames[0] == logged.Frames[0]
		if earlier.Thrown != message.Thrown && sameError && strings.Contains(logged.Text, thrown.Text) {
			return true
		}
	}
	return false
}

// AddFailure records a request that failed or got a 4xx or 5xx, and says whether a report may show it.
func (j *Journal) AddFailure(request *Request, stamp Stamp) bool {
	address, _, _ := strings.Cut(text.Head(request.URL, 300), "?")
	outcome := fmt.Sprint(request.Status, request.Failure, request.Method, request.Mocked)
	p := j.problemFor(stamp, outcome+WithoutNumbers(address), outcome)
	// Bodies come later, so two requests to one URL may yet differ.
	return p != nil && sample(p, &p.requests, request, func(*Request) bool { return false })
}

func sample[T any](p *problem, samples *[]*T, entry *T, same func(*T) bool) bool {
	if p.fresh == mostSamples || slices.ContainsFunc((*samples)[:p.fresh], same) {
		return false
	}
	*samples = slices.Insert(slices.DeleteFunc(*samples, same), p.fresh, entry)
	*samples = (*samples)[:min(len(*samples), mostSamples)]
	p.fresh++
	return true
}

// problemFor counts one occurrence. In a flood of distinct errors it falls back on the coarse key,
// so that room remains for an error of another kind.
func (j *Journal) problemFor(stamp Stamp, key, coarseKey string) *problem {
	place := fmt.Sprint(stamp.Tab, stamp.Document)
	p := j.byKey[place+key]
	if p == nil && len(j.problems) >= MostProblems/2 && !j.forgetOldest() {
		key = coarseKey
		p = j.byKey[place+key]
	}
	if p == nil {
		if len(j.problems) >= MostProblems {
			j.dropped++
			return nil
		}
		if j.byKey == nil {
			j.byKey = map[string]*problem{}
		}
		p = &problem{key: place + key}
		j.byKey[p.key] = p
		j.problems = append(j.problems, p)
	}
	if p.count == p.reported {
		p.stamp = stamp
	}
	p.count, p.last = p.count+1, time.Now()
	return p
}

func (j *Journal) forgetOldest() bool {
	at := slices.IndexFunc(j.problems, func(p *problem) bool { return p.count == p.reported })
	if at < 0 {
		return false
	}
	delete(j.byKey, j.problems[at].key)
	j.problems = slices.Delete(j.problems, at, at+1)
	return true
}

// Forget removes the errors that a request caused, for a try that is made again.
func (j *Journal) Forget(document string) {
	j.forget(func(p *problem) bool { return p.stamp.Document == document })
}

// ForgetFixed removes an error, unless it has happened again since it was listed.
func (j *Journal) ForgetFixed(fixed Problem) {
	j.forget(func(p *problem) bool { return p.key == fixed.key && p.last.Equal(fixed.Last) })
}

func (j *Journal) forget(isMeant func(*problem) bool) {
	j.problems = slices.DeleteFunc(j.problems, func(p *problem) bool {
		if !isMeant(p) {
			return false
		}
		delete(j.byKey, p.key)
		return true
	})
}

// ForgetStep removes the errors of a step that have not been reported.
func (j *Journal) ForgetStep(label string) {
	for _, p := range j.problems {
		if p.stamp.Step == label {
			p.messages, p.requests = p.messages[min(p.fresh, len(p.messages)):], p.requests[min(p.fresh, len(p.requests)):]
			p.count, p.fresh = p.reported, 0
		}
	}
	j.forget(func(p *problem) bool { return p.count == 0 })
}

// Problems lists the unreported errors of every document, and the reported ones of this one.
// With take, they count as reported from now on.
func (j *Journal) Problems(document string, take bool) (problems []Problem, dropped int) {
	for _, p := range j.problems {
		isNew := p.count > p.reported
		if !isNew && p.stamp.Document != document {
			continue
		}
		shown := Problem{Stamp: p.stamp, Count: p.count, New: isNew, Last: p.last, key: p.key}
		samples := mostSamples
		if isNew {
			shown.Count, samples = p.count-p.reported, p.fresh
		}
		for _, message := range p.messages[:min(samples, len(p.messages))] {
			shown.Messages = append(shown.Messages, *message)
		}
		for _, request := range p.requests[:min(samples, len(p.requests))] {
			shown.Requests = append(shown.Requests, *request)
		}
		problems = append(problems, shown)
		if take {
			p.reported, p.fresh = p.count, 0
		}
	}
	dropped = j.dropped
	if take {
		j.dropped = 0
	}
	return problems, dropped
}
