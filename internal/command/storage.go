package command

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"agent-browser/actions"
	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/page"
	"agent-browser/session"
)

// Area is the flag that chooses a storage.
type Area struct {
	Area string `placeholder:"local|session" json:"area,omitempty" help:"Which storage of the current page (default local)."`
}

// Check implements the dispatcher's check of usage.
func (a *Area) Check() error { return oneOf("--area", a.Area, []string{"local", "session"}) }

// Storage is the area's name in JavaScript.
func (a *Area) Storage() page.StorageArea {
	return page.StorageArea(cmp.Or(a.Area, "local") + "Storage")
}

func (a *Area) with(ctx context.Context, c *Call, use func(context.Context, *session.Document) error) error {
	ctx, cancel := c.deadline(ctx, actions.StepLimit)
	defer cancel()
	top, err := c.view().Top(ctx)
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
	Area
	Size
	Common
}

type storageList struct {
	Items []page.StorageItem `json:"items"`
}

func (l storageList) Text() string {
	return listOr("the storage is empty", l.Items, func(item page.StorageItem) string { return item.Key + "=" + text.Quote(item.Value) })
}

// Run implements Command.
func (l *StorageList) Run(ctx context.Context, c *Call) (Result, error) {
	var items []page.StorageItem
	err := l.with(ctx, c, func(ctx context.Context, top *session.Document) (err error) {
		items, err = top.ReadStorage(ctx, l.Storage())
		return err
	})
	list := storageList{Items: []page.StorageItem{}}
	for _, item := range items {
		if item.Value = c.masker().Named(item.Key, item.Value); l.Key == "" || l.Key == item.Key {
			list.Items = append(list.Items, item)
		}
	}
	if err == nil && l.Key != "" && len(list.Items) == 0 {
		err = fault.New(fault.NotFound, "%s has no key %s", l.Storage(), text.Quote(l.Key)).WithHint("list it with `agent-browser storage`")
	}
	if err != nil {
		return nil, err
	}
	slices.SortFunc(list.Items, func(a, b page.StorageItem) int { return strings.Compare(a.Key, b.Key) })
	return list, nil
}

// StorageSet sets a key of web storage.
type StorageSet struct {
	Key   string `arg:"" placeholder:"KEY" json:"key" help:"The key."`
	Value string `arg:"" placeholder:"VALUE" json:"value" help:"Its value."`
	Area
	Common
}

// Run implements Command.
func (s *StorageSet) Run(ctx context.Context, c *Call) (Result, error) {
	if err := s.with(ctx, c, func(ctx context.Context, top *session.Document) error {
		return top.WriteStorage(ctx, s.Storage(), &s.Key, &s.Value)
	}); err != nil {
		return nil, err
	}
	if c.view().Secrets.Named(s.Key, "") != "" {
		c.view().Secrets.Remember(s.Value)
	}
	c.record(s)
	return Message{text.OneLine("set " + s.Key + " in " + string(s.Storage()))}, nil
}

// StorageClear empties web storage.
type StorageClear struct {
	Key string `arg:"" optional:"" placeholder:"KEY" json:"key,omitempty" help:"Only this one."`
	Area
	Common
}

// Run implements Command.
func (s *StorageClear) Run(ctx context.Context, c *Call) (Result, error) {
	var key *string
	if s.Key != "" {
		key = &s.Key
	}
	if err := s.with(ctx, c, func(ctx context.Context, top *session.Document) error {
		return top.WriteStorage(ctx, s.Storage(), key, nil)
	}); err != nil {
		return nil, err
	}
	c.record(s)
	return Message{text.OneLine("cleared " + cmp.Or(s.Key, string(s.Storage())))}, nil
}
