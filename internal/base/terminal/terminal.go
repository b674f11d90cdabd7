// Package terminal writes to the user, with colour and progress only where there is a terminal.
package terminal

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"agent-browser/internal/base/styled"

	"github.com/charmbracelet/lipgloss"
	"github.com/mattn/go-isatty"
)

const (
	// Work that ends sooner than this shows no progress.
	progressDelay = 300 * time.Millisecond
	spinnerPace   = 80 * time.Millisecond
	eraseLine     = "\r\x1b[K"
)

var spinner = []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")

// Terminal is the process's three streams.
type Terminal struct {
	In       io.Reader
	Out, Err io.Writer

	outIsTerminal, errIsTerminal bool

	mu     sync.Mutex
	status string
	drawn  bool
}

// New wraps the streams.
func New(in io.Reader, out, err *os.File) *Terminal {
	return &Terminal{In: in, Out: out, Err: err, outIsTerminal: isatty.IsTerminal(out.Fd()), errIsTerminal: isatty.IsTerminal(err.Fd())}
}

// Into is a Terminal that only collects what is written.
func Into(to io.Writer) *Terminal { return &Terminal{In: strings.NewReader(""), Out: to, Err: to} }

// Print writes lines of the result.
func (t *Terminal) Print(lines ...styled.Line) error { return t.write(t.Out, t.outIsTerminal, lines) }

// Warn writes lines that are not the result. There is nowhere to tell of a failure to do so.
func (t *Terminal) Warn(lines ...styled.Line) { _ = t.write(t.Err, t.errIsTerminal, lines) }

// Tell is Warn for a plain line.
func (t *Terminal) Tell(line string) { t.Warn(styled.Line{Text: line, Tone: styled.Plain}) }

func (t *Terminal) write(to io.Writer, isTerminal bool, lines []styled.Line) error {
	if len(lines) == 0 {
		return nil
	}
	if isTerminal {
		lines = colour(lipgloss.NewRenderer(to), lines)
	}
	content, _ := styled.Join(lines)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.erase()
	_, err := io.WriteString(to, content+"\n")
	return err
}

func (t *Terminal) erase() {
	if t.drawn {
		_, _ = io.WriteString(t.Err, eraseLine)
		t.drawn = false
	}
}

// Progress shows a status line with a spinner until done is called. SetStatus changes its text.
func (t *Terminal) Progress(status string) (done func()) {
	if !t.errIsTerminal {
		return func() {}
	}
	t.SetStatus(status)
	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for frame, pause := 0, progressDelay; ; frame, pause = frame+1, spinnerPace {
			select {
			case <-time.After(pause):
			case <-stop:
				return
			}
			t.mu.Lock()
			_, _ = fmt.Fprintf(t.Err, "%s%c %.76s", eraseLine, spinner[frame%len(spinner)], t.status)
			t.drawn = true
			t.mu.Unlock()
		}
	}()
	return sync.OnceFunc(func() {
		close(stop)
		<-stopped
		t.mu.Lock()
		defer t.mu.Unlock()
		t.erase()
	})
}

// SetStatus changes the text of the progress line.
func (t *Terminal) SetStatus(status string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.status = status
}

// colour marks the first word of each line that has a tone.
func colour(renderer *lipgloss.Renderer, lines []styled.Line) []styled.Line {
	tint := func(color string) lipgloss.Style { return renderer.NewStyle().Foreground(lipgloss.Color(color)) }
	red, green, yellow := tint("1").Bold(true), tint("2"), tint("3")
	styles := map[styled.Tone]lipgloss.Style{
		styled.Good: green, styled.Added: green, styled.Bad: red, styled.Warning: yellow, styled.Altered: yellow, styled.Heading: renderer.NewStyle().Bold(true),
	}
	lines = slices.Clone(lines)
	for i, line := range lines {
		word, _, _ := strings.Cut(strings.TrimLeft(line.Text, " "), " ")
		if style, known := styles[line.Tone]; known && word != "" {
			lines[i].Text = strings.Replace(line.Text, word, style.Render(word), 1)
		}
	}
	return lines
}
