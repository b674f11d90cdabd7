package profile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"agent-browser/internal/secret"
)

// sessionStorageKey is our one addition to Playwright's format. Playwright passes over keys that it does not know.
const sessionStorageKey = "sessionStorage"

// Item is one entry of a web storage.
type Item struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// SessionStorage is what a tab's session storage holds for one origin.
type SessionStorage struct {
	Origin string `json:"origin"`
	Items  []Item `json:"items"`
}

// Cookie is what we read of a stored cookie.
type Cookie struct {
	Name, Value, Domain, Path, URL, SameSite string
	Expires                                  float64
	HTTPOnly                                 bool
}

// HasExpired says whether a browser would drop the cookie.
func (c Cookie) HasExpired(now time.Time) bool { return c.Expires > 0 && int64(c.Expires) < now.Unix() }

// Login is a storage state: cookies, web storage and IndexedDB.
type Login struct {
	// JSON is the whole state, which is kept as it is. The other fields are what we read of it.
	JSON    []byte `json:"-"`
	Cookies []Cookie
	Origins []struct {
		Origin       string
		LocalStorage []Item
		IndexedDB    []database
	}
	SessionStorage []SessionStorage
}

type database struct {
	Name   string
	Stores []struct {
		Name    string
		Records []json.RawMessage
	}
}

// NewLogin adds session storage to a state that Playwright wrote.
func NewLogin(state []byte, stored []SessionStorage) (*Login, error) {
	if len(stored) > 0 {
		encoded, _ := json.Marshal(stored) // text always encodes
		state = fmt.Appendf(nil, "%s,\n  %q: %s\n}\n", bytes.TrimRight(bytes.TrimSuffix(bytes.TrimSpace(state), []byte("}")), " \n"), sessionStorageKey, encoded)
	}
	return Parse(state)
}

// Entry is one thing that a login holds.
type Entry struct {
	// Kind is cookie, localStorage, sessionStorage or indexedDB.
	Kind, Site, Name, Value string
	// Expired is set for a cookie that the browser will drop.
	Expired bool
}

// Entries lists all that the login holds. The value of a database is its records.
func (l *Login) Entries() (entries []Entry) {
	for _, cookie := range l.Cookies {
		entries = append(entries, Entry{"cookie", cookie.Domain, cookie.Name, cookie.Value, cookie.HasExpired(time.Now())})
	}
	addItems := func(kind, origin string, items []Item) {
		for _, item := range items {
			entries = append(entries, Entry{Kind: kind, Site: origin, Name: item.Name, Value: item.Value})
		}
	}
	for _, origin := range l.Origins {
		addItems("localStorage", origin.Origin, origin.LocalStorage)
		for _, one := range origin.IndexedDB {
			records, _ := json.Marshal(one.Stores) // they came from JSON
			entries = append(entries, Entry{Kind: "indexedDB", Site: origin.Origin, Name: one.Name, Value: string(records)})
		}
	}
	for _, stored := range l.SessionStorage {
		addItems(sessionStorageKey, stored.Origin, stored.Items)
	}
	return entries
}

// LosesLoginOf says whether a login is signed out where another is not: it is empty, or nothing in it looks like a credential any more.
func (l *Login) LosesLoginOf(other *Login) bool {
	return len(l.Entries()) == 0 && len(other.Entries()) > 0 || !l.hasCredential() && other.hasCredential()
}

func (l *Login) hasCredential() bool {
	return slices.ContainsFunc(l.Entries(), func(entry Entry) bool { return entry.Value != "" && secret.IsCredential(entry.Name) })
}
