package profile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"
)

type object = map[string]json.RawMessage

// place says where in a storage state an entry lies: in which list, of which origin if any, and under which name.
type place struct{ list, origin, name string }

// part is a cookie, a storage item or a database, as it was written.
type part struct {
	written object
	// content is what makes it another one.
	content string
}

// parts takes a login apart. A cookie that has expired is left out, as a browser would.
func (l *Login) parts() map[place]part {
	parts := map[place]part{}
	if l == nil {
		return parts
	}
	type ofOrigin struct {
		Origin                         string
		LocalStorage, IndexedDB, Items []object
	}
	var state struct {
		Cookies                 []object
		Origins, SessionStorage []ofOrigin
	}
	_ = json.Unmarshal(l.JSON, &state) // Parse has checked it
	compact := func(value any) string {
		encoded, _ := json.Marshal(value) // it came from JSON
		return string(encoded)
	}
	for i, written := range state.Cookies {
		if cookie := l.Cookies[i]; !cookie.HasExpired(time.Now()) {
			parts[place{"cookies", "", fmt.Sprintf("%q %s", []string{cookie.Name, cookie.Domain, cookie.Path}, written["partitionKey"])}] = part{written, cookie.Value}
		}
	}
	for _, stored := range slices.Concat(state.Origins, state.SessionStorage) {
		for list, entries := range map[string][]object{"localStorage": stored.LocalStorage, "indexedDB": stored.IndexedDB, "items": stored.Items} {
			for _, written := range entries {
				parts[place{list, stored.Origin, string(written["name"])}] = part{written, compact(written)}
			}
		}
	}
	return parts
}

func assemble(parts map[place]part) (*Login, error) {
	type ofOrigin = map[string]any
	cookies, origins, sessions := []object{}, map[string]ofOrigin{}, map[string]ofOrigin{}
	for _, at := range slices.SortedFunc(maps.Keys(parts), func(a, b place) int { return bytes.Compare(fmt.Append(nil, a), fmt.Append(nil, b)) }) {
		if at.list == "cookies" {
			cookies = append(cookies, parts[at].written)
			continue
		}
		into, required := origins, "localStorage"
		if at.list == "items" {
			into, required = sessions, "items"
		}
		if into[at.origin] == nil {
			into[at.origin] = ofOrigin{"origin": at.origin, required: []object{}}
		}
		list, _ := into[at.origin][at.list].([]object)
		into[at.origin][at.list] = append(list, parts[at].written)
	}
	listed := func(byOrigin map[string]ofOrigin) []ofOrigin {
		list := []ofOrigin{}
		for _, origin := range slices.Sorted(maps.Keys(byOrigin)) {
			list = append(list, byOrigin[origin])
		}
		return list
	}
	data, _ := json.MarshalIndent(map[string]any{"cookies": cookies, "origins": listed(origins), sessionStorageKey: listed(sessions)}, "", "  ") // it came from JSON
	return Parse(data)
}

// merge applies to stored what changed from before to after.
func merge(stored, before, after *Login) (*Login, error) {
	merged, was, now := stored.parts(), before.parts(), after.parts()
	for at := range was {
		if _, kept := now[at]; !kept {
			delete(merged, at)
		}
	}
	for at, current := range now {
		earlier, existed := was[at]
		// An entry that nobody changed is written too, since a cookie may last longer now.
		if other, isStored := merged[at]; !existed || earlier.content != current.content || isStored && other.content == current.content {
			merged[at] = current
		}
	}
	return assemble(merged)
}

// Update writes what a session changed, from before to after, and keeps what others have written meanwhile. Before is nil for a new profile.
func (s Store) Update(name string, before, after *Login) error {
	stored, err := s.Read(name)
	if err == nil && (before == nil || !bytes.Equal(stored.JSON, before.JSON)) {
		if after, err = merge(stored, before, after); err != nil {
			return err
		}
	}
	return s.Write(name, after)
}
