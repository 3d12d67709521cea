package flow

import (
	"slices"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// A language calls some functions where no call is written.

// member evaluates one of an object literal's. A getter also has what it returns now, for the library that is given the object.
func (f *frame) member(n *syntax.Node, owner *value.Value) *value.Value {
	v := f.eval(n)
	if n.Kind == syntax.Func && functionIn(v).property {
		got := f.bind(n, v, owner.Objs[0])
		return &value.Value{Objs: v.Objs, Texts: got.Texts, Taint: got.Held()}
	}
	return v
}

// defineProperty gives an object a member by its descriptor. Compiled modules export so, with a getter for each name.
func (f *frame) defineProperty(at *syntax.Node, owner, key, descriptor *value.Value) {
	parts := &call{args: []*value.Value{descriptor}}
	v := parts.option("value")
	if getter := parts.option("get"); functionIn(getter) != nil {
		functionIn(getter).property, v = true, getter
	}
	if setter := parts.option("set"); isCallable(setter) {
		put(&f.setters, f.word(key), true)
		f.store(at, owner, value.Text(syntax.Setter+f.word(key)), setter)
	}
	f.store(at, owner, key, v)
}

// setAttribute is owner.name = v.
func (f *frame) setAttribute(at *syntax.Node, owner *value.Value, name string, v *value.Value) {
	if name == "__doc__" || name == "description" && f.serves { // a tool's can be set before or after it is registered
		f.pending = append(f.pending, func() { f.say(at, v, false) })
	}
	if name == "length" && isList(owner) {
		f.unordered(owner)
	}
	if f.setters[name] {
		if setter := f.field(at, owner, syntax.Setter+name); setter != nil {
			if f.apply(setter, &call{at: at, self: owner, args: []*value.Value{v}}); len(owner.Objs) == 1 && functionIn(owner.Objs[0].Get(name)) != nil {
				return // its getter stays
			}
		}
	}
	f.store(at, owner, value.Text(name), v)
	if len(owner.Objs) > 0 {
		f.wake(slot{owner.Objs[0], name}, nil, v)
	}
}

// convert calls the methods by which a new object passes for a text, a table or a sequence.
// Where that happens is not followed, so the object is taken to hold any secret that they fetch.
func (f *frame) convert(at *syntax.Node, v *value.Value) *value.Value {
	o := v.Objs[0]
	for _, name := range f.converters {
		if method := o.Get(name); functionIn(method) != nil {
			made := f.apply(f.bind(at, method, o), &call{at: at, self: v})
			if fetched := made.Held().Only(fact.Secret, fact.SecretFile, fact.Dotenv, fact.Environment, fact.Private).Minus(o.Held()); !fetched.Empty() {
				f.Scatter(o, &value.Value{Taint: fetched.Weaken(value.Guessed)})
			}
		}
	}
	return v
}

// noteImplicit keeps the names of such functions, so that other objects need not be searched for them.
func (f *frame) noteImplicit(name string) {
	if member, ok := strings.CutPrefix(name, syntax.Setter); ok {
		put(&f.setters, member, true)
	} else if known.Effect("."+name) == "convert" && !slices.Contains(f.converters, name) {
		f.converters = append(f.converters, name)
	}
}
