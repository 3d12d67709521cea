package flow

import (
	"path"
	"slices"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// commandNode runs a simple command, and returns only what its status depends on.
func (f *frame) commandNode(n *syntax.Node) *value.Value {
	kids := n.Kids
	inner := f
	for ; len(kids) > 0 && kids[0].Kind == syntax.Assign; kids = kids[1:] {
		if inner == f {
			inner = f.fork()
			inner.scope = newScope(f.scope)
		}
		inner.assign(kids[0].Kids[0], f.eval(kids[0].Kids[1]), true)
	}
	end := slices.IndexFunc(kids, func(kid *syntax.Node) bool { return kid.Kind == syntax.Redirect })
	if end < 0 {
		end = len(kids)
	}
	words, at, gone := f.words(kids[:end])
	status := inner.redirected(kids[end:], func(inner *frame) *value.Value {
		if shorter := f.shortened(words, at, gone); shorter != nil {
			inner.launch(n, shorter)
		}
		return inner.launch(n, words)
	})
	f.ended = max(f.ended, inner.ended)
	return status
}

// words expands the words of a command or of an array.
// It also returns where the first array starts that may lack words, and how many.
func (f *frame) words(nodes []*syntax.Node) (words []*value.Value, at, gone int) {
	words = make([]*value.Value, 0, len(nodes))
	for _, n := range nodes {
		switch v := f.eval(n); {
		case isList(v):
			if gone == 0 {
				at, gone = len(words), goneFrom(v)
			}
			words = append(words, f.elements(v)...)
		case n.Kind == syntax.Fields:
			words = append(words, f.split(v)...)
		default:
			words = append(words, v)
		}
	}
	return words, at, gone
}

// split cuts a value at its spaces, if it has just one text.
func (f *frame) split(v *value.Value) []*value.Value {
	if v == value.Null {
		return nil
	}
	if len(v.Texts) != 1 || v.Texts[0] != "" && !strings.ContainsAny(v.Texts[0], " \t\n") {
		return []*value.Value{v}
	}
	f.Spent += len(v.Texts[0]) / 16
	var words []*value.Value
	own := v.Taint.Minus(f.InHoles(v.Texts[0]))
	for text := range strings.FieldsSeq(v.Texts[0]) {
		words = append(words, f.Piece(text).With(own))
	}
	return words
}

// redirected runs do with its input and output sent where the redirects say.
func (f *frame) redirected(redirects []*syntax.Node, do func(*frame) *value.Value) *value.Value {
	if len(redirects) == 0 {
		return do(f)
	}
	inner := f.fork()
	var targets []*value.Value
	for _, r := range redirects {
		switch target := f.eval(r.Kids[0]); r.Text {
		case "<<":
			inner.stdin, inner.piped = target, true
		case "<", "<>":
			inner.stdin, inner.piped = f.read(r, target), true
		case ">", ">>":
			inner.out, targets = &output{}, append(targets, target)
		}
	}
	status := do(inner)
	f.ended = max(f.ended, inner.ended)
	if origins := inner.stdin.Taint.Origins(fact.Socket); len(origins) > 0 && inner.stdin != f.stdin && redirects[0].Text == "<>" {
		f.stdin = inner.stdin // exec has opened it for the rest of the script
	}
	for _, target := range targets {
		content := inner.since(0)
		if content == nil {
			content = &value.Value{}
		}
		f.write(redirects[0], target, content)
	}
	return status
}

func (f *frame) pipe(n *syntax.Node) *value.Value {
	stdin, piped, status := f.stdin, f.piped, value.Null
	for i, stage := range n.Kids {
		run := func(inner *frame) {
			inner.stdin, inner.piped = stdin, piped
			inner.forkBomb(stage)
			status = inner.subshell(stage)
		}
		if i == len(n.Kids)-1 {
			run(f.fork())
		} else {
			stdin, piped = f.capture(run), true
		}
	}
	return status.With(stdin.Taint.Only(fact.Project))
}

// forkBomb finds a function that pipes into itself.
func (f *frame) forkBomb(stage *syntax.Node) {
	if stage.Kind != syntax.Command || len(stage.Kids) != 1 || !f.piped {
		return
	}
	if fn := f.shellFunction(stage.Kids[0].Text); fn != nil && fn.running > 0 {
		f.note(stage, fact.Fact{Kind: fact.Destroys, Subject: "a fork bomb"})
	}
}

func (f *frame) shellFunction(name string) *function {
	if !f.inShell() {
		return nil
	}
	if _, v := f.proc.env.find(name + "()"); v != nil {
		for _, o := range v.Objs {
			if fn, ok := o.Native.(*function); ok {
				return fn
			}
		}
	}
	return nil
}

// subshell keeps an exit, and a change of folder, from reaching the shell outside.
func (f *frame) subshell(body *syntax.Node) *value.Value {
	cwd, narrowed := f.proc.cwd, f.narrowed
	status := f.fork().eval(body)
	f.proc.cwd, f.narrowed = cwd, narrowed
	return status
}

func (f *frame) substitute(n *syntax.Node) *value.Value {
	var status *value.Value
	printed := f.capture(func(inner *frame) { status = inner.subshell(n.Kids[0]) })
	if n.Text != "" {
		return value.Of(&value.Object{Native: &stream{printed}})
	}
	if len(printed.Texts) > 0 {
		objs := printed.Objs
		printed = printed.Map(func(text string) string { return strings.TrimRight(text, "\n") })
		printed.Objs = objs
	}
	return printed.With(status.Taint.Only(fact.Project))
}

// expand is a parameter expansion that changes the value.
func (f *frame) expand(n *syntax.Node, operands []*value.Value) *value.Value {
	v, pattern := operands[0], ""
	if len(operands) > 1 {
		pattern = f.word(operands[1])
	}
	switch op := n.Text; {
	case op == "${!}":
		if name, ok := v.Constant(); ok && name != "" {
			return f.variable(n, name)
		}
		return &value.Value{Taint: v.Taint.Only(fact.Environment)}
	case op == "${:}" && isList(v):
		return f.wordsFrom(n.Kids[0].Text, v, f.word(operands[2]))
	case op == "${%}" && pattern == "/*":
		return v.Map(dirname)
	case op == "${##}" && pattern == "*/":
		return v.Map(path.Base)
	case op == "${/}" && !strings.ContainsAny(pattern, "*?["):
		return f.replace(v, operands[1], operands[2])
	case strings.ContainsAny(pattern, "*?[") || op == "${:}":
		return &value.Value{Taint: f.cut(held(operands))}
	case strings.HasPrefix(op, "${%"):
		return v.Map(func(text string) string { return strings.TrimSuffix(text, pattern) })
	case strings.HasPrefix(op, "${#"):
		return v.Map(func(text string) string { return strings.TrimPrefix(text, pattern) })
	case strings.HasPrefix(op, "${,"):
		return v.Map(strings.ToLower)
	}
	return &value.Value{Taint: held(operands)}
}
