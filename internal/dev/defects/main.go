// Command defects measures the layout checks on published templates and on the corpus. docs/audit.md explains its figures.
//
//	defects survey   lists the findings of each page as it is, with a screenshot of each
//	defects mutate   breaks each page with seeded CSS, and counts the breaks that are found
//	defects audit    times the audit of each page
//	defects serve    prints each site's URL, and serves until interrupted
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"agent-browser/internal/dev/corpus/apps"
	"agent-browser/internal/dev/corpus/driver"
)

var (
	binary   = flag.String("binary", "bin/agent-browser", "the program to measure")
	sites    = flag.String("sites", "main", "templates, their sets, and app:NAME for apps and sets of the corpus")
	out      = flag.String("out", filepath.Join(os.TempDir(), "agent-browser-defects"), "the folder for the evidence, which also keeps the mutations for the next run")
	seed     = flag.Uint64("seed", 1, "the seed of the mutations")
	attempts = flag.Int("attempts", 6, "the mutations to try on each view")
)

var viewports = [][2]int{{360, 740}, {1280, 800}}

// view is one page at one width.
type view struct {
	*driver.Browser
	name  string
	width int
}

// measurement looks at each view in turn, and then sums up.
type measurement interface {
	measure(ctx context.Context, v view) error
	summary() string
}

type finding struct{ Kind, Message, Target string }

type report struct {
	Error  *driver.Failure
	Layout []finding
}

func (v view) run(ctx context.Context, args ...string) (r report, err error) {
	if err = v.Call(ctx, &r, args...); err == nil && r.Error != nil {
		err = r.Error
	}
	return r, err
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

func run(mode string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	chosen, err := choose(*sites)
	if err = errors.Join(err, os.MkdirAll(*out, 0o755)); err != nil {
		return err
	}
	if mode == "serve" {
		return serve(ctx, chosen)
	}
	m := map[string]measurement{"survey": &survey{}, "mutate": &mutations{}, "audit": &audits{}}[mode]
	if m == nil {
		return errors.New("usage: defects [FLAGS] survey|mutate|audit|serve")
	}
	for _, s := range chosen {
		if err := visit(ctx, s, m); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	fmt.Println(m.summary())
	return nil
}

func serve(ctx context.Context, chosen []starter) error {
	for _, s := range chosen {
		running, err := s.start(ctx)
		if err != nil {
			return err
		}
		defer running.stop()
		fmt.Println(s.name, running.url)
	}
	<-ctx.Done()
	return nil
}

func visit(ctx context.Context, s starter, m measurement) error {
	running, err := s.start(ctx)
	if err != nil {
		return err
	}
	defer running.stop()
	proxy := apps.NewOffline()
	defer proxy.Close()
	program, err := filepath.Abs(*binary)
	if err != nil {
		return err
	}
	browser, err := driver.New(program, proxy.Env())
	if err != nil {
		return err
	}
	defer browser.Close()
	for _, command := range running.login {
		if _, err := (view{Browser: browser}).run(ctx, command...); err != nil {
			return err
		}
	}
	for _, page := range running.pages {
		for _, size := range viewports {
			path := strings.NewReplacer("/", "-", "#", "", "%", "", ".html", "").Replace(page)
			v := view{browser, fmt.Sprintf("%s%s@%d", s.name, path, size[0]), size[0]}
			// The blank page keeps the last one from being resized, and a fragment from standing in for a load.
			_, _ = v.run(ctx, "open", "about:blank", "-W", strconv.Itoa(size[0]), "-H", strconv.Itoa(size[1]))
			if _, err = v.run(ctx, "open", running.url+page, "--no-state"); err == nil {
				err = m.measure(ctx, v)
			}
			if ctx.Err() != nil {
				return ctx.Err()
			} else if err != nil {
				log.Printf("%s was not measured: %v", v.name, err)
			}
		}
	}
	return nil
}
