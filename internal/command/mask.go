package command

import (
	"context"
	"strings"

	"agent-browser/internal/secret"
)

// Concealed is an argument that ends in a secret, or in what may be one.
type Concealed struct {
	Argument, Secret string
	// Name is that of the variable that a saved flow has for it. It is empty where the value only may be a secret.
	Name string
}

// Conceal says that an argument ends in a secret, where only running the command could show that.
// Any other such argument has a secret tag: "header" for "Name: value", "login" for "user:password", or "cookie".
func (c *Call) Conceal(concealed Concealed) { c.concealed = append(c.concealed, concealed) }

func (c *Call) concealArguments(command any) {
	for _, field := range c.spec.Fields() {
		arguments, _ := field.Value(command).([]string)
		for _, argument := range arguments {
			switch name, value, _ := strings.Cut(argument, ":"); {
			case field.Secret == "header" && secret.IsNamed(name):
				c.Conceal(Concealed{argument, strings.TrimLeft(value, " \t"), name})
			case field.Secret == "login" || field.Secret == "cookie":
				c.Conceal(Concealed{argument, argument, strings.Fields(c.spec.Name)[0] + "_" + field.Flag})
			default:
				continue
			}
			c.argumentSecrets = append(c.argumentSecrets, secretsIn(field.Secret, argument)...)
		}
	}
}

// maskArgument hides a secret by its place, which works for one that is too short to be known by itself. The argument may follow its flag, as in --auth=….
func (c *Call) maskArgument(argument string) string {
	for _, concealed := range c.concealed {
		if argument == concealed.Argument || strings.HasPrefix(argument, "-") && strings.HasSuffix(argument, concealed.Argument) {
			return strings.TrimSuffix(argument, concealed.Secret) + secret.Mask
		}
	}
	return argument
}

// secretsIn lists the parts of a tagged argument that a page or a server may repeat.
func secretsIn(tag, argument string) []string {
	_, value, _ := strings.Cut(argument, ":")
	switch {
	case tag == "login":
		return []string{value}
	case tag == "header":
		// A token may follow a scheme, such as Bearer.
		value = strings.TrimSpace(value)
		return []string{value, value[strings.LastIndex(value, " ")+1:]}
	case secret.LooksGenerated(argument):
		return []string{argument}
	}
	return nil
}

// maskingPolicy knows every secret that the command's result could hold. The caller's own are masked even where the page shows them.
func (c *Call) maskingPolicy(ctx context.Context, failure error) secret.Policy {
	known := &secret.Masker{}
	if view := c.View(); view != nil {
		if known = view.Session.Secrets; !isBrowserFailure(failure) {
			ctx, cancel := context.WithTimeout(ctx, leastReadLimit)
			defer cancel()
			view.Session.RememberCookies(ctx)
		}
	} else {
		for _, slot := range c.Host.Slots() {
			if view := slot.View(); view != nil {
				known.Inherit(view.Session.Secrets)
			}
		}
	}
	known.Inherit(&c.Secrets)
	for _, value := range c.argumentSecrets {
		known.Remember(value)
	}
	var shown *secret.Masker
	if len(c.InFlow.Secrets) > 0 {
		shown = &secret.Masker{}
	}
	for _, value := range c.InFlow.Secrets {
		known.Remember(value)
		shown.Remember(value)
	}
	if c.size.Reveal {
		return secret.Policy{Shown: shown.Finder()}
	}
	return secret.Policy{Secrets: known.Finder(), Shown: shown.Finder()}
}
