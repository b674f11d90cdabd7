package npm

import (
	"encoding"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"agent-browser/internal/command"
	"agent-browser/internal/config"
)

const preamble = `// Generated from the declarations of the commands.

/** What a command that fails throws. */
export interface BrowserError extends Error {
  code: string;
  hint?: string;
  /** What the command line would have printed. */
  text: string;
  result: unknown;
}

/** What --json prints, and the same as text. */
export type Answer<Result> = Omit<Result, "text"> & { ok: true; session?: string; text: string };

export declare function defineBrowserConfig(config: BrowserConfig): BrowserConfig;
`

// The methods that take or return something other than their command does.
var specialMethods = map[string]string{
	"eval": "<Args extends unknown[], Value>(run: (...args: Args) => Value, ...args: Args): Promise<Awaited<Value>>;\n(script: string, flags?: %s): Promise<any>;\n",
	"cdp":  "(method: string, params?: object | string, flags?: %s): Promise<any>;\n",
}

// results holds the declaration of each struct that a result mentions, by name.
type results map[string]string

// declarations writes the package's types.
func declarations(specs command.Registry) string {
	named := results{}
	var families []string
	members := map[string]string{}
	for _, spec := range specs {
		family, verb, _ := strings.Cut(spec.Name, " ")
		signatures := named.signatures(spec)
		if members[family] == "" {
			families, members[family] = append(families, family), signatures
		}
		if verb != "" {
			members[family] += fmt.Sprintf("/** %s */\n%s: {\n%s};\n", comment(spec.Help), verb, signatures)
		}
	}
	var out strings.Builder
	out.WriteString(preamble + "\nexport interface BrowserConfig " + settings(reflect.TypeFor[config.Settings]()) + "\n\nexport declare const browser: {\n")
	for _, family := range families {
		out.WriteString(family + ": {\n" + members[family] + "};\n")
	}
	out.WriteString("};\n")
	for _, name := range slices.Sorted(maps.Keys(named)) {
		out.WriteString("\ninterface " + name + " " + named[name] + "\n")
	}
	return indent(out.String())
}

func comment(help string) string { return strings.ReplaceAll(help, "*/", `*\/`) }

func optional(key, help, kind string) string {
	if help == "" {
		return fmt.Sprintf("%s?: %s;\n", key, kind)
	}
	return fmt.Sprintf("/** %s */\n%s?: %s;\n", comment(help), key, kind)
}

func settings(group reflect.Type) string {
	members := "{\n"
	for field := range group.Fields() {
		var kind string
		switch choices := field.Tag.Get("oneof"); {
		case choices != "":
			kind = `"` + strings.ReplaceAll(choices, ",", `" | "`) + `"`
		case field.Type.Kind() == reflect.Struct:
			kind = settings(field.Type)
		case field.Type.Kind() == reflect.Slice:
			kind = "(string | RegExp)[]"
		default:
			kind = results{}.typeOf(field.Type)
		}
		members += optional(field.Tag.Get("json"), field.Tag.Get("help"), kind)
	}
	return members + "}"
}

// signatures has one for each number of the command's optional arguments, since its flags come last.
func (r results) signatures(spec command.Spec) string {
	flags, lists := "{\n"+optional("session", "The session to use.", "string"), [][]string{nil}
	for _, field := range spec.Fields() {
		if field.Key == "" {
			continue
		}
		kind := r.typeOf(field.Type)
		if field.IsList() {
			kind = "string | string[]"
		}
		if !field.Positional {
			flags += optional(field.Key, field.Help, kind)
			continue
		}
		parameter := field.Key + ": " + kind
		if field.IsList() {
			parameter = "..." + field.Key + ": (" + kind + ")[]"
		}
		if longer := append(slices.Clone(lists[len(lists)-1]), parameter); field.Required || field.IsList() {
			lists[len(lists)-1] = longer
		} else {
			lists = append(lists, longer)
		}
	}
	flagsName := typeName(spec.Name + " flags")
	r[flagsName] = flags + "}"
	if special, exists := specialMethods[spec.Name]; exists {
		return fmt.Sprintf(special, flagsName)
	}
	var forms []string
	for _, list := range lists {
		forms = append(forms, "["+strings.Join(list, ", ")+"]", "["+strings.Join(append(list, "flags: "+flagsName), ", ")+"]")
	}
	return fmt.Sprintf("/** %s */\n(...args: %s): Promise<Answer<%s>>;\n", comment(spec.Help), strings.Join(forms, " | "), r.typeOf(spec.Result))
}

func typeName(words string) (name string) {
	for word := range strings.FieldsSeq(words) {
		name += strings.ToUpper(word[:1]) + word[1:]
	}
	return name
}

func (r results) typeOf(t reflect.Type) string {
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		return r.typeOf(t.Elem())
	case t == reflect.TypeFor[json.RawMessage]() || kind == reflect.Interface:
		return "unknown"
	case kind == reflect.String || t == reflect.TypeFor[[]byte]() || t.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		return "string"
	case kind == reflect.Bool:
		return "boolean"
	case kind == reflect.Slice || kind == reflect.Array:
		return r.typeOf(t.Elem()) + "[]"
	case kind == reflect.Map:
		return "Record<string, " + r.typeOf(t.Elem()) + ">"
	case kind != reflect.Struct:
		return "number"
	case t.Name() == "":
		return r.members(t)
	}
	name := typeName(path.Base(t.PkgPath()) + " " + t.Name())
	if _, declared := r[name]; !declared {
		r[name] = "" // a type may mention itself
		r[name] = r.members(t)
	}
	return name
}

func (r results) members(t reflect.Type) string {
	members := "{\n"
	var whole []int // the embedded field that has a key of its own, or none
	for _, field := range reflect.VisibleFields(t) {
		key, option, _ := strings.Cut(field.Tag.Get("json"), ",")
		if whole != nil && len(field.Index) > len(whole) && slices.Equal(field.Index[:len(whole)], whole) {
			continue
		}
		if field.Anonymous && key != "" {
			whole = field.Index
		}
		switch {
		case key == "" || key == "-" || !field.IsExported():
		case option != "":
			members += fmt.Sprintf("%s?: %s;\n", key, r.typeOf(field.Type))
		default:
			members += fmt.Sprintf("%s: %s;\n", key, r.typeOf(field.Type))
		}
	}
	return members + "}"
}

func indent(code string) string {
	var out strings.Builder
	depth := 0
	for line := range strings.Lines(code) {
		if strings.HasPrefix(line, "}") {
			depth--
		}
		out.WriteString(strings.Repeat("  ", depth) + strings.TrimLeft(line, " "))
		if strings.HasSuffix(line, "{\n") {
			depth++
		}
	}
	return out.String()
}
