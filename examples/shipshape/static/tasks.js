import { $, api } from "./api.js";

function summarise() {
  const left = document.querySelectorAll("#tasks input:not(:checked)").length;
  $("#summary").textContent = left ? `${left} left before the release` : "Ready to ship";
  $("#ship").disabled = left > 0;
}

function showTask(task) {
  const row = $("template").content.firstElementChild.cloneNode(true);
  const box = row.querySelector("input");
  row.querySelector(".title").textContent = task.title;
  row.querySelector(".team").textContent = task.owner.name;
  box.checked = task.done;
  box.addEventListener("change", async () => {
    if (!(await api("PATCH", `/api/tasks/${task.id}`, { done: box.checked }))) box.checked = !box.checked;
    summarise();
  });
  row.querySelector("button").addEventListener("click", async () => {
    if (await api("DELETE", `/api/tasks/${task.id}`)) row.remove();
    summarise();
  });
  $("#tasks").append(row);
  summarise();
}

async function addTask(event) {
  event.preventDefault();
  const task = await api("POST", "/api/tasks", Object.fromEntries(new FormData(event.target)));
  if (!task) return;
  showTask(task);
  event.target.reset();
}

$("form").addEventListener("submit", addTask);
$("#ship").addEventListener("click", () => {
  if (confirm("Ship this release?")) $("[role=status]").textContent = "Shipped";
});
$("#check").addEventListener("click", async () => {
  $("[role=status]").textContent = "Checking…";
  const result = await api("POST", "/api/checks");
  $("[role=status]").textContent = result ? `${result.passed} checks passed` : "";
});
(await api("GET", "/api/tasks"))?.forEach(showTask);
