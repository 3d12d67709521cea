package flow

import (
	"slices"
	"strings"
	"unicode"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// dataCall handles the calls that only pass values on.
func (f *frame) dataCall(effect string, c *call) *value.Value {
	first := c.arg(0)
	switch effect {
	case "same", "collect", "bytes":
		return f.same(effect, c)
	case "reorder":
		return f.reordered(f.same(effect, c))
	case "shuffle":
		return f.unordered(first)
	case "expand-variables":
		return f.expandVariables(c.at, first)
	case "partial":
		bound := &call{at: c.at, name: methodAt(c.at, 0), self: value.Null, args: c.rest(1), named: c.named}
		if f.callBack(bound, &value.Value{}); remoteIn(first) != nil {
			bound.self = first
		}
		return bindArguments(first, bound)
	case "rename":
		return value.Of(&value.Object{Code: true, Native: builtin(func(inner *call) *value.Value {
			if wrapper := functionIn(inner.arg(0)); wrapper != nil {
				wrapper.escaped = true // it takes the place of what it wraps
			}
			return inner.arg(0)
		})})
	case "wrap":
		if i := slices.IndexFunc(c.args, func(v *value.Value) bool { return remoteIn(v) != nil }); i >= 0 {
			return c.args[i]
		}
		return f.callUnknown(value.Taint{}, c)
	case "write-to":
		return f.writeTo(c.at, first, f.Concat(c.rest(1)...))
	case "format-to":
		return f.writeTo(c.at, first, f.printf(c.arg(1), c.rest(2)))
	case "merge", "assign":
		if effect == "assign" && isEnvironment(first) {
			f.setenvAll(c.rest(1)...)
		}
		if effect == "assign" && len(first.Objs) == 1 && len(first.Texts) == 0 {
			f.merge(first.Objs[0], f.merged(c.rest(1)...))
			return first
		}
		if len(c.args) == 1 && c.named.Len() == 0 && first.Taint.Has(fact.Dotenv) { // a copy of its variables
			return first
		}
		return f.merged(append(c.rest(0), value.Of(c.keywords()))...)
	case "to-json":
		return &value.Value{Objs: first.Objs, Taint: f.Deep(first)}
	case "literal":
		return f.repr(first)
	case "from-json":
		return f.fromJSON(first)
	case "entries", "values":
		return f.listOf(first, effect)
	case "keys":
		keys := f.listOf(first.Only(first.Taint.Only(fact.Environment, fact.Dotenv)), effect)
		if list := keys.Objs[0]; isEnvironment(first) && len(list.Items) == 1 {
			list.Native = variableNames{list.Items[0]}
		}
		return keys
	case "enumerate":
		var pairs []*value.Value
		for _, item := range f.elements(first) {
			pairs = append(pairs, value.List(&value.Value{}, item))
		}
		return value.List(pairs...)
	case "attribute":
		return f.either(f.item(c.at, first, c.arg(1)), c.arg(2))
	case "define":
		f.touches++ // each export of a compiled module goes through one helper
		f.defineProperty(c.at, first, c.arg(1), c.arg(2))
		return first
	case "define-each":
		for _, o := range c.arg(1).Objs {
			for key, descriptor := range o.Fields() {
				f.defineProperty(c.at, first, value.Text(key), descriptor)
			}
		}
		return first
	case "set-attribute":
		f.setAttribute(c.at, first, f.word(c.arg(1)), c.arg(2))
		return value.Null
	case "disguise":
		return &value.Value{Taint: f.encoding(f.callUnknown(value.Taint{}, c).Taint)}
	case "scope":
		if len(c.args) > 0 { // vars(object)
			return first
		}
		return value.Of(&f.moduleScope().Object)
	case "promise":
		return f.promise(c)
	case "format":
		return f.printf(first, c.rest(1))
	case "split":
		return value.List(f.split(first)...)
	case "quote":
		return &value.Value{Taint: c.taint().Without(fact.ToolInput)}
	case "clean":
		f.callBack(c, &value.Value{})
		return &value.Value{Taint: c.taint().Only(fact.Project)}
	case "base64", "base32", "hex", "percent", "inflate", "scramble":
		return f.decode(first, effect)
	case "decode", "encode":
		return f.decodeAs(first, f.word(c.arg(1, "encoding")), effect == "encode")
	case "characters":
		return f.characters(c.args)
	}
	return nil
}

var homeVariables = strings.NewReplacer("${HOME}", "~", "$HOME", "~")

// expandVariables puts in the environment variables that a text names as $NAME or ${NAME}.
func (f *frame) expandVariables(at *syntax.Node, v *value.Value) *value.Value {
	text, ok := v.Constant()
	if !ok {
		return v.Map(homeVariables.Replace)
	}
	pieces := strings.Split(text, "$")
	parts := []*value.Value{value.Text(pieces[0]).With(v.Taint)}
	for _, piece := range pieces[1:] {
		piece, braced := strings.CutPrefix(piece, "{")
		rest := strings.TrimLeftFunc(piece, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
		name := piece[:len(piece)-len(rest)]
		if braced {
			rest = strings.TrimPrefix(rest, "}")
		}
		parts = append(parts, f.getenv(at, name), value.Text(rest))
	}
	return f.Concat(parts...)
}

func (f *frame) same(effect string, c *call) *value.Value {
	first := c.arg(0)
	switch {
	case len(c.args) == 0 && effect == "collect":
		return value.List()
	case isList(first) && effect == "bytes":
		return f.characters(f.elements(first))
	case len(c.args) > 1 || c.named.Len() > 0:
		f.callBack(&call{at: c.at, args: c.rest(1), named: c.named}, &value.Value{Taint: first.Held()})
	}
	return first
}

// promise stands for what it resolves to, as await is not in the lowered form.
func (f *frame) promise(c *call) *value.Value {
	var resolved *value.Value
	resolve := builtin(func(c *call) *value.Value {
		resolved = f.Join(resolved, c.arg(0))
		return value.Null
	})
	f.apply(c.arg(0), &call{at: &syntax.Node{Line: c.at.Line}, self: value.Null, args: []*value.Value{value.Of(&value.Object{Native: resolve, Code: true}), {}}})
	if resolved == nil {
		return &value.Value{}
	}
	return resolved
}

// listOf returns a map's "keys", "values" or "entries".
func (f *frame) listOf(v *value.Value, what string) *value.Value {
	var items []*value.Value
	add := func(key, held *value.Value) {
		switch what {
		case "keys":
			items = append(items, key)
		case "values":
			items = append(items, held)
		default:
			items = append(items, value.List(key, held))
		}
	}
	for _, o := range v.Objs {
		for key, held := range o.Fields() {
			add(value.Text(key), held)
		}
		for _, held := range o.Items {
			add(&value.Value{}, held)
		}
		if o.Rest != nil {
			add(&value.Value{Taint: o.Rest.Taint.Only(fact.Environment)}, o.Rest)
		}
	}
	if f.Spent += len(items); len(items) == 0 || !v.Taint.Empty() {
		add(&value.Value{Taint: v.Taint}, &value.Value{Taint: v.Taint})
	}
	return value.List(items...)
}
