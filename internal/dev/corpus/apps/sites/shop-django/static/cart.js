import { money, total } from "./money.js";

let count = 1;
const show = (id, text) => (document.getElementById(id).textContent = text);
const draw = () => show("total", "Total: " + money(total(1200, count)));

document.getElementById("add").addEventListener("click", () => {
  count++;
  draw();
});
document.getElementById("order").addEventListener("click", async () => {
  const answer = await fetch("/api/order", { method: "POST", body: JSON.stringify({ count }) });
  show("note", answer.ok ? "Order placed" : "Ordering failed");
});
draw();
