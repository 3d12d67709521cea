package flow

import (
	"slices"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// An option is a flag or an operand that a script declares to its argument parser.
type option struct {
	name     string   // under which the parser hands it over
	flags    []string // none for an operand
	fallback *value.Value
}

// isHandler reports whether the option names a subcommand's function, which is called with all the others.
func (o option) isHandler() bool { return isCallable(o.fallback) }

// parserMethod handles the methods of argparse, optparse and commander, or returns nil.
// Each option is kept apart, so that a token's default does not taint the query beside it.
func (f *frame) parserMethod(c *call) *value.Value {
	python := f.src.lang == syntax.Python
	switch {
	case python && (c.name == "add_argument" || c.name == "add_option") && !value.HasHole(f.word(c.arg(0))):
		f.callBack(c, &value.Value{})
		f.declare(f.pythonOption(c))
		return &value.Value{}
	case python && c.name == "set_defaults" && len(c.args) == 0:
		f.escape(c.keywords())
		for name, v := range c.named.Fields() {
			f.declare(option{name: name, flags: []string{"--" + name}, fallback: v})
		}
		return value.Null
	case python && c.name == "get_default":
		return f.item(c.at, f.parsedArguments(), c.arg(0))
	case python && (c.name == "parse_args" || c.name == "parse_known_args"):
		parsed := f.parsedArguments().With(c.self.Taint.Union(c.taint().Only(fact.ToolInput, fact.Download, fact.Socket)))
		for _, o := range f.proc.options {
			if o.isHandler() {
				f.apply(o.fallback, &call{at: c.at, self: value.Null, args: []*value.Value{parsed}})
			}
		}
		if c.name == "parse_args" && (len(c.self.Refs) == 0 || !strings.HasPrefix(c.self.Refs[0], "optparse")) {
			return parsed
		}
		return value.List(parsed, &value.Value{})
	case !f.src.lang.IsJS():
	case (c.name == "option" || c.name == "requiredOption") && strings.HasPrefix(f.word(c.arg(0)), "-") && !isCallable(c.arg(len(c.args)-1)):
		f.declare(commanderOption(f.word(c.arg(0)), c.arg(max(len(c.args)-1, 2))))
		return c.self
	case c.name == "opts" && len(f.proc.options) > 0:
		return f.parsedArguments()
	case c.name == "action" && len(f.proc.options) > 0 && isCallable(c.arg(0)):
		f.callBack(c, f.parsedArguments())
		return c.self
	}
	return nil
}

func (f *frame) declare(o option) {
	if o.name != "" {
		f.proc.options = append(f.proc.options, o)
	}
}

func (f *frame) pythonOption(c *call) option {
	o := option{fallback: f.optionDefault(c, c.named.Get("default"))}
	for _, arg := range c.args {
		word := f.word(arg)
		if strings.HasPrefix(word, "-") {
			o.flags = append(o.flags, word)
		}
		// A bare word names it, and failing that the first long flag.
		if o.name == "" || !strings.HasPrefix(word, "-") || len(o.name) == 1 && strings.HasPrefix(word, "--") {
			o.name = strings.ReplaceAll(strings.TrimLeft(word, "-"), "-", "_")
		}
	}
	if dest := c.named.Get("dest"); dest != nil {
		o.name = f.word(dest)
	}
	return o
}

// optionDefault adds the variable that click and typer read before they fall back on a default.
func (f *frame) optionDefault(c *call, fallback *value.Value) *value.Value {
	values := []*value.Value{{}}
	for _, name := range f.elements(c.option("envvar")) {
		values = append(values, f.getenvAny(c.at, name))
	}
	if fallback != nil && fallback != value.Null {
		values = append(values, fallback)
	}
	return f.either(values...)
}

// commanderOption reads a declaration such as "-k, --api-key <key>".
func commanderOption(spec string, fallback *value.Value) option {
	o := option{fallback: fallback}
	for word := range strings.FieldsFuncSeq(spec, func(r rune) bool { return r == ' ' || r == ',' || r == '|' }) {
		if word[0] != '-' {
			continue
		}
		o.flags, o.name = append(o.flags, word), ""
		for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return r == '-' }) {
			if o.name != "" {
				part = strings.ToUpper(part[:1]) + part[1:]
			}
			o.name += part
		}
	}
	return o
}

// optionDecorator handles click's @option, and reports whether it was one.
func (f *frame) optionDecorator(decorator *syntax.Node, fn *function) bool {
	if decorator.Kind != syntax.Call || decorator.Kids[0].Text != "option" || len(decorator.Kids) < 2 || !strings.HasPrefix(decorator.Kids[1].Text, "-") {
		return false
	}
	c := f.arguments(decorator)
	f.callBack(c, &value.Value{})
	o := f.pythonOption(c)
	if fn.options == nil {
		fn.options = &value.Object{}
	}
	f.Put(fn.options, o.name, f.given(o, f.newCommand(decorator, "", f.proc.args)))
	return true
}

// given returns what a flag holds on a command line.
func (f *frame) given(o option, line *command) *value.Value {
	if v := line.valueOf(o.flags...); v != nil && !strings.HasPrefix(f.word(v), "-") {
		// A switch takes no value, so the word after a flag is too weak to decide a test.
		return v.Only(v.Taint.Without(fact.Argument))
	}
	return f.either(&value.Value{}, o.fallback)
}

// parsedArguments is what a parser returns: its options, and the subcommand under the names that are usual for it.
func (f *frame) parsedArguments() *value.Value {
	parsed, line := &value.Object{}, f.newCommand(nil, "", f.proc.args)
	var operands value.Taint
	for i, word := range line.words {
		takes := func(o option) bool { return slices.Contains(o.flags, line.word(i-1)) }
		if taint := line.args[i].Held().Without(fact.Argument); !taint.Empty() && !strings.HasPrefix(word, "-") && !slices.ContainsFunc(f.proc.options, takes) {
			operands.Add(taint)
		}
	}
	f.Spent += len(f.proc.options) * (1 + len(line.words)/8)
	for _, o := range f.proc.options {
		if o.isHandler() {
			continue
		}
		v := f.given(o, line)
		if o.flags == nil {
			v = v.With(operands)
		}
		f.Put(parsed, o.name, f.Join(parsed.Get(o.name), v))
	}
	if asked := f.subcommand(); asked != nil {
		for _, name := range []string{"command", "cmd", "subcommand"} {
			f.Put(parsed, name, asked)
		}
	}
	return value.Of(parsed)
}
