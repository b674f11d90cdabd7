package environment

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/command"
	"agent-browser/internal/flow/export"
	"agent-browser/internal/page"
	"agent-browser/internal/secret"
	"agent-browser/session"
)

// InArea is the flag that chooses a storage.
type InArea struct {
	Area string `placeholder:"local|session" json:"area,omitempty" help:"Which storage of the current page (default local)."`
}

// Check finds bad usage.
func (a *InArea) Check() error { return command.OneOf("--area", a.Area, "local", "session") }

// Storage is the area's name in JavaScript.
func (a *InArea) Storage() page.StorageArea {
	return page.StorageArea(cmp.Or(a.Area, "local") + "Storage")
}

func (a *InArea) with(ctx context.Context, c *command.Call, use func(context.Context, *session.Document) error) error {
	top, err := c.Session().Top(ctx)
	if err == nil {
		err = use(ctx, top)
	}
	if thrown, ok := errors.AsType[*page.Error](err); ok {
		return fault.New(fault.ValueRefused, "the page's %s cannot be used: %v", a.Storage(), thrown).WithHint("open a page of the app first, and mind the storage's quota")
	}
	return err
}

// StorageList lists web storage.
type StorageList struct {
	Key string `arg:"" optional:"" placeholder:"KEY" json:"key,omitempty" help:"Only this one."`
	InArea
	command.Size
	command.Common
}

type storedItem struct {
	Key   string `json:"key"`
	Value string `json:"value" mask:"by=Key"`
}

type storageList struct {
	Items []storedItem `json:"items"`
}

func (l *storageList) Text() string {
	return command.ListOr("the storage is empty", l.Items, func(item storedItem) string { return item.Key + "=" + text.Quote(item.Value) })
}

// Run implements the command.
func (l *StorageList) Run(ctx context.Context, c *command.Call) (*storageList, error) {
	var items []page.StorageItem
	err := l.with(ctx, c, func(ctx context.Context, top *session.Document) (err error) {
		items, err = top.ReadStorage(ctx, l.Storage())
		return err
	})
	list := &storageList{Items: []storedItem{}}
	for _, item := range items {
		if l.Key == "" || l.Key == item.Key {
			list.Items = append(list.Items, storedItem(item))
		}
	}
	if err == nil && l.Key != "" && len(list.Items) == 0 {
		err = fault.New(fault.NotFound, "%s has no key %s", l.Storage(), text.Quote(l.Key)).WithHint("list it with `agent-browser storage`")
	}
	if err != nil {
		return nil, err
	}
	slices.SortFunc(list.Items, func(a, b storedItem) int { return strings.Compare(a.Key, b.Key) })
	return list, nil
}

// StorageSet sets a key of web storage.
type StorageSet struct {
	Key   string `arg:"" placeholder:"KEY" json:"key" help:"The key."`
	Value string `arg:"" placeholder:"VALUE" json:"value" help:"Its value."`
	InArea
	command.Common
}

// Run implements the command.
func (s *StorageSet) Run(ctx context.Context, c *command.Call) (*command.Message, error) {
	if secret.IsNamed(s.Key) {
		c.Conceal(command.Concealed{Argument: s.Value, Secret: s.Value, Name: "secret"})
		c.Session().Secrets.Remember(s.Value)
	}
	if err := s.with(ctx, c, func(ctx context.Context, top *session.Document) error {
		return top.WriteStorage(ctx, s.Storage(), &s.Key, &s.Value)
	}); err != nil {
		return nil, err
	}
	return command.Say("set " + s.Key + " in " + string(s.Storage())), nil
}

// Export implements export.Line.
func (s *StorageSet) Export(spec *export.Spec) error {
	spec.Add("await page.evaluate(([key, value]) => %s.setItem(key, value), %s)", s.Storage(), export.List([]string{s.Key, s.Value}))
	return nil
}

// StorageClear empties web storage.
type StorageClear struct {
	Key string `arg:"" optional:"" placeholder:"KEY" json:"key,omitempty" help:"Only this one."`
	InArea
	command.Common
}

// Run implements the command.
func (s *StorageClear) Run(ctx context.Context, c *command.Call) (*command.Message, error) {
	var key *string
	if s.Key != "" {
		key = &s.Key
	}
	if err := s.with(ctx, c, func(ctx context.Context, top *session.Document) error {
		return top.WriteStorage(ctx, s.Storage(), key, nil)
	}); err != nil {
		return nil, err
	}
	return command.Say("cleared " + cmp.Or(s.Key, string(s.Storage()))), nil
}

// Export implements export.Line.
func (s *StorageClear) Export(spec *export.Spec) error {
	spec.Add("await page.evaluate((key) => (key ? %[1]s.removeItem(key) : %[1]s.clear()), %[2]s)", s.Storage(), export.JS(s.Key))
	return nil
}
