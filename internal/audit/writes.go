package audit

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"agent-browser/internal/browser/intercept"
	"agent-browser/session"
	"agent-browser/session/graphql"
)

// Write is a request or a socket message that was blocked, and its repeats.
type Write struct {
	// Method is that of the request, or "WebSocket".
	Method string `json:"method"`
	URL    string `json:"url"`
	// Operation is the name of a GraphQL mutation.
	Operation string `json:"operation,omitempty"`
	Count     int    `json:"count"`
}

func (w Write) String() string {
	line := strings.TrimSpace(w.Method + " " + w.URL + " " + w.Operation)
	if w.Count > 1 {
		line += fmt.Sprintf(" (%d times)", w.Count)
	}
	return line
}

// Block keeps the pages of a session from changing anything on a server.
type Block struct{ session *session.Session }

// BlockWrites cancels every request other than GET, HEAD, OPTIONS and GraphQL queries, and every WebSocket message other than a heartbeat.
// It covers all of the session's tabs and frames, also those that load later, until End. The page sees a cancelled request fail.
// Acts, unless it is nil, names the URLs at which even a GET changes something.
func BlockWrites(ctx context.Context, s *session.Session, acts func(address string) bool) (*Block, error) {
	isWrite := func(request intercept.Write) bool {
		if request.Method == http.MethodPost {
			return !graphql.OnlyQueries(request.Body)
		}
		return !slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, request.Method) || acts != nil && acts(request.URL)
	}
	block := &Block{s}
	if err := s.Browser.Requests.BlockWrites(ctx, isWrite); err != nil {
		return nil, errors.Join(err, block.End(ctx))
	}
	return block, nil
}

// Take returns what was blocked since the last call. End forgets it.
func (b *Block) Take() (writes []Write) {
	for _, blocked := range b.session.Browser.Requests.TakeBlocked() {
		write := b.describe(blocked)
		at := slices.IndexFunc(writes, func(other Write) bool { other.Count = 0; return other == write })
		if at < 0 {
			at, writes = len(writes), append(writes, write)
		}
		writes[at].Count++
	}
	return writes
}

func (b *Block) describe(blocked intercept.Write) Write {
	operation, _ := graphql.OperationOf(blocked.Body)
	return Write{Method: blocked.Method, URL: b.session.ShownURL(blocked.URL), Operation: operation}
}

// End lets writes through again, also when ctx is done.
func (b *Block) End(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), restoreLimit)
	defer cancel()
	return b.session.Browser.Requests.AllowWrites(ctx)
}
