package main

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"strconv"
	"strings"

	"agent-browser/examples/shipshape"
)

// orders is a table in which a click marks its row, and says so at the top.
func orders(rows int) string {
	var page strings.Builder
	page.WriteString(`<h1>Orders</h1><p id=said>Nothing yet</p><table><tr><th>Order<th>Customer<th>State<th>Action`)
	for i := range rows {
		fmt.Fprintf(&page, `<tr><td><a href="/orders/%d">Order %d</a><td>Customer %d<td>Open<td><button>Toggle</button>`, i, i, i*7%997)
	}
	page.WriteString(`</table><script>let clicks = 0; document.addEventListener('click', event => {
		const state = event.target.closest('tr').cells[2];
		state.textContent = state.textContent == 'Open' ? 'Paid' : 'Open';
		said.textContent = 'Clicked ' + ++clicks + ' times' })</script>`)
	return page.String()
}

func pages() http.Handler {
	mux := http.NewServeMux()
	for name, body := range map[string]func(int) string{"orders": orders} {
		mux.HandleFunc("/"+name+"/{size}", func(w http.ResponseWriter, r *http.Request) {
			size, _ := strconv.Atoi(r.PathValue("size"))
			_, _ = io.WriteString(w, `<!doctype html><html lang=en><meta charset=utf-8><title>Bench</title><link rel=icon href="data:,">`+body(size))
		})
	}
	mux.Handle("/", (&shipshape.App{Log: log.Default()}).Handler())
	return mux
}
