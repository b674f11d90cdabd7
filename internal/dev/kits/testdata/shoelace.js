/* oxlint-disable import/no-unassigned-import -- importing the kit defines its elements */
import "@shoelace-style/shoelace/dist/shoelace.js";
import "@shoelace-style/shoelace/dist/themes/light.css";

const each = (render) => ["One", "Two", "Three"].map(render).join("");

document.querySelector("#app").innerHTML = `
<sl-breadcrumb>${each((name) => `<sl-breadcrumb-item href="#">${name}</sl-breadcrumb-item>`)}</sl-breadcrumb>
<sl-input label="Name" required clearable value="x" help-text="Help"></sl-input>
<sl-input type="password" password-toggle><b slot="label">Password</b></sl-input>
<sl-input type="number" label="Age"></sl-input><sl-input type="search" placeholder="Search"></sl-input>
<sl-textarea label="Bio"></sl-textarea><sl-range label="Volume"></sl-range><sl-rating label="Stars"></sl-rating>
<sl-select label="Size" value="One" clearable>${each((name) => `<sl-option value="${name}">${name}</sl-option>`)}</sl-select>
${each((name) => `<sl-checkbox>${name}</sl-checkbox><sl-switch>${name}</sl-switch>`)}
<sl-radio-group label="Plan">${each((name) => `<sl-radio value="${name}">${name}</sl-radio>`)}</sl-radio-group>
<sl-radio-group label="View">${each((name) => `<sl-radio-button value="${name}">${name}</sl-radio-button>`)}</sl-radio-group>
<sl-button-group>${each((name) => `<sl-button>${name}</sl-button>`)}</sl-button-group>
<sl-button href="#">Docs</sl-button><sl-button disabled>Locked</sl-button><sl-button caret>Inbox <sl-badge>4</sl-badge></sl-button>
<sl-icon-button library="system" name="x-lg" label="Close"></sl-icon-button><sl-tag removable>Tag</sl-tag><sl-copy-button value="x"></sl-copy-button>
<sl-menu>${each((name) => `<sl-menu-item>${name}</sl-menu-item><sl-menu-item type="checkbox">${name}</sl-menu-item>`)}</sl-menu>
<sl-tab-group>${each((name) => `<sl-tab slot="nav" panel="${name}" closable>${name}</sl-tab><sl-tab-panel name="${name}"></sl-tab-panel>`)}</sl-tab-group>
<sl-tree>${each((name) => `<sl-tree-item>${name}</sl-tree-item>`)}</sl-tree>
${each((name) => `<sl-details summary="${name}"><sl-button>Inside</sl-button></sl-details>`)}
<sl-alert open closable>Last of all</sl-alert>`;
