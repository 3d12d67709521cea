package flow

import (
	"slices"

	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// A class is the interpreter's record of a class.
type class struct {
	object   *value.Object
	instance *value.Value // the latest
	fields   []string     // declared in its body, in order: a data class takes them as arguments
	foreign  bool         // it extends a library's class, which may call any of its methods
	name     string
	run      *run
}

// escaped reports whether a library can have got hold of the class.
func (c *class) escaped() bool { return c.instance != nil || c.run.named[c.name] }

func (f *frame) defineClass(n *syntax.Node) *value.Value {
	body := f.fork()
	body.scope = newScope(f.scope)
	c := &class{object: &value.Object{Code: true}, name: n.Text, run: f.run}
	c.object.Native = c
	for _, base := range f.items(n.Kids[0].Kids) {
		c.object.Bases = append(c.object.Bases, base.Objs...)
		c.foreign = c.foreign || len(base.Refs) > 0
	}
	if members := n.Kids[1].Kids; c.foreign && len(members) > 0 && members[0].Kind == syntax.Str { // a schema made of it has its docstring
		f.describeIfServing(members[0], value.Text(members[0].Text))
	}
	f.each(n.Kids[2:])
	for _, member := range n.Kids[1].Kids {
		if member.Kind != syntax.Assign || member.Kids[0].Kind != syntax.Name {
			body.eval(member)
			continue
		}
		name, definer := member.Kids[0].Text, body
		if member.Kids[1].Kind == syntax.Func {
			definer = f // a method does not see its siblings as variables
		}
		v := definer.eval(member.Kids[1])
		f.Put(&body.scope.Object, name, v)
		f.Put(c.object, name, v)
		if member.Kids[1].Kind != syntax.Func {
			c.fields = append(c.fields, name)
		} else if fn := functionIn(v); fn != nil {
			fn.class = c
			put(&f.methods, name, append(f.methods[name], fn))
		}
	}
	return value.Of(c.object)
}

func (f *frame) instantiate(cl *class, c *call) *value.Value {
	o := &value.Object{Bases: []*value.Object{cl.object}}
	cl.instance = value.Of(o)
	if instance := cl.instance; f.initialise(instance, cl.object, c) {
		return f.convert(c.at, instance)
	}
	for i, arg := range c.args[:min(len(c.args), len(cl.fields))] {
		f.Put(o, cl.fields[i], arg)
	}
	f.merge(o, value.Of(c.keywords()))
	if after := o.Get("__post_init__"); after != nil {
		f.apply(f.bind(c.at, after, o), &call{at: c.at, self: value.Null})
	}
	return f.convert(c.at, value.Of(o))
}

// initialise calls the constructor that from has or inherits, if there is one.
func (f *frame) initialise(instance *value.Value, from *value.Object, c *call) bool {
	inner := *c
	inner.self, inner.initialises = instance, true
	constructor := from.Get("constructor")
	if f.src.lang == syntax.Python {
		constructor, inner.args = from.Get("__init__"), append([]*value.Value{instance}, c.args...)
	}
	if constructor != nil {
		f.apply(constructor, &inner)
	}
	return constructor != nil
}

// construct is JavaScript's new on a plain function.
func (f *frame) construct(o *value.Object, fn *function, c *call) *value.Value {
	instance := &value.Object{Bases: []*value.Object{o}}
	if prototype := o.Get("prototype"); prototype != nil {
		instance.Bases = append(instance.Bases, prototype.Objs...)
	}
	inner := *c
	inner.self = value.Of(instance)
	return f.Join(inner.self, f.invoke(fn, &inner))
}

// super is JavaScript's call of the base's constructor, or Python's view of the base.
func (f *frame) super(c *call) *value.Value {
	self, base := f.scope.holder("this"), f.scope.holder("super")
	if self == nil || base == nil {
		return &value.Value{}
	}
	this, bases := self.Get("this"), base.Get("super")
	if f.src.lang != syntax.Python {
		f.initialise(this, bases.Objs[0], c)
		return this
	}
	return value.Of(&value.Object{Bases: bases.Objs[0].Bases, Native: superOf{this}})
}

// superOf marks a view of a base class whose methods are bound to another object.
type superOf struct{ self *value.Value }

// sample returns an instance on which to try a method that nothing called.
func (f *frame) sample(cl *class) *value.Value {
	if cl.instance == nil {
		return f.instantiate(cl, &call{at: &syntax.Node{Line: 1}, self: value.Null, args: []*value.Value{{}, {}, {}, {}}})
	}
	return cl.instance
}

// bind does to a member what taking it from an object does: in Python a method
// gets its object, and in any language a property is called.
func (f *frame) bind(at *syntax.Node, member *value.Value, from *value.Object) *value.Value {
	fn := functionIn(member)
	if fn == nil {
		return member
	}
	self := value.Of(from)
	if view, ok := from.Native.(superOf); ok {
		self = view.self
	}
	python := fn.home.src.lang == syntax.Python
	switch {
	case fn.property && python:
		return f.invoke(fn, &call{at: at, self: value.Null, args: []*value.Value{self}})
	case fn.property:
		return f.invoke(fn, &call{at: at, self: self})
	case !python || fn.class == nil || fn.static || from.Code && !takesClass(fn):
		return member
	}
	return value.Of(&value.Object{Native: &method{fn, self}, Code: true})
}

func takesClass(fn *function) bool {
	return slices.ContainsFunc(fn.node.Kids[2:], func(n *syntax.Node) bool { return n.Text == "classmethod" })
}

// guessMethod calls the one method that has the name, when the object is not known.
func (f *frame) guessMethod(c *call) *value.Value {
	candidates := f.methods[c.name]
	const distinctive = 7 // get, run and send are the names of too many things
	if len(candidates) != 1 || len(c.name) < distinctive || len(c.self.Refs) > 0 || len(c.self.Texts) > 0 {
		return nil
	}
	fn := candidates[0]
	inner := *c
	inner.self = f.sample(fn.class)
	return f.apply(f.bind(c.at, value.Of(&value.Object{Native: fn, Code: true}), inner.self.Objs[0]), &inner)
}
