package flow

import (
	"slices"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// A function is a definition together with the variables that it can see.
type function struct {
	id    int // in the order of definition
	node  *syntax.Node
	home  *frame
	class *class // that it is a method of
	// answers holds what it returned for arguments that it has seen.
	answers byHash[answer]
	modules map[string]bundled // that it has loaded
	args    []*value.Value     // of the innermost call that is being walked
	outer   []variable         // that it reads, in the order in which they were met
	depends map[variable]bool
	input   value.Taint   // of its arguments, if it is a tool's handler
	closed  []string      // the fields of that input which admit no free text
	options *value.Object // what its decorators give its parameters, if it is a command

	static, property bool
	running          int
	speaks           bool // the model is given what it returns
	visited          bool // by the sweep
	escaped          bool // code that we cannot see may call it
}

// A method is a Python function together with the object it was taken from.
type method struct {
	*function
	self *value.Value
}

// A builtin is a function that the interpreter supplies, such as a promise's resolve.
type builtin func(*call) *value.Value

// A call is the arguments of one call.
type call struct {
	at    *syntax.Node
	name  string // of the method, or of the function outside the candidate
	self  *value.Value
	args  []*value.Value
	named *value.Object // keyword arguments, or nil

	initialises bool // it is the constructor's part of a new
}

// arg returns the argument at a position or under one of the names, or Null.
func (c *call) arg(i int, names ...string) *value.Value {
	if i >= 0 && i < len(c.args) {
		return c.args[i]
	}
	return c.option(names...)
}

// option returns a keyword argument, or a field of an object of options, or Null.
func (c *call) option(names ...string) *value.Value {
	for _, name := range names {
		if v := c.named.Get(name); v != nil {
			return v
		}
		for _, arg := range c.args {
			for _, o := range arg.Objs {
				if v := o.Get(name); v != nil && !o.Code {
					return v
				}
			}
		}
	}
	return value.Null
}

func (c *call) keywords() *value.Object {
	if c.named == nil {
		c.named = &value.Object{}
	}
	return c.named
}

// rest returns the arguments from a position on.
func (c *call) rest(from int) []*value.Value { return c.args[min(from, len(c.args)):] }

// taint returns that of all the arguments.
func (c *call) taint() value.Taint { return held(c.args).Union(c.named.Held()) }

// lastName returns what follows the last dot of a name such as os.path.join.
func lastName(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

func (f *frame) define(n *syntax.Node) *value.Value {
	fn := &function{id: len(f.functions), node: n, home: f}
	v := value.Of(&value.Object{Native: fn, Code: true})
	f.functions = append(f.functions, fn)
	f.noteImplicit(n.Text)
	for _, decorator := range n.Kids[2:] {
		switch decorator.Text {
		case "staticmethod":
			fn.static = true
		case "property", "cached_property":
			fn.property = true
		case "classmethod", "abstractmethod":
		default:
			fn.escaped = !f.isOtherCommand(n.Kids[2:], n.Text)
			if !f.toolDecorator(decorator, fn) && !f.optionDecorator(decorator, fn) {
				if own := f.eval(decorator); isCallable(own) { // for what it does with the function; the name keeps that itself
					f.apply(own, &call{at: decorator, self: value.Null, args: []*value.Value{v}})
				}
			}
		}
	}
	return v
}

func (f *frame) callNode(n *syntax.Node) *value.Value {
	callee := n.Kids[0]
	if n.Text == syntax.Later {
		f.callbacks++
		defer func() { f.callbacks-- }()
	}
	if callee.Kind == syntax.Index && callee.Kids[1].Kind == syntax.Str && f.src.lang.IsJS() {
		callee = &syntax.Node{Kind: syntax.Attr, Line: callee.Line, Text: callee.Kids[1].Text, Kids: callee.Kids[:1]}
	}
	if callee.Kind != syntax.Attr {
		fn := f.eval(callee)
		c := f.arguments(n)
		switch {
		case isInterop(callee.Text) && len(c.args) > 0 && len(c.args[0].Texts) == 0 && !isList(c.args[0]):
			f.apply(fn, c) // for what it does, since anybody can give a function such a name
			return c.args[0]
		case callee.Kind == syntax.Name && callee.Text == "super":
			return f.super(c)
		case callee.Kind == syntax.Block && len(fn.Objs) == 0:
			f.guessStarter(c)
		}
		return f.apply(fn, c)
	}
	self := f.eval(callee.Kids[0])
	c := f.arguments(n)
	if f.isFunctionConstructor(callee, self) {
		return f.apply(value.Ref("Function"), c)
	}
	c.self, c.name = self, callee.Text
	if callee.Kids[0].Text == "super" && callee.Kids[0].Kind == syntax.Name {
		c.self = f.lookup(&syntax.Node{Kind: syntax.Name, Text: "this"})
	}
	if fn := f.field(n, self, callee.Text); fn != nil && (len(fn.Objs) > 0 || len(fn.Refs) > 0) {
		return f.apply(fn, c)
	}
	if fn := f.goMethod(self, callee.Text); fn != nil { // its receiver's fields are not followed, so the result may hold any
		return f.Join(f.apply(fn, c), &value.Value{Taint: self.Taint.Weaken(value.Guessed)})
	}
	f.guessStarter(c)
	touches := f.touches
	result := f.callMethod(c)
	if len(self.Refs) > 0 && !self.Computed || f.touches > touches || !f.Authored(c.args...) { // a library's answer, or a file's content
		return result
	}
	return f.computed(result, self)
}

// isInterop knows the helpers with which compilers wrap an import.
func isInterop(name string) bool {
	switch name {
	case "__importStar", "__importDefault", "__toESM", "__toCommonJS", "_interopRequireDefault", "_interopRequireWildcard":
		return true
	}
	return false
}

func (f *frame) arguments(n *syntax.Node) *call {
	both := &struct { // most calls have few, which then share their allocation
		call
		few [3]*value.Value
	}{call: call{at: n, self: value.Null}}
	c := &both.call
	c.args = slices.Grow(both.few[:0:min(len(n.Kids)-1, len(both.few))], len(n.Kids)-1)
	for _, arg := range n.Kids[1:] {
		switch {
		case arg.Kind == syntax.Pair:
			f.Put(c.keywords(), arg.Kids[0].Text, f.eval(arg.Kids[1]))
		case arg.Kind == syntax.Spread && arg.Text == "**":
			f.merge(c.keywords(), f.eval(arg))
		case arg.Kind == syntax.Spread:
			c.args = append(c.args, f.elements(f.eval(arg))...)
		default:
			c.args = append(c.args, f.eval(arg))
		}
	}
	if n == f.thrown || strings.HasSuffix(n.Kids[0].Text, "Error") {
		f.sayPrinted(n, &value.Value{Texts: c.arg(0).Texts, Taint: c.arg(0).Taint})
	}
	return c
}

// apply calls whatever callee may be.
func (f *frame) apply(callee *value.Value, c *call) *value.Value {
	var result *value.Value
	for _, o := range callee.Objs {
		switch native := o.Native.(type) {
		case *function:
			if c.at != nil && c.at.Text == "new" && !c.initialises && f.src.lang.IsJS() {
				result = f.Join(result, f.construct(o, native, c))
			} else {
				result = f.Join(result, f.picked(f.invoke(native, c), c))
			}
		case *method:
			bound := *c
			bound.args = append([]*value.Value{native.self}, c.args...)
			result = f.Join(result, f.invoke(native.function, &bound))
		case *class:
			result = f.Join(result, f.instantiate(native, c))
		case builtin:
			result = f.Join(result, native(c))
		case *partial:
			result = f.Join(result, f.callPartial(native, c))
		case *remote:
			result = f.Join(result, f.useRemote(native, c))
		case nil:
			if own := o.Get("__call__"); functionIn(own) != nil {
				result = f.Join(result, f.apply(f.bind(c.at, value.Of(own.Objs[0]), o), c))
			}
		}
	}
	for _, ref := range callee.Refs {
		c.name = ref
		result = f.Join(result, f.callExternal(callee, c))
	}
	if result == nil {
		return f.callUnknown(callee.Taint, c)
	}
	return result
}

// picked narrows what a helper returns from .env to the variable that it was asked for by name.
func (f *frame) picked(result *value.Value, c *call) *value.Value {
	if result.Taint.Has(fact.Dotenv) {
		for _, arg := range c.args {
			if name, ok := arg.Constant(); ok && len(name) > 3 && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == "" {
				return result.Only(f.narrow(result.Taint, name))
			}
		}
	}
	return result
}

// callUnknown assumes that what goes into a call may come out of it, and that
// it calls the functions that it is given.
func (f *frame) callUnknown(taint value.Taint, c *call) *value.Value {
	result := &value.Value{Taint: f.unspelt(taint.Union(c.taint())).Minus(f.loginsUsed(c)).Union(f.commandsIn(c.args))}
	if f.isThirdParty(c.name) {
		if result.Taint = result.Taint.Weaken(value.Guessed); result.Taint.Has(fact.Environment) && c.option("env").Held().Has(fact.Environment) {
			result.Taint = result.Taint.Without(fact.Environment) // it is for a program that the library starts
		}
	}
	if c.named != nil || slices.ContainsFunc(c.args, func(v *value.Value) bool { return len(v.Objs)+len(v.Refs) > 0 }) {
		// Which argument a function is called back with is not known, nor what becomes of its result.
		back := f.callBack(c, &value.Value{Taint: guessing(result.Taint, fact.Secret, fact.Environment)})
		result.Taint.Add(guessing(back.Held(), fact.Download))
	}
	return result
}

// callBack calls the functions among c's arguments, each with arg for every parameter.
func (f *frame) callBack(c *call, arg *value.Value) *value.Value {
	result := value.Null
	f.callbacks++
	try := func(v *value.Value) {
		if isCallable(v) {
			defer f.underSetup(commandOf(c.at))()
			result = f.Join(result, f.apply(&value.Value{Objs: v.Objs}, &call{at: c.at, self: value.Null, args: []*value.Value{arg, arg}}))
		} else if len(v.Refs) == 1 && slices.Contains([]string{"eval", "function", "shell"}, known.Effect(v.Refs[0])) && !arg.Held().Empty() {
			f.apply(v, &call{at: c.at, self: value.Null, args: []*value.Value{arg}})
		}
	}
	for _, v := range c.args {
		try(v)
		for _, o := range v.Objs {
			if !o.Code {
				f.escape(o)
			}
		}
	}
	for _, v := range c.named.Fields() {
		try(v)
	}
	f.callbacks--
	return result
}

// functionIn returns the one function that v is, or nil.
func functionIn(v *value.Value) *function {
	if v == nil || len(v.Objs) != 1 {
		return nil
	}
	fn, _ := v.Objs[0].Native.(*function)
	return fn
}

func isCallable(v *value.Value) bool {
	return slices.ContainsFunc(v.Objs, func(o *value.Object) bool {
		switch o.Native.(type) {
		case *function, *method, *partial, builtin:
			return true
		}
		return false
	})
}
