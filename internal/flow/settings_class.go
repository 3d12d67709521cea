package flow

import (
	"cmp"
	"slices"
	"strings"

	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// A settingsField is a field of one of pydantic's settings classes, with a variable that fills it.
type settingsField struct {
	at             *syntax.Node
	name, variable string
}

// settingsBase stands for pydantic's BaseSettings, whose constructor fills each field from the environment.
func (f *frame) settingsBase(name string) *value.Value {
	base := &value.Object{Code: true}
	f.Put(base, settingsMark, value.Text(""))
	f.Put(base, "__init__", value.Of(&value.Object{Code: true, Native: builtin(func(c *call) *value.Value {
		if self := c.arg(0); len(self.Objs) == 1 {
			f.fillSettings(self.Objs[0], self.Objs[0].Bases)
			f.merge(self.Objs[0], value.Of(c.keywords()))
		}
		return value.Null
	})}))
	return &value.Value{Objs: []*value.Object{base}, Refs: []string{name}}
}

// settingsMark is a field by which the heirs of BaseSettings are known. No code can spell it as an attribute.
const settingsMark = " settings"

func (f *frame) fillSettings(instance *value.Object, classes []*value.Object) {
	if f.exhausted() { // which is a gap of its own
		return
	}
	for _, u := range f.units {
		for _, statement := range u.node.Kids {
			if statement.Kind != syntax.Assign || statement.Kids[1].Kind != syntax.Class ||
				!slices.ContainsFunc(u.resolve(statement.Kids[0]).Objs, func(o *value.Object) bool { return slices.Contains(classes, o) }) {
				continue
			}
			for _, field := range u.settingsFields(statement.Kids[1]) {
				f.Put(instance, field.name, f.either(u.getenv(field.at, field.variable), cmp.Or(instance.Get(field.name), value.Null)))
			}
		}
		f.Spent += len(u.node.Kids) / 8
	}
}

// settingsFields lists the fields of a class, if it is one of settings.
func (u unit) settingsFields(class *syntax.Node) (fields []settingsField) {
	inherits := func(base *syntax.Node) bool {
		return base.Text == "BaseSettings" || slices.ContainsFunc(u.resolve(base).Objs, func(o *value.Object) bool { return o.Get(settingsMark) != nil })
	}
	if u.src.lang != syntax.Python || !slices.ContainsFunc(class.Kids[0].Kids, inherits) {
		return nil
	}
	prefix, aliases := u.inheritedPrefix(class), map[string][]string{}
	for _, member := range slices.Concat(class.Kids[0].Kids, class.Kids[1].Kids) {
		syntax.Walk(member, func(n *syntax.Node) bool {
			if n.Kind != syntax.Pair && n.Kind != syntax.Assign {
				return n.Kind != syntax.Func
			}
			switch n.Kids[0].Text {
			case "env_prefix":
				prefix, _ = u.resolve(n.Kids[1]).Constant()
			case "alias", "validation_alias", "env":
				name := member.Kids[0].Text
				aliases[name] = append(aliases[name], literals(n.Kids[1])...)
			}
			return true
		})
	}
	for line, name := range u.annotatedNames(class) {
		variables := aliases[name]
		if len(variables) == 0 {
			variables = []string{prefix + name}
		}
		for _, variable := range variables {
			fields = append(fields, settingsField{&syntax.Node{Line: class.Line + int32(line)}, name, strings.ToUpper(variable)})
		}
	}
	return slices.DeleteFunc(fields, func(field settingsField) bool { return field.name == "" })
}

// inheritedPrefix returns the prefix that a class's bases give its variables.
func (u unit) inheritedPrefix(class *syntax.Node) string {
	for _, base := range class.Kids[0].Kids {
		for _, config := range []string{"model_config", "Config"} {
			holder := &syntax.Node{Kind: syntax.Attr, Text: config, Kids: []*syntax.Node{base}}
			if prefix, ok := u.resolve(&syntax.Node{Kind: syntax.Attr, Text: "env_prefix", Kids: []*syntax.Node{holder}}).Constant(); ok {
				return prefix
			}
		}
	}
	return ""
}

// annotatedNames returns, for each line of a class, the field that it declares with a type, or "".
// One that has no default is not in the lowered form, so they come from the text.
func (u unit) annotatedNames(class *syntax.Node) (names []string) {
	file := u.files.Get(u.src.file)
	if file == nil {
		return nil
	}
	if u.lines[file.File] == nil {
		put(&u.lines, file.File, strings.Split(file.Text, "\n"))
	}
	lines, indent := u.lines[file.File], 0
	for _, line := range lines[min(u.place(class).Line, len(lines))-1:] {
		u.Spent++
		code := strings.TrimLeft(line, " \t")
		depth, blank := len(line)-len(code), strings.TrimSpace(code) == "" || code[0] == '#'
		if len(names) > 0 && !blank {
			if indent = cmp.Or(indent, depth); depth < indent || depth == 0 {
				break
			}
		}
		name, _, typed := strings.Cut(code, ":")
		if !typed || blank || depth != indent || strings.ContainsAny(name, " (\"'") {
			name = ""
		}
		names = append(names, name)
	}
	return names
}

// literals returns the strings in an expression.
func literals(n *syntax.Node) (texts []string) {
	syntax.Walk(n, func(n *syntax.Node) bool {
		if n.Kind == syntax.Str {
			texts = append(texts, n.Text)
		}
		return true
	})
	return texts
}
