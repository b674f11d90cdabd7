package actions

import (
	"strconv"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/browser/driver"
	"agent-browser/internal/page"
	"agent-browser/internal/target"
)

var choiceActions = []Definition{
	{"check:TARGET", "Turn on a checkbox, radio or switch.", checkTo(true), exportAsCall},
	{"uncheck:TARGET", "Turn it off.", checkTo(false), exportAsCall},
	{"select:TARGET:OPTION", "Choose by label or value in a native, ARIA or type-ahead dropdown; a,b where it takes several.", func(args *arguments) func(*step) error {
		target, option := args.target(), args.value("an option", true)
		return func(st *step) error { return st.choose(target, option) }
	}, exportAsCall},
	{"upload:TARGET:PATH", "Give files (a,b for several) to an input, a button that opens a chooser, or a drop zone.", func(args *arguments) func(*step) error {
		target, path := args.target(), args.value("a path", false)
		args.action.takesPaths = true
		return func(st *step) error { return st.upload(target, path) }
	}, exportUpload},
}

func checkTo(on bool) func(*arguments) func(*step) error {
	return func(args *arguments) func(*step) error {
		target := args.target()
		return func(st *step) error { return st.check(target, on) }
	}
}

func (st *step) check(target target.Target, on bool) error {
	found, err := st.aimAndName(target, toTick)
	if err != nil {
		return err
	}
	field, wanted := found.field, strconv.FormatBool(on)
	switch {
	case field.Kind != page.Toggle && field.Kind != page.Radio:
		return wrongElement(field, "a checkbox, radio or switch")
	case field.Checked == wanted:
		st.note("already so")
		return nil
	case field.Kind == page.Radio && !on:
		return fault.New(fault.WrongElement, "a radio cannot be unchecked").WithHint("check another of its group")
	}
	// A mixed checkbox may need a second click.
	for clicks := 1; ; clicks++ {
		if err := st.click(found, driver.Click{}); err != nil {
			return err
		}
		now, err := st.readBack(target, found)
		if now == nil || now.Checked == wanted {
			return err
		}
		if field.Checked != "mixed" || clicks == 2 {
			return fault.New(fault.ValueRefused, "%s was clicked, but its checked state is %s", found, now.Checked).WithHint("the app refused the change; see the errors and the page for why")
		}
		if found, err = st.aim(target, toTick); err != nil {
			return err
		}
	}
}
