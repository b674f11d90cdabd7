package journal

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

func TestHeadersReachTheirHopInAnyOrder(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		var w Wire
		var page, network []func()
		var wanted []string
		hops := make([]*Request, 1+random.IntN(4))
		for i := range hops {
			name, usedNetwork := fmt.Sprint(i), random.IntN(3) > 0
			hops[i] = &Request{RequestHeaders: map[string]string{"accept": name}}
			page = append(page, func() { w.Begin("id", hops[i]) }, func() { w.Answer("id", hops[i], map[string]string{"date": name}, usedNetwork) })
			if wanted = append(wanted, fmt.Sprintf("map[accept:%d] map[date:%[1]d]", i)); usedNetwork {
				wanted[i] = fmt.Sprintf("map[accept:%d cookie:%[1]d] map[date:%[1]d set-cookie:%[1]d]", i)
				network = append(network, func() { w.Sent("id", map[string]string{"Cookie": name}) }, func() { w.Received("id", map[string]string{"Set-Cookie": name}) })
			}
		}
		for len(page)+len(network) > 0 {
			next := &page
			if random.IntN(len(page)+len(network)) >= len(page) {
				next = &network
			}
			(*next)[0]()
			*next = (*next)[1:]
		}
		for i, hop := range hops {
			if got := fmt.Sprint(hop.RequestHeaders, hop.ResponseHeaders); got != wanted[i] {
				t.Fatalf("seed %d, hop %d: %s, not %s", seed, i, got, wanted[i])
			}
		}
	}
}
