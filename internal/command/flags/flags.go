// Package flags reads a command's struct as kong does. Help, schemas, completion and recording all start from that one reading.
package flags

import (
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// Field is one argument or flag of a command.
type Field struct {
	// Flag is its name on the command line, and Key its name in JSON, or "" if it has none there.
	Flag, Key   string
	Short       string
	Placeholder string
	Help        string
	Positional  bool
	Required    bool
	// Group is the struct that several commands share it through, or "".
	Group string
	// Type is that of its value, which an optional flag holds behind a pointer.
	Type reflect.Type
	// Replayed is false for what a saved flow leaves out: a field, or one in a struct, that is tagged replay:"-".
	Replayed bool
	// Secret is its secret tag, which says what part of its value must not be shown.
	Secret string

	index []int
}

func newParser(command any) (*kong.Kong, error) {
	return kong.New(command, kong.Name("agent-browser"), kong.NoDefaultHelp(), kong.Writers(io.Discard, io.Discard), kong.WithHyphenPrefixedParameters(true))
}

// Parse fills in a command from its arguments.
func Parse(command any, args []string) error {
	parser, err := newParser(command)
	if err == nil {
		_, err = parser.Parse(args)
	}
	return err
}

// Of lists the fields of a command, in the order of its struct.
func Of(command any) (fields []Field) {
	parser, err := newParser(command)
	if err != nil {
		panic(err) // a mistake in the struct's tags, which any test finds
	}
	values := slices.Clone(parser.Model.Positional)
	for _, flag := range parser.Model.Flags {
		values = append(values, flag.Value)
	}
	whole := reflect.ValueOf(command).Elem()
	for _, declared := range reflect.VisibleFields(whole.Type()) {
		target := whole.FieldByIndex(declared.Index)
		if at := slices.IndexFunc(values, func(v *kong.Value) bool {
			return v.Target.Type() == target.Type() && v.Target.UnsafeAddr() == target.UnsafeAddr()
		}); at >= 0 {
			fields = append(fields, describe(values[at], whole.Type(), declared))
		}
	}
	return fields
}

func describe(value *kong.Value, owner reflect.Type, declared reflect.StructField) Field {
	key, _, _ := strings.Cut(declared.Tag.Get("json"), ",")
	field := Field{
		Flag: value.Name, Key: strings.TrimPrefix(key, "-"), Placeholder: value.Tag.PlaceHolder, Help: value.Help, Positional: value.Flag == nil,
		Required: value.Required && value.Flag == nil, Type: declared.Type, Replayed: true, Secret: declared.Tag.Get("secret"), index: declared.Index,
	}
	if value.Tag.Short != 0 {
		field.Short = string(value.Tag.Short)
	}
	if field.Type.Kind() == reflect.Pointer {
		field.Type = field.Type.Elem()
	}
	for depth := range declared.Index {
		outer := owner.FieldByIndex(declared.Index[:depth+1])
		if field.Replayed = field.Replayed && outer.Tag.Get("replay") != "-"; outer.Anonymous {
			field.Group = outer.Name
		}
	}
	return field
}

// Value is the field's value in a command, or nil if it was left out. A list of texts stands for one text too.
func (f Field) Value(command any) any {
	value := reflect.ValueOf(command).Elem().FieldByIndex(f.index)
	switch {
	case value.IsZero() && !f.Required:
		return nil
	case f.Type.Kind() == reflect.String:
		return []string{reflect.Indirect(value).String()}
	}
	return reflect.Indirect(value).Interface()
}

// IsList says whether the field takes several values.
func (f Field) IsList() bool { return f.Type.Kind() == reflect.Slice }

// Syntax is the field as one writes it: URL, [URL…] or -s, --session NAME.
func (f Field) Syntax() string {
	if f.Positional {
		syntax := f.Placeholder
		if f.IsList() {
			syntax += "…"
		}
		if !f.Required {
			return "[" + syntax + "]"
		}
		return syntax
	}
	syntax := strings.TrimSpace("--" + f.Flag + " " + f.Placeholder)
	if f.Short != "" {
		return "-" + f.Short + ", " + syntax
	}
	return syntax
}
