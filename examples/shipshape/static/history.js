import { $, api } from "./api.js";

let page = 1;

async function show(wanted) {
  const result = await api("GET", `/api/releases?page=${wanted}`);
  if (!result) return;
  page = wanted;
  $("tbody").replaceChildren();
  for (const release of result.rows) {
    const row = $("tbody").insertRow();
    for (const value of [release.version, release.date, release.tasks]) row.insertCell().textContent = value;
  }
  $("#position").textContent = `Page ${page} of ${result.pages}`;
  $("#previous").disabled = page === 1;
  $("#next").disabled = page === result.pages;
}

$("#previous").addEventListener("click", () => show(page - 1));
$("#next").addEventListener("click", () => show(page + 1));
show(1);
