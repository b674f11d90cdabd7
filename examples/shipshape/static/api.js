export const $ = (selector) => document.querySelector(selector);

/** Calls the server. A failure is shown on the page, and gives undefined. */
export async function api(method, path, body) {
  $("[role=alert]").textContent = "";
  const response = await fetch(path, { method, headers: { "content-type": "application/json" }, body: body && JSON.stringify(body) });
  const answer = await response.json().catch(() => ({}));
  if (response.ok) return answer;
  $("[role=alert]").textContent = response.status >= 500 ? "Something went wrong. Please try again." : answer.error;
}

$("#sign-out")?.addEventListener("click", async () => {
  await api("POST", "/api/logout");
  location.assign("/login");
});
