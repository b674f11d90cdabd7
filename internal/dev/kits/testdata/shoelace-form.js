/* oxlint-disable import/no-unassigned-import -- importing the kit defines its elements */
import "@shoelace-style/shoelace/dist/shoelace.js";
import "@shoelace-style/shoelace/dist/themes/light.css";

const $ = (selector) => document.querySelector(selector);

$("#app").innerHTML = `
<sl-button id="add">Add member</sl-button><p id="members"></p>
<sl-dialog label="New member">
  <sl-input label="Name"></sl-input>
  <sl-select label="Role" value="Viewer" hoist><sl-option value="Viewer">Viewer</sl-option><sl-option value="Editor">Editor</sl-option></sl-select>
  <sl-button id="save" slot="footer">Save</sl-button>
</sl-dialog>
<sl-alert duration="4000">Member added</sl-alert>`;

$("#add").addEventListener("click", () => $("sl-dialog").show());
$("#save").addEventListener("click", async () => {
  const response = await fetch("/echo", { method: "POST", body: JSON.stringify({ name: $("sl-input").value, role: $("sl-select").value }) });
  const { name, role } = await response.json();
  $("#members").textContent = `${name} is an ${role}`;
  $("sl-dialog").hide();
  $("sl-alert").toast();
});
