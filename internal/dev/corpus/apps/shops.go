package apps

// Edit is a change to one of an app's files, which breaks the app unless it is harmless.
type Edit struct {
	Kind, File, Old, New string
	Harmless             bool
}

// shopApps are one small shop of ours on three real stacks. Each has a flow that places an order, and a page that no flow visits.
var shopApps = []App{
	func() App {
		app := next("shop-next", "turbopack")
		app.Site, app.Component = "", nil
		app.Edits = []Edit{
			{"wrong arithmetic", "lib/money.js", `price * count *`, `price + count *`, false},
			{"wrong branch that no flow takes", "lib/money.js", `? 0.9 :`, `? 9 :`, false},
			{"removed export", "lib/money.js", `export function total`, `function total`, false},
			{"syntax error", "app/cart/page.jsx", `useState(1);`, `useState(1;`, false},
			{"wrong endpoint", "app/cart/page.jsx", `/api/order`, `/api/orders`, false},
			{"exception in a failure path", "app/cart/page.jsx", `setNote("Ordering failed")`, `setNote(answer.error.text)`, false},
			{"exception in a handler", "app/help/page.jsx", `setOpen(!open)`, `setOpened(!open)`, false},
			{"exception in hidden content", "app/help/page.jsx", `{3}`, `{days}`, false},
			{"dead link", "app/layout.jsx", `href="/help"`, `href="/hlep"`, false},
			{"exception on the server", "app/api/order/route.js", `request.json()`, `request.jsn()`, false},
			{"wrong field in a server component", "app/page.jsx", `product.price`, `product.cost`, false},
			{"fixed width", "app/style.css", `max-width: 400px`, `width: 900px`, false},
			{"comment", "lib/money.js", `  const discount`, `  // Bulk orders cost less.
  const discount`, true},
			{"renamed variable", "app/api/order/route.js", `{ count } = await request.json()`, `{ count = 0 } = await request.json()`, true},
			{"same result by other means", "lib/money.js", `"$" + (cents / 100).toFixed(2)`, `"$".concat((cents / 100).toFixed(2))`, true},
			{"state updater", "app/cart/page.jsx", `setCount(count + 1)`, `setCount((old) => old + 1)`, true},
			{"same colour, spelt out", "app/style.css", `#111`, `#111111`, true},
		}
		return app
	}(),
	{
		Name: "shop-vue", Technology: "Vite, Vue",
		NPM:     []string{vite, "@vitejs/plugin-vue@6.1.2", "vue@3.5.49", "vue-router@5.7.7"},
		Command: npmProgram("vite", "--host", "127.0.0.1", "--port", "@PORT@"),
		Pages:   []string{"/"},
		Edits: []Edit{
			{"wrong arithmetic", "src/money.ts", `cents / 100`, `cents / 10`, false},
			{"wrong import", "src/Cart.vue", `"./money"`, `"./monies"`, false},
			{"unclosed tag", "src/Help.vue", `<h1>Help</h1>`, `<h1>Help`, false},
			{"missing await", "src/Shop.vue", `await answer.json()`, `answer.json()`, false},
			{"wrong URL", "src/Shop.vue", `/products.json`, `/product.json`, false},
			{"handler does the opposite", "src/Cart.vue", `count++`, `count--`, false},
			{"wrong text in a failure path", "src/Cart.vue", `"Ordering failed"`, `answer.body.text.trim()`, false},
			{"exception in hidden content", "src/Help.vue", `{{ days }}`, `{{ days.working.length }}`, false},
			{"dead handler", "src/Help.vue", `open = !open`, `open == !open`, false},
			{"removed route", "src/main.js", `  { path: "/help", component: () => import("./Help.vue") },
`, ``, false},
			{"lost colour", "src/style.css", `color: #111`, `color: #fff`, false},
			{"broken data", "public/products.json", `"price": 2450 }`, `"price": 2450`, false},
			{"types", "src/Cart.vue", `ref(1)`, `ref<number>(1)`, true},
			{"comment in a template", "src/Help.vue", `<h1>`, `<!-- The title. --><h1>`, true},
			{"same result by other means", "src/Cart.vue", `count++`, `count += 1`, true},
			{"added attribute", "src/Shop.vue", `class="card"`, `class="card" data-testid="product"`, true},
			{"reordered rule", "src/style.css", `color: #111; font-weight: bold;`, `font-weight: bold; color: #111;`, true},
		},
	},
	{
		Name: "shop-django", Technology: "Django",
		Conda:   []string{python, "django=6.0.3"},
		Command: []string{"python", "-m", "django", "runserver", "127.0.0.1:@PORT@"},
		Env:     []string{"DJANGO_SETTINGS_MODULE=shop", "PYTHONDONTWRITEBYTECODE=1"},
		Pages:   []string{"/"},
		Edits: []Edit{
			{"exception in a view", "shop.py", `product["price"] / 100`, `product["cost"] / 100`, false},
			{"wrong status", "shop.py", `200 if count > 0 else 400`, `400 if count > 0 else 200`, false},
			{"removed route", "shop.py", `    path("help", lambda request: render(request, "help.html"), name="help"),
`, ``, false},
			{"unknown template tag", "templates/shop.html", `{% endfor %}`, `{% endfro %}`, false},
			{"misspelt variable", "templates/shop.html", `product.name`, `product.title`, false},
			{"renamed id", "templates/cart.html", `id="add"`, `id="add-one"`, false},
			{"missing script", "templates/cart.html", `/static/cart.js`, `/static/carts.js`, false},
			{"exception in an inline handler", "templates/help.html", `getElementById("answer")`, `getElementById("answers")`, false},
			{"missing redraw", "static/cart.js", `  count++;
  draw();`, `  count++;`, false},
			{"wrong method", "static/cart.js", `method: "POST"`, `method: "GET"`, false},
			{"clipped content", "static/style.css", `max-width: 400px;`, `max-width: 400px; height: 8px; overflow: hidden;`, false},
			{"hidden navigation", "static/style.css", `nav a { margin-right: 12px; }`, `nav a { display: none; }`, false},
			{"comment", "shop.py", `def order(request):`, `# Takes an order.
def order(request):`, true},
			{"same result by other means", "static/cart.js", `count++`, `count += 1`, true},
			{"named route", "templates/base.html", `href="/help"`, `href="{% url 'help' %}"`, true},
			{"added attribute", "templates/cart.html", `id="note"`, `id="note" data-role="note"`, true},
			{"unused rule", "static/style.css", `button {`, `.unused { color: red; }
button {`, true},
		},
	},
}
