package journal

import (
	"maps"
	"slices"

	"agent-browser/internal/base/text"
)

// Wire gives requests the headers that went over the network. Another process of the browser tells of those,
// before, during or after the request, and only their order says which hop of a redirect they belong to.
type Wire struct {
	chains map[string]*chain
	order  []string
}

// chain is what is known under one of the browser's request ids.
type chain struct {
	hops           []*hop
	sent, received []map[string]string
}

// hop has the headers as the page knew them.
type hop struct {
	*Request
	sent, received map[string]string
}

func (w *Wire) change(id string, change func(*chain)) {
	c := w.chains[id]
	if c == nil {
		if w.chains == nil {
			w.chains = map[string]*chain{}
		}
		if w.order = append(w.order, id); len(w.order) > MostRequests {
			delete(w.chains, w.order[0])
			w.order = w.order[1:]
		}
		c = &chain{}
		w.chains[id] = c
	}
	change(c)
	for i, h := range c.hops {
		h.RequestHeaders, h.ResponseHeaders = overlay(h.sent, c.sent, i), overlay(h.received, c.received, i)
	}
}

func overlay(known map[string]string, wire []map[string]string, hop int) map[string]string {
	if hop >= len(wire) {
		return known
	}
	// A 304 repeats only some of the headers that the page gets.
	merged := text.LowerKeys(known)
	maps.Copy(merged, text.LowerKeys(wire[hop]))
	return merged
}

// Begin adds a request, or the next hop of one.
func (w *Wire) Begin(id string, request *Request) {
	w.change(id, func(c *chain) { c.hops = append(c.hops, &hop{Request: request, sent: request.RequestHeaders}) })
}

// Answer gives the latest hop its response's headers. A redirect that the browser made up, or had cached, used no network.
func (w *Wire) Answer(id string, request *Request, headers map[string]string, usedNetwork bool) {
	request.ResponseHeaders = headers
	w.change(id, func(c *chain) {
		if at := slices.IndexFunc(c.hops, func(h *hop) bool { return h.Request == request }); at >= 0 && usedNetwork {
			c.hops[at].received = headers
		} else if at >= 0 {
			request.RequestHeaders = c.hops[at].sent
			c.hops = slices.Delete(c.hops, at, at+1)
		}
	})
}

// Sent adds the headers of the next hop's request.
func (w *Wire) Sent(id string, headers map[string]string) {
	w.change(id, func(c *chain) { c.sent = append(c.sent, headers) })
}

// Received adds the headers of the next hop's response.
func (w *Wire) Received(id string, headers map[string]string) {
	w.change(id, func(c *chain) { c.received = append(c.received, headers) })
}
