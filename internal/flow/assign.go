package flow

import (
	"strconv"

	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

func (f *frame) lookup(n *syntax.Node) *value.Value {
	if s, v := f.scope.find(n.Text); s != nil {
		if f.isOuter(s) {
			f.readsOuter(s, n.Text, v)
			f.await(slot{&s.Object, n.Text}, v)
		}
		return v
	}
	for s := f.scope; s != nil; s = s.parent {
		if v := s.Get(n.Text); v != nil { // from a star import
			return v
		}
		if v := f.starred(s, n.Text); v != nil {
			return v
		}
	}
	switch n.Text {
	case "__file__", "__filename":
		return value.Text(rooted(f.src.file))
	case "__dirname":
		return value.Text(dirname(rooted(f.src.file)))
	case "this", "super", "arguments":
		return &value.Value{}
	case "core":
		if f.start.Step != "" { // github-script hands it to its script
			return value.Ref("@actions/core")
		}
	}
	put(&f.named, n.Text, true) // it may be a function that is defined further down
	f.await(slot{name: n.Text}, nil)
	return f.external(n.Text)
}

func (f *frame) assignment(n *syntax.Node) *value.Value {
	target := n.Kids[0]
	if f.hoists(n) && f.scope.Cell(target.Text) != nil && isDefinedBy(f.scope.Cell(target.Text).Value, n.Kids[1]) {
		return f.scope.Cell(target.Text).Value // the block has defined it already
	}
	v := f.eval(n.Kids[1])
	switch {
	case n.Text == syntax.Append && isNumber(n.Kids[1]):
		count := f.eval(target)
		v = f.computed(&value.Value{Taint: count.Held()}, count)
	case n.Text == syntax.Append:
		v = f.append(f.eval(target), v)
	case n.Text == syntax.Fallback:
		v = f.either(f.eval(target), v)
	}
	f.assign(target, v, n.Text == syntax.Declare || n.Text == syntax.Hoist)
	return v
}

func isDefinedBy(v *value.Value, definition *syntax.Node) bool {
	fn := functionIn(v)
	return fn != nil && fn.node == definition
}

// assign sets a target, which may be a pattern that takes v apart.
func (f *frame) assign(target *syntax.Node, v *value.Value, declare bool) {
	switch target.Kind {
	case syntax.Name:
		f.assignName(target, v, declare)
	case syntax.Var:
		f.setVariable(target.Text, v, declare)
		f.preloaded(target, target.Text, v)
	case syntax.Attr:
		f.setAttribute(target, f.eval(target.Kids[0]), target.Text, v)
	case syntax.Index:
		f.store(target, f.eval(target.Kids[0]), f.eval(target.Kids[1]), v)
	case syntax.Spread:
		f.assign(target.Kids[0], v, declare)
	case syntax.Assign:
		f.assign(target.Kids[0], f.orDefault(v, f.eval(target.Kids[1])), declare)
	case syntax.List:
		for i, kid := range target.Kids {
			if kid.Kind == syntax.Spread {
				f.assign(kid, f.slice(v, value.Text(strconv.Itoa(i)), value.Null), declare)
			} else {
				f.assign(kid, f.computed(f.item(kid, v, value.Text(strconv.Itoa(i))), v), declare)
			}
		}
	case syntax.Map:
		for _, kid := range target.Kids {
			if kid.Kind == syntax.Pair {
				f.assign(kid.Kids[1], f.item(kid, v, f.eval(kid.Kids[0])), declare)
			} else {
				f.assign(kid, v, declare)
			}
		}
	}
}

// orDefault is v, unless that is absent or is one that the user may leave out.
func (f *frame) orDefault(v, fallback *value.Value) *value.Value {
	if len(v.Texts) > 0 {
		return v
	}
	return f.either(v, fallback)
}

func (f *frame) assignName(target *syntax.Node, v *value.Value, declare bool) {
	name, s := target.Text, f.scope
	switch {
	case name == "*":
		s.Bases = append(s.Bases, v.Objs...)
		s.stars = append(s.stars, v.Refs...)
		return
	case f.inShell():
		name, s = name+"()", f.proc.env
	case declare:
	default:
		if s = s.holder(name); s == nil {
			s = f.moduleScope()
		}
	}
	if f.Arm() != s.arm && s.parent == nil && s.Cell(name) == nil && known.Effect(name) != "" {
		f.Put(&s.Object, name, f.Join(v, value.Ref(name))) // the other arm leaves the built-in as it is
		return
	}
	f.Put(&s.Object, name, v)
	f.wake(slot{&s.Object, name}, s, v)
	f.wake(slot{name: name}, s, v)
}

func (f *frame) moduleScope() *scope {
	s := f.scope
	for s.parent != nil {
		s = s.parent
	}
	return s
}
