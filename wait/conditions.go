package wait

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/browser/chromium"
	"agent-browser/internal/page"
	"agent-browser/internal/report"
	"agent-browser/internal/secret"
	"agent-browser/internal/target"
	"agent-browser/state"
)

func flagName(flag string, present bool, value string) string {
	if !present {
		flag = "not-" + flag
	}
	return "--" + flag + " " + text.Quote(text.Clip(value, 100))
}

// Text holds when the page shows the text, or with present false, when it does not.
func Text(wanted string, present, attached bool) Condition {
	wanted = text.Collapse(wanted)
	// Only the whole text can prove that something is absent.
	enough := ""
	if present {
		enough = wanted
	}
	return Condition{Name: flagName("text", present, wanted), check: func(ctx context.Context, v *state.View) (string, error) {
		content, err := v.TextUpTo(ctx, enough, attached)
		if err != nil || (strings.Contains(text.Collapse(content.Text), wanted) || strings.Contains(content.Recased, wanted)) == present {
			return "", err
		}
		if !present {
			return "the page still shows " + text.Quote(wanted), nil
		}
		instead := "the page does not show " + text.Quote(wanted)
		if nearest := nearestLine(content.Text, wanted); nearest != "" {
			instead += "; the nearest is " + text.Quote(text.Clip(nearest, 120))
		}
		return instead, nil
	}}
}

// nearestLine is the line that shares the most words with wanted, in any case.
func nearestLine(content, wanted string) (nearest string) {
	words := strings.Fields(strings.ToLower(wanted))
	best := 0
	for line := range strings.Lines(content) {
		lower, shared := strings.ToLower(line), 0
		for _, word := range words {
			if strings.Contains(lower, word) {
				shared += len(word)
			}
		}
		if shared > best && shared*3 >= len(wanted) {
			nearest, best = strings.TrimSpace(line), shared
		}
	}
	return nearest
}

func count(ctx context.Context, v *state.View, target target.Target, attached bool) (state.Matches, error) {
	found, err := v.Match(ctx, target, attached)
	if fault.Is(err, fault.StaleRef) && v.WasShown(target.Ref) {
		return found, nil
	}
	return found, err
}

func describeCount(v *state.View, target target.Target, found state.Matches) string {
	described := fmt.Sprintf("%s matches %s", target, text.Count(len(found.All), "element"))
	if found.Hidden > 0 {
		described += fmt.Sprintf(" (and %d hidden)", found.Hidden)
	} else if nearest := v.Nearest(found); nearest != "" {
		described += " (" + nearest + ")"
	}
	return described
}

// Selector holds when something matches the target, or with present false, when nothing does.
func Selector(target target.Target, present, attached bool) Condition {
	return Condition{Name: flagName("selector", present, target.Written), check: func(ctx context.Context, v *state.View) (string, error) {
		found, err := count(ctx, v, target, attached)
		if err != nil || len(found.All) > 0 == present {
			return "", err
		}
		return describeCount(v, target, found), nil
	}}
}

// Count holds when exactly n elements match.
func Count(target target.Target, n int, attached bool) Condition {
	return Condition{Name: flagName("count", true, fmt.Sprint(target.Written, ":", n)), check: func(ctx context.Context, v *state.View) (string, error) {
		found, err := count(ctx, v, target, attached)
		if err != nil || len(found.All) == n {
			return "", err
		}
		return fmt.Sprintf("%s, not %d", describeCount(v, target, found), n), nil
	}}
}

// Value holds when a field has exactly that value. A checkbox has "true" or "false". Once the field is found, onField says whether it is a secret one.
func Value(target target.Target, wanted string, attached bool, onField func(isSecret bool)) Condition {
	// Until the field is found, the value may be a password.
	return Condition{Name: flagName("value", true, target.Written), check: func(ctx context.Context, v *state.View) (string, error) {
		match, err := v.Locate(ctx, target, attached)
		if fault.Is(err, fault.NotFound) || fault.Is(err, fault.NotVisible) {
			failure := fault.From(err)
			return strings.Join(append([]string{failure.Message}, failure.Details...), "; "), nil
		} else if err != nil {
			return "", err
		}
		field, err := match.Document.Field(ctx, match.ID)
		if err == nil {
			onField(field.Secret)
		}
		if field.Secret {
			v.Session.Secrets.Remember(wanted)
		}
		has := field.Value
		if field.Kind == page.Toggle || field.Kind == page.Radio {
			has = field.Checked
		}
		switch {
		case err != nil || has == wanted || field.Kind == page.SelectField && field.RawValue == wanted:
			return "", err
		case field.Secret:
			return fmt.Sprintf("%s holds another value than %s", target, secret.Mask), nil
		}
		return fmt.Sprintf("%s holds %s, not %s", target, text.Quote(text.Clip(has, 200)), text.Quote(text.Clip(wanted, 200))), nil
	}}
}

