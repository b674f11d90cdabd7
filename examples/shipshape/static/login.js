import { $, api } from "./api.js";

$("form").addEventListener("submit", async (event) => {
  event.preventDefault();
  if (await api("POST", "/api/login", Object.fromEntries(new FormData(event.target)))) location.assign("/");
});
