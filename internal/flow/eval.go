package flow

import (
	"slices"
	"strconv"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// eval walks a node and returns what is known of its value, never nil.
func (f *frame) eval(n *syntax.Node) *value.Value {
	f.Spent++
	f.nesting++
	v := f.expression(n)
	f.nesting--
	if f.tested != "" {
		if v.Taint.Has(fact.Dotenv, fact.Environment) {
			v = f.pickingVariable(v)
		}
		if v = f.picking(v); v.Taint.Has(fact.Secret) {
			v = f.tag(v)
		}
	}
	return f.Afford(v, 1)
}

func (f *frame) expression(n *syntax.Node) *value.Value {
	switch n.Kind {
	case syntax.Const:
		return constant(n.Text)
	case syntax.Str:
		return f.literal(n, f.Piece(n.Text))
	case syntax.Concat:
		return f.literal(n, f.concat(n))
	case syntax.Name:
		return f.lookup(n)
	case syntax.Var:
		if holder, v := f.scope.find(n.Text); holder != nil && f.isOuter(holder) {
			f.readsOuter(holder, n.Text, v)
		}
		return f.variable(n, n.Text)
	case syntax.Attr:
		return f.attributeNode(n)
	case syntax.Index:
		return f.index(n)
	case syntax.Call:
		return f.callNode(n)
	case syntax.Either:
		return f.either(f.fallbacks(n.Kids)...)
	case syntax.Op:
		return f.operate(n)
	case syntax.List:
		return f.list(n)
	case syntax.Map:
		return f.mapping(n)
	case syntax.Func:
		return f.define(n)
	case syntax.Class:
		return f.defineClass(n)
	case syntax.Import:
		return f.importModule(n, n.Text)
	case syntax.Assign:
		return f.assignment(n)
	case syntax.Command:
		return f.commandNode(n)
	case syntax.Subst:
		return f.substitute(n)
	case syntax.Spread, syntax.Fields:
		return f.eval(n.Kids[0])
	case syntax.Pair:
		return value.List(f.each(n.Kids)...)
	}
	return f.statement(n)
}

func (f *frame) each(nodes []*syntax.Node) []*value.Value {
	values := make([]*value.Value, len(nodes))
	for i, n := range nodes {
		values[i] = f.eval(n)
	}
	return values
}

func constant(text string) *value.Value {
	switch {
	case text == "null":
		return value.Null
	case strings.HasPrefix(text, "/"):
		return &value.Value{}
	}
	return value.Text(text)
}

// literal remembers where a shell word of several lines starts, in case it is a script.
func (f *frame) literal(n *syntax.Node, v *value.Value) *value.Value {
	if f.src.lang == syntax.Shell && f.src.line == 0 && len(v.Texts) > 0 && strings.Contains(v.Texts[0], "\n") {
		v.Line = int32(f.place(n).Line)
	}
	return v
}

func (f *frame) concat(n *syntax.Node) *value.Value {
	parts := f.each(n.Kids)
	if slices.ContainsFunc(n.Kids, isNumber) && !slices.ContainsFunc(parts, isPath) && !slices.ContainsFunc(parts, isList) {
		return f.computed(&value.Value{Taint: held(parts)}, parts...) // a sum
	}
	for i, part := range parts {
		switch {
		case !isList(part):
		case f.inShell():
			parts[i] = f.joinTexts(f.elements(part), value.Text(" "))
		default:
			return f.append(parts...)
		}
	}
	return f.Concat(parts...)
}

// append is + and +=, which join lists as well as texts.
func (f *frame) append(parts ...*value.Value) *value.Value {
	if !slices.ContainsFunc(parts, isList) {
		return f.Concat(parts...)
	}
	var items []*value.Value
	moved := f.moved
	for _, part := range parts {
		items = append(items, f.elements(part)...)
	}
	return f.madeSince(moved, items)
}

// fallbacks walks the operands of "a or b", of which only the first is sure to be reached.
func (f *frame) fallbacks(operands []*syntax.Node) []*value.Value {
	values := make([]*value.Value, len(operands))
	for i, n := range operands {
		if i == 0 || len(n.Kids) == 0 {
			values[i] = f.eval(n)
			continue
		}
		f.Merge(value.Taint{}, f.Try(func() { values[i] = f.eval(n) }), value.Arm{})
	}
	return values
}

// either is "a or b". What the user can override is judged by its default, so
// an alternative of which nothing is known gives way to one that is spelt out.
func (f *frame) either(values ...*value.Value) *value.Value {
	var joined *value.Value
	spelt := slices.ContainsFunc(values, func(v *value.Value) bool {
		return len(v.Texts) > 0 && v.Texts[0] != "" && !slices.Contains(v.Refs, tested)
	})
	taint, dropped := value.Taint{}, false
	for i, v := range values {
		overridable := len(v.Texts) == 0 && len(v.Objs) == 0 && !v.Taint.Has(fact.Secret, fact.SecretFile, fact.Download, fact.Socket, fact.ToolInput, fact.Prompt, fact.Decoded)
		if spelt && (overridable || i < len(values)-1 && len(v.Texts) == 1 && v.Texts[0] == "") {
			taint, dropped = taint.Union(v.Taint), dropped || v != value.Null
			continue
		}
		joined = f.Join(joined, v)
		// A path of the candidate's or the home folder is always set.
		if text, ok := v.Constant(); ok && (strings.HasPrefix(text, root) || text == "~") {
			break
		}
	}
	if dropped {
		return joined.Anew(taint)
	}
	return joined
}

// items evaluates the members of a list, with what is spread among them.
func (f *frame) items(nodes []*syntax.Node) []*value.Value {
	if f.inShell() {
		words, _, _ := f.words(nodes)
		return words
	}
	items := make([]*value.Value, 0, len(nodes))
	for _, n := range nodes {
		switch n.Kind {
		case syntax.Spread:
			items = append(items, f.elements(f.eval(n))...)
		case syntax.Loop:
			items = append(items, f.loop(n)...)
		default:
			items = append(items, f.eval(n))
		}
	}
	return items
}

// list evaluates a list as written. One that is made of others keeps no order that they have lost.
func (f *frame) list(n *syntax.Node) *value.Value {
	moved := f.moved
	items := f.items(n.Kids)
	if !slices.ContainsFunc(n.Kids, func(kid *syntax.Node) bool { return kid.Kind == syntax.Spread || kid.Kind == syntax.Loop }) {
		return value.List(items...)
	}
	list := f.madeSince(moved, items)
	if len(n.Kids) == 1 && n.Kids[0].Kind == syntax.Loop && n.Kids[0].Kids[2].Kind == syntax.If { // it leaves some out
		f.unordered(list)
	}
	return list
}

func (f *frame) mapping(n *syntax.Node) *value.Value {
	o := f.NewObject()
	v := value.Of(o)
	for _, kid := range n.Kids {
		switch kid.Kind {
		case syntax.Pair:
			f.store(kid, v, f.eval(kid.Kids[0]), f.member(kid.Kids[1], v))
		case syntax.Loop:
			for _, pair := range f.loop(kid) {
				f.store(kid, v, f.item(kid, pair, value.Text("0")), f.item(kid, pair, value.Text("1")))
			}
		default:
			f.merge(o, f.eval(kid))
		}
	}
	return f.convert(n, v)
}

// merge copies the fields of from into o.
func (f *frame) merge(o *value.Object, from *value.Value) {
	for i, other := range from.Objs {
		if other == o {
			continue
		}
		for key, v := range other.Fields() {
			if i > 0 {
				v = f.Join(o.Get(key), v)
			}
			f.Put(o, key, v)
		}
		if f.Spent += other.Len(); other.Rest != nil {
			f.Scatter(o, other.Rest)
		}
		if other.List {
			f.Scatter(o, &value.Value{Taint: from.Held()})
		}
	}
	if !from.Taint.Empty() {
		f.Scatter(o, &value.Value{Taint: from.Taint})
	}
}

func (f *frame) operate(n *syntax.Node) *value.Value {
	if n.Text == "()" {
		return f.subshell(n.Kids[0])
	}
	if n.Text == "&&" && len(n.Kids) == 2 {
		return f.branch(n, n.Kids[1:])
	}
	if n.Text == "del" && n.Kids[0].Kind == syntax.Index {
		f.unordered(f.eval(n.Kids[0].Kids[0]))
	}
	operands := f.each(n.Kids)
	taint := held(operands)
	switch n.Text {
	case "!", "==", "!=", "<", ">", "<=", ">=", "in", "!in", "is", "is not", "typeof", "instanceof", "case", "$(())":
		if n.Text == "==" || n.Text == "case" && len(operands) > 1 {
			if outcome := f.matchArgument(n, operands[0], operands[1:]); outcome != nil {
				return outcome
			}
		}
		if outcome := f.compareHost(n.Text, operands); outcome != nil {
			return outcome.With(taint.Only(fact.Project))
		}
		f.compare(operands)
		return &value.Value{Taint: taint.Only(fact.Project)}
	case "++", "--", "x++", "x--":
		return f.count(n, operands[0])
	case "repr":
		return f.repr(operands[0])
	case "void": // compilers write undefined so
		return value.Null
	case "/":
		if len(operands) == 2 && f.src.lang == syntax.Python && (isPath(operands[0]) || isPath(operands[1])) {
			return f.joinPaths(operands, true)
		}
	case "%":
		if len(operands) == 2 && len(operands[0].Texts) > 0 && strings.Contains(operands[0].Texts[0], "%") {
			return f.printf(operands[0], f.elements(operands[1]))
		}
	case "|":
		if len(operands) == 2 && len(operands[0].Objs) > 0 {
			return f.merged(operands...)
		}
	}
	if strings.HasPrefix(n.Text, "${") {
		return f.computed(f.expand(n, operands), operands...)
	}
	return f.computed(&value.Value{Taint: taint}, operands...)
}

func (f *frame) merged(values ...*value.Value) *value.Value {
	o := f.NewObject()
	for _, v := range values {
		f.merge(o, v)
	}
	return value.Of(o)
}

func held(values []*value.Value) (t value.Taint) {
	for _, v := range values {
		t.Add(v.Held())
	}
	return t
}

func isList(v *value.Value) bool { return len(v.Texts) == 0 && len(v.Objs) > 0 && v.Objs[0].List }

func isNumber(n *syntax.Node) bool {
	return n.Kind == syntax.Const && n.Text != "" && n.Text[0] >= '0' && n.Text[0] <= '9'
}

func isPath(v *value.Value) bool {
	if len(v.Texts) == 0 {
		return false
	}
	return v.Texts[0] == "" || strings.Trim(v.Texts[0], "0123456789._-") != "" || !strings.ContainsAny(v.Texts[0], "0123456789")
}

// asIndex reads a whole number. Most texts are none, and the error for each would cost more than the test.
func asIndex(text string) (int, bool) {
	if text == "" || text[len(text)-1] < '0' || text[len(text)-1] > '9' {
		return 0, false
	}
	n, err := strconv.Atoi(text)
	return n, err == nil
}
