package host

import (
	"cmp"
	"context"
	"sync"

	"agent-browser/internal/base/parallel"
	"agent-browser/internal/host/devserver"
)

// servers are the dev servers that the sessions have started, and share.
type servers struct {
	// starting keeps two sessions from both starting one.
	starting parallel.Lock

	mu sync.Mutex
	// users counts the sessions of each server. One with none is still stopping.
	users map[*devserver.Server]int
}

// acquire returns the server that the options describe, and starts it unless a session has. It returns nil for one that is reused.
func (all *servers) acquire(ctx context.Context, options devserver.Options) (*devserver.Server, error) {
	if err := all.starting.Acquire(ctx); err != nil {
		return nil, err
	}
	defer all.starting.Release()
	shared, stopping := all.join(options)
	if shared != nil {
		return shared, nil
	}
	// Its port would still answer, and pass for a stranger's.
	for _, server := range stopping {
		server.Stop()
	}
	server, err := devserver.Start(ctx, options)
	if server != nil {
		all.mu.Lock()
		defer all.mu.Unlock()
		all.users[server] = 1
	}
	return server, err
}

func (all *servers) join(options devserver.Options) (shared *devserver.Server, stopping []*devserver.Server) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.users == nil {
		all.users = map[*devserver.Server]int{}
	}
	for server, users := range all.users {
		if users == 0 {
			stopping = append(stopping, server)
		} else if server.Serves(options.URL, options.Command) && server.Died() == nil {
			all.users[server]++
			return server, nil
		}
	}
	return nil, stopping
}

// release stops a server that has lost its last session.
func (all *servers) release(server *devserver.Server) {
	all.mu.Lock()
	all.users[server]--
	isLast := all.users[server] == 0
	all.mu.Unlock()
	if isLast {
		server.Stop()
		all.mu.Lock()
		defer all.mu.Unlock()
		delete(all.users, server)
	}
}

// Server is the session's dev server, or nil.
func (s *Slot) Server() (server *devserver.Server) {
	s.host.locked(func() { server = s.server })
	return server
}

// Serve gives the session its dev server, in place of any other that it had.
func (s *Slot) Serve(ctx context.Context, options devserver.Options) error {
	if own := s.Server(); own != nil && own.Serves(options.URL, options.Command) && own.Died() == nil {
		return nil
	}
	s.setServer(nil)
	server, err := s.host.servers.acquire(ctx, options)
	s.setServer(server)
	return err
}

// ShareServer gives the dev server that one of two sessions has to the other too.
func (s *Slot) ShareServer(other *Slot) {
	for _, pair := range [][2]*Slot{{s, other}, {other, s}} {
		if server := pair[0].Server(); server != nil && pair[1].Server() == nil {
			s.host.servers.mu.Lock()
			s.host.servers.users[server]++
			s.host.servers.mu.Unlock()
			pair[1].setServer(server)
		}
	}
}

func (s *Slot) setServer(server *devserver.Server) {
	s.host.locked(func() {
		// A session that has ended keeps none.
		if server == nil || !s.ended {
			s.lastServer = cmp.Or(server, s.lastServer)
			server, s.server = s.server, server
		}
	})
	if server != nil {
		s.host.servers.release(server)
	}
}

// TakeServerDeath tells, once, of a dev server that has ended by itself.
func (s *Slot) TakeServerDeath() error {
	server := s.Server()
	if server == nil || server.Died() == nil {
		return nil
	}
	s.setServer(nil)
	return server.Died()
}

// MarkSteps notes the start of an open or an act, to which later commands look back. Dir is the caller's folder.
func (s *Slot) MarkSteps(dir string) {
	var log devserver.Log = devserver.NextLog{dir, s.host.Project.Root}
	if server := s.loggingServer(); server != nil {
		log = server
	}
	s.RequestMark, s.ServerLog = s.View().Session.LastRequestID(), log.Mark()
}
