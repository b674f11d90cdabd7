// Every past release, as rows.
await browser.act("navigate:/history");
const rows = [];
for (;;) {
  rows.push(...(await browser.eval(() => [...document.querySelectorAll("tbody tr")].map((row) => [...row.cells].map((cell) => cell.textContent)))));
  const { state } = await browser.state();
  if (state.elements.find((element) => element.name === "Next").disabled) return rows;
  await browser.act("click:text=Next");
}
