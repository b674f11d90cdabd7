package main

import "agent-browser/internal/dev/kits"

// formWaits are the peer's waits in a kit's form, after each of the four clicks.
type formWaits struct{ dialogOpen, listOpen, listClosed, saved string }

// addMember is the task of every kit's form.
func addMember(waits formWaits) []taskStep {
	return []taskStep{
		{verb: "open", shows: `(?i)button "Add member"`, wait: `--text "dd member"`},
		{verb: "click", target: `(?i)button "Add member"`, shows: `textbox "\W*Name`, wait: waits.dialogOpen},
		{verb: "type", target: `textbox "\W*Name`, text: "Grace", shows: "Grace"},
		{verb: "click", target: `combobox "Role`, shows: `option "Editor"`, wait: waits.listOpen},
		{verb: "click", target: `option "Editor"`, shows: `(?i)button "Save"`, wait: waits.listClosed},
		{verb: "click", target: `(?i)button "Save"`, shows: "Grace is an Editor", wait: waits.saved},
	}
}

func until(expression string) string { return `--fn "` + expression + `"` }

func untilGone(text string) string { return until("!document.body.innerText.includes('" + text + "')") }

var tasks = []task{
	{name: "Material UI: a form in a dialog", kit: kits.MaterialUIForm, steps: addMember(formWaits{
		"[role=dialog]", until("!document.querySelector('.MuiMenu-paper').getAnimations().length"), "[role=listbox] --state detached", "[role=dialog] --state detached",
	})},
	{name: "Ant Design: a form in a dialog", kit: kits.AntDesignForm, steps: addMember(formWaits{
		".ant-modal:not(.ant-zoom-appear)", ".ant-select-dropdown:not(.ant-slide-up-appear)", ".ant-select-dropdown --state hidden", `--text "Grace is"`,
	})},
	{name: "Shoelace: a form in a dialog", kit: kits.ShoelaceForm, steps: addMember(formWaits{
		"sl-input", "sl-option", until("document.querySelector('sl-select').listbox.hidden"), `--text "Grace is"`,
	})},
	{name: "Ionic: choose a port and book", app: "ionic", steps: []taskStep{
		{verb: "open", target: "/", shows: `(?i)button "Book"`, wait: "ion-select.hydrated"},
		{verb: "click", target: "css=ion-select", shows: `radio "Calais"`, wait: "--text Calais"},
		{verb: "click", target: `radio "Calais"`, shows: `radio "Calais" (\(checked|\[checked=true)`, wait: "[aria-checked=true].alert-radio"},
		{verb: "click", target: `button "OK"`, shows: `(?i)button "Book"`, gone: `button "OK"`, wait: "ion-alert --state detached"},
		{verb: "click", target: `(?i)button "Book"`, shows: "Your crossing is booked", wait: until("document.querySelector('ion-toast').shadowRoot.querySelector('.toast-message:not([aria-hidden=true])')")},
	}},
	{name: "Swagger UI: call an endpoint", app: "swagger-ui", steps: []taskStep{
		{verb: "open", target: "/", shows: "List the ships", wait: `--text "List the ships"`},
		{verb: "click", target: `button "GET .*List the ships`, shows: `textbox "limit"`, wait: "input[placeholder=limit]"},
		{verb: "type", target: `textbox "limit"`, text: "731", shows: "731"},
		{verb: "click", target: `button "Execute"`, shows: "limit=731", wait: "--text Petrel"},
	}},
	{name: "AG Grid: filter and remove a row", app: "ag-grid", steps: []taskStep{
		{verb: "open", target: "/", shows: "Albatross 100", wait: `--text "Albatross 100"`},
		{verb: "type", target: `textbox "Ship Filter Input"`, text: "29", shows: "Petrel 129", gone: "Albatross 100", wait: untilGone("Albatross 100")},
		{verb: "click", target: `checkbox "Press Space to toggle row`, shows: `row selection \(checked\)`, wait: ".ag-row-selected"},
		{verb: "click", target: `button "Remove selected"`, shows: "Skua 229|Tern 229", gone: "Petrel 129", wait: untilGone("Petrel 129")},
	}},
	{name: "Mailpit: find and read a message", app: "mailpit", steps: []taskStep{
		{verb: "open", target: "/", shows: "Weekly digest", wait: `--text "Weekly digest"`},
		{verb: "type", target: `textbox "Search"`, text: "invoice", shows: "invoice"},
		{verb: "press", target: "Enter", shows: "Your invoice", gone: "Weekly digest", wait: `--text "of 1"`},
		{verb: "click", target: `link ".*Your invoice`, shows: `tab "Headers"`, wait: "--text Headers"},
		{verb: "click", target: `tab "Headers"`, shows: "Return-Path", wait: "--text Return-Path"},
	}},
	{name: "Django admin: find and edit a user", app: "django", steps: []taskStep{
		{verb: "open", target: "/auth/user/", shows: `link "brunel"`},
		{verb: "type", target: `textbox "Search"`, text: "brun", shows: `brun\b`},
		{verb: "press", target: "Enter", shows: "1 result", wait: `--text "1 result"`},
		{verb: "click", target: `link "brunel"`, shows: `textbox "First name`, wait: `--text "First name"`},
		{verb: "type", target: `textbox "First name`, text: "Isambard", shows: "Isambard"},
		{verb: "press", target: "Enter", shows: "changed successfully", wait: `--text "changed successfully"`},
	}},
}