// URL holds when the current URL contains the text.
func URL(wanted string) Condition {
	return Condition{Name: flagName("url", true, wanted), check: func(_ context.Context, v *state.View) (string, error) {
		tab, err := v.Session.Current()
		if err != nil {
			return "", err
		}
		if address := tab.Location().URL; !strings.Contains(address, wanted) && !strings.Contains(unescaped(address), text.Collapse(wanted)) {
			return "the URL is " + text.Clip(address, 300), nil
		}
		return "", nil
	}}
}

// Script holds when a JavaScript expression is truthy in the page.
func Script(expression string) Condition {
	return Condition{Name: flagName("js", true, expression), check: func(ctx context.Context, v *state.View) (string, error) {
		tab, err := v.Session.Current()
		if err != nil {
			return "", err
		}
		value, err := tab.Evaluate(ctx, expression)
		if thrown, ok := errors.AsType[*chromium.ScriptError](err); ok {
			if thrown.IsSyntax {
				return "", fault.New(fault.Usage, "--js is not valid JavaScript: %v", thrown).WithHint("give one expression, such as 'window.ready === true'")
			}
			return "the script throws " + thrown.Error(), nil
		}
		if err != nil || value.Truthy {
			return "", err
		}
		return "the script gives " + value.Text, nil
	}}
}

// LoadedScript is what Load waits for.
const LoadedScript = `document.readyState === "complete"`

// Load holds once the document has loaded with all its resources.
func Load() Condition {
	loaded := Script(LoadedScript)
	return Condition{Name: "--load", check: func(ctx context.Context, v *state.View) (string, error) {
		instead, err := loaded.check(ctx, v)
		if instead != "" {
			instead = strings.Join(append([]string{"the page is still loading"}, v.Session.Progress().Pending...), ", ")
		}
		return instead, err
	}}
}

// Idle holds once the network has been quiet for a moment.
func Idle() Condition {
	return Condition{Name: "--idle", afterLateWork: true, check: func(_ context.Context, v *state.View) (string, error) {
		if busy := v.Session.NetworkBusy(); busy != "" {
			return "the network is not idle: " + busy, nil
		}
		return "", nil
	}}
}

// NoErrors holds while this document has had no error.
func NoErrors(options report.Options) Condition {
	options.AllErrors = true
	return Condition{Name: "--no-errors", final: true, afterLateWork: true, check: func(ctx context.Context, v *state.View) (string, error) {
		found := report.GatherErrors(ctx, v.Session, options, false)
		unmocked := slices.DeleteFunc(found.Network, func(entry report.Entry) bool { return entry.Mocked })
		if n := len(found.Console) + len(unmocked) + len(found.Exceptions) + found.Dropped; n > 0 {
			return "the page has had " + text.Count(n, "error"), nil
		}
		return "", nil
	}}
}

// Request holds when a request like "POST /api/x 201" has been answered since the request that since names.
func Request(written string, since func(*state.View) int) (Condition, error) {
	pattern, err := ParseRequestPattern(written)
	return Condition{Name: flagName("request", true, written), check: func(_ context.Context, v *state.View) (string, error) {
		var near, others []string
		for _, request := range v.Session.RequestsSince(since(v)) {
			if pattern.Matches(request) {
				return "", nil
			}
			outcome := "unanswered"
			if request.Status != 0 {
				outcome = strconv.Itoa(request.Status)
			}
			described := fmt.Sprint(request.Method, " ", v.Session.ShownURL(request.URL), " ", outcome)
			if pattern.matchesURL(request.URL) {
				near = append(near, described)
			} else if request.Type == "Fetch" || request.Type == "XHR" || request.Type == "Document" {
				others = append(others, described)
			}
		}
		if len(near) == 0 {
			near = others
		}
		if near = slices.Compact(near); len(near) == 0 {
			return "no such request, and no other, since the last open or act", nil
		}
		return "no such request; there was " + strings.Join(near[max(0, len(near)-5):], ", "), nil
	}}, err
}
