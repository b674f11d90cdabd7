package intercept

import (
	"context"
	"errors"

	"agent-browser/internal/browser/chromium"
)

const mostBlocked = 200

// SocketMessage is the Method of a Write to a WebSocket.
const SocketMessage = "WebSocket"

// Write is a request or a socket message that was kept from its server.
type Write struct {
	Method, URL, Body string
}

// writeBlock is guarded by Interceptor.mu.
type writeBlock struct {
	isWrite func(Write) bool
	blocked []Write
}

func (b *writeBlock) note(write Write) {
	if b != nil && len(b.blocked) < mostBlocked {
		b.blocked = append(b.blocked, write)
	}
}

// stops says whether a request is to be blocked, and then notes it.
func (b *writeBlock) stops(request *chromium.PausedRequest) bool {
	write := Write{request.Method, request.URL, request.Body}
	if b == nil || !b.isWrite(write) {
		return false
	}
	b.note(write)
	return true
}

// BlockWrites cancels socket messages, and each request of which isWrite says so, until AllowWrites.
// A request that a mock answers never leaves the browser anyway.
func (i *Interceptor) BlockWrites(ctx context.Context, isWrite func(Write) bool) error {
	if err := i.change(ctx, func() { i.writes = &writeBlock{isWrite: isWrite} }); err != nil {
		return err
	}
	return i.boundContext().BlockSockets(ctx, true)
}

// AllowWrites ends BlockWrites, also one that failed.
func (i *Interceptor) AllowWrites(ctx context.Context) error {
	return errors.Join(i.boundContext().BlockSockets(ctx, false), i.change(ctx, func() { i.writes = nil }))
}

// NoteSocketMessage records one that a document has kept back.
func (i *Interceptor) NoteSocketMessage(address string) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.writes.note(Write{Method: SocketMessage, URL: address})
}

// TakeBlocked returns the writes that were blocked since the last call.
func (i *Interceptor) TakeBlocked() (blocked []Write) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.writes != nil {
		blocked, i.writes.blocked = i.writes.blocked, nil
	}
	return blocked
}

func (i *Interceptor) boundContext() *chromium.BrowserContext {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.context
}
