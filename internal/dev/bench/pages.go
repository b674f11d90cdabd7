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

const head = `<!doctype html><html lang=en><meta charset=utf-8><title>Bench</title><link rel=icon href="data:,">`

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

// shadows has its button at the bottom of nested shadow roots.
func shadows(depth int) string {
	return `<h1>Shadows</h1><p id=said>Nothing yet</p>` +
		strings.Repeat(`<div><template shadowrootmode=open><a href="#">Level</a>`, depth) +
		`<button onclick="said.textContent = 'Clicked ' + ++clicks + ' times'">Toggle</button>` +
		strings.Repeat(`</template></div>`, depth) + `<script>let clicks = 0</script>`
}

func frames(count int) string {
	return orders(10) + strings.Repeat(`<iframe title=Orders src="/orders/3"></iframe>`, count)
}

// restless polls, animates and draws for ever.
func restless(rows int) string {
	return `<style>@keyframes spin { to { rotate: 1turn } }</style><p style="width: 5em; animation: spin 1s linear infinite">Working</p>
		<p id=polled>Poll 0</p><div id=bar style="height: 4px; background: teal"></div><script>let polls = 0;
		setInterval(async () => { await (await fetch('/orders/0')).text(); polled.textContent = 'Poll ' + ++polls }, 200);
		requestAnimationFrame(function draw(now) { bar.style.width = now / 10 % 300 + 'px'; requestAnimationFrame(draw) })</script>` + orders(rows)
}

// stocked gives each listing command something to list.
func stocked(rows int) string {
	return `<label>Note <input oninput="said.textContent = 'Noted ' + value"></label>` + orders(rows) + `<script>
		for (let i = 0; i < 20; i++) {
			console.log('message ' + i); document.cookie = 'cookie' + i + '=x'; localStorage['key' + i] = 'x'; fetch('/orders/1?request' + i)
		}</script>`
}

// timed measures itself. window.took promises the milliseconds of its load, and then of each render.
func timed(rows int) string {
	return fmt.Sprintf(`<button id=again>Render</button><table id=grid></table><script>
		let renders = 0;
		function render() {
			grid.replaceChildren();
			for (let i = 0; i < %d; i++) {
				const row = grid.appendChild(document.createElement('tr'));
				row.addEventListener('click', () => {});
				for (const text of ['Order ' + i, 'Render ' + renders, 'Open']) {
					Object.assign(row.appendChild(document.createElement('td')), { textContent: text, className: 'cell' });
				}
			}
			return grid.offsetHeight;
		}
		const since = start => 'render ' + renders + ' took ' + (performance.now() - start) + ' ms';
		render();
		window.took = new Promise(resolve => addEventListener('load', () => resolve(since(0))));
		again.onclick = () => window.took = (async start => {
			renders++;
			// Each await lets mutation observers run, so that their time is counted.
			for (let i = 0; i < 5; i++) await render();
			return since(start);
		})(performance.now())</script>`, rows)
}

// pages serves the example app, the generated pages, and the scratch folder's kit.
func pages(scratch string) http.Handler {
	mux := http.NewServeMux()
	for name, body := range map[string]func(int) string{
		"orders": orders, "shadows": shadows, "frames": frames, "restless": restless, "stocked": stocked, "timed": timed,
	} {
		mux.HandleFunc("/"+name+"/{size}", func(w http.ResponseWriter, r *http.Request) {
			size, _ := strconv.Atoi(r.PathValue("size"))
			_, _ = io.WriteString(w, head+body(size))
		})
	}
	mux.HandleFunc("POST /echo", func(w http.ResponseWriter, r *http.Request) { _, _ = io.Copy(w, r.Body) })
	mux.Handle("/kit/", http.FileServer(http.Dir(scratch)))
	mux.Handle("/", (&shipshape.App{Log: log.Default()}).Handler())
	return mux
}
