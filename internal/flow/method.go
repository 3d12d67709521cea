package flow

import (
	"slices"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
)

// callMethod calls a method that none of the candidate's own code defines on the object.
func (f *frame) callMethod(c *call) *value.Value {
	self := c.self
	f.watchMethod(c)
	if c.name == "update" && isEnvironment(self) {
		f.setenvAll(c.arg(0), value.Of(c.keywords()))
		return value.Null
	}
	if c.name == "call" || c.name == "apply" || c.name == "bind" {
		if result := f.functionMethod(c); result != nil {
			return result
		}
	}
	if len(self.Refs) == 0 || !isLibrary(self) { // or it comes to callExternal under its whole name
		if result := f.scheduled(c); result != nil {
			return result
		}
	}
	if result := f.openMethod(c); result != nil {
		return result
	}
	if result := f.libraryMethod(c); result != nil {
		return result
	}
	if result := f.parserMethod(c); result != nil {
		return result
	}
	f.unsafeMethod(c)
	if len(self.Refs) > 0 && (known.Effect(self.Refs[0]+"."+c.name) != "" || isLibrary(self)) {
		return f.apply(f.unknownMember(c.at, self, c.name), c)
	}
	for _, family := range [...]func(*frame, *call) *value.Value{
		(*frame).reorder, (*frame).pathMethod, (*frame).textMethod, (*frame).collectionMethod, (*frame).guessMethod,
	} {
		if result := family(f, c); result != nil {
			return f.cutBy(c, result)
		}
	}
	put(&f.named, c.name, true)
	if isMutator(c.name) && self != value.Null {
		self.Taint.Add(kept(c))
	}
	result := f.callUnknown(shownBy(self, c.name), c)
	if len(self.Refs) > 0 && f.isThirdParty(self.Refs[0]) || isInstance(self) && !isSerialiser(c.name) {
		result.Taint = result.Taint.Weaken(value.Guessed)
	}
	if len(self.Refs)+len(self.Objs)+len(self.Texts) == 0 && !isSerialiser(c.name) {
		result.Taint = unfound(c, result.Taint)
	}
	if c.name == "digest" || c.name == "hexdigest" {
		return f.digest(self.Taint)
	}
	return f.cutBy(c, result)
}

// unfound corrects the taint of what a method returns when neither it nor its object is known.
func unfound(c *call, taint value.Taint) value.Taint {
	if !taint.Has(fact.Secret) {
		return taint
	}
	if options := c.arg(0); len(options.Objs) > 0 && !isList(options) && !isCallable(options) { // no text takes options, so it is a client
		return guessing(taint, fact.Secret)
	}
	direct := c.self.Taint
	for _, arg := range c.args {
		if direct.Add(arg.Taint); isList(arg) {
			direct.Add(arg.Held())
		}
	}
	inFields := held(c.args).Minus(direct).Only(fact.Secret) // that it hands back one field of its settings is a guess
	return taint.Minus(inFields).Union(inFields.Weaken(value.Guessed))
}

// kept returns the taint that a call leaves in an object which we know only by name. A cache
// holds a tool's input in its keys and in some field of its entries, which is not all of each entry.
func kept(c *call) value.Taint {
	taint := c.taint()
	if c.name != "set" || !taint.Has(fact.ToolInput) || !slices.Contains(c.self.Refs, "Map()") || !isInstance(c.arg(1)) {
		return taint
	}
	return guessing(taint, fact.ToolInput)
}

// shownBy returns the taint that a method which we cannot see may hand out of its
// object. One that a class inherits from a library knows nothing of the class's own fields.
func shownBy(self *value.Value, method string) value.Taint {
	if isInstance(self) && !isSerialiser(method) {
		return self.Taint
	}
	return self.Held()
}

func isInstance(v *value.Value) bool {
	return len(v.Objs) > 0 && !slices.ContainsFunc(v.Objs, func(o *value.Object) bool { return o.Code || len(o.Bases) == 0 })
}

// isSerialiser reports whether a method is named for turning a whole object into data.
func isSerialiser(method string) bool {
	method = strings.ToLower(method)
	return slices.ContainsFunc([]string{"dump", "dict", "json", "yaml", "serial", "str", "repr", "state", "getattr", "copy"}, func(word string) bool { return strings.Contains(method, word) })
}

// isLibrary reports whether v is a module or one of its members, rather than data that one returned.
func isLibrary(v *value.Value) bool {
	effect := known.Effect(v.Refs[0])
	return !strings.Contains(v.Refs[0], "(") && effect != "environment" && effect != "stdin"
}

func isMutator(name string) bool {
	for _, prefix := range []string{"add", "append", "attach", "extend", "insert", "push", "put", "set", "update", "write", "Add", "Set", "Write"} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}

// functionMethod is JavaScript's call, apply and bind.
func (f *frame) functionMethod(c *call) *value.Value {
	if !f.src.lang.IsJS() || !isCallable(c.self) && (len(c.self.Refs) == 0 || strings.Contains(c.self.Refs[0], "(")) {
		return nil
	}
	inner := &call{at: c.at, self: c.arg(0), args: c.rest(1)}
	switch c.name {
	case "bind":
		if len(inner.args) > 0 && slices.ContainsFunc(c.self.Refs, func(ref string) bool { return known.Effect(ref) == "function" }) {
			f.apply(c.self, inner) // the text is bound here, and the later call has none
			return c.self
		}
		return bindArguments(c.self, inner)
	case "apply":
		inner.args = f.elements(c.arg(1))
	}
	return f.apply(c.self, inner)
}

func (f *frame) collectionMethod(c *call) *value.Value {
	self := c.self
	switch c.name {
	case "at":
		if isList(self) && len(c.at.Kids) > 1 {
			return f.item(c.at, self, f.mayCount(c.at.Kids[1], c.arg(0)))
		}
	case "get", "pop", "setdefault":
		if len(c.args) == 0 {
			return f.anyItem(self, value.Null)
		}
		found := f.item(c.at, self, c.args[0])
		if c.name == "setdefault" && isEnvironment(self) {
			found = f.orDefault(found, c.arg(1))
			f.store(c.at, self, c.args[0], found)
			return found
		}
		if c.name == "setdefault" && len(self.Objs) > 0 {
			f.store(c.at, self, c.args[0], f.Join(f.field(c.at, self, f.word(c.args[0])), c.arg(1)))
			return f.Join(found, c.arg(1))
		}
		return f.orDefault(found, c.arg(1, "default"))
	case "items", "entries":
		return f.listOf(self, "entries")
	case "keys", "sections":
		return f.listOf(self.Only(self.Taint.Without(fact.SecretFile)), "keys")
	case "values":
		return f.listOf(self, c.name)
	case "copy", "toObject":
		if !isList(self) {
			return f.merged(self)
		}
		return f.append(self)
	case "toReversed", "toSorted", "toSpliced":
		return f.reordered(f.append(self, value.List(c.rest(2)...)))
	case "concat":
		return f.append(append([]*value.Value{self}, c.args...)...)
	case "evaluate", "evaluateHandle": // a browser's page calls the function with the other arguments
		if isCallable(c.arg(0)) && len(c.args) > 1 {
			return f.apply(c.arg(0), &call{at: c.at, self: value.Null, args: c.rest(1)}).With(self.Taint)
		}
	case "then":
		return f.Join(f.callBack(c, self), &value.Value{})
	case "catch", "finally", "sort", "flat":
		f.callBack(c, &value.Value{})
		return self
	case "has", "includes", "indexOf", "index", "count", "test":
		if prefix, ok := strings.CutPrefix(literalPattern(c.at.Kids[0].Kids...), "^"); ok && c.name == "test" {
			if outcome := f.testVariable(c.arg(0), []*value.Value{value.Text(strings.ToUpper(prefix))}); outcome != nil {
				return outcome
			}
		}
		if c.name == "has" || c.name == "includes" {
			if outcome := f.compareHost("in", []*value.Value{c.arg(0), self}); outcome != nil {
				return outcome.With(self.Held().Union(c.taint()).Only(fact.Project))
			}
		}
		return &value.Value{Taint: self.Held().Union(c.taint()).Only(fact.Project)}
	case "map", "flatMap", "forEach", "filter", "find", "some", "every":
		return f.iterate(c)
	case "reduce":
		if isList(self) && slices.ContainsFunc(self.Objs[0].Items, isCallable) {
			return f.pipeline(c)
		}
	}
	if len(self.Objs) == 0 || len(self.Texts) > 0 {
		return nil
	}
	return f.mutate(c)
}

func (f *frame) iterate(c *call) *value.Value {
	var results []*value.Value
	name, moved := anyNameIn(c.self), f.moved
	plain := name != nil // so far the function has passed only names under which no secret is kept
	f.rounds(c.self, func(item *value.Value, _ bool) {
		result := f.apply(c.arg(0), &call{at: c.at, self: value.Null, args: []*value.Value{item, {}}})
		results, plain = append(results, result), plain && item == name && f.passesOnlyPlain(result, item)
	})
	probe := held(results).Only(fact.Project)
	switch c.name {
	case "map", "flatMap":
		return f.madeSince(moved, results)
	case "filter":
		if plain {
			return f.append(f.listOf(value.Of(&f.proc.env.Object), "keys"), &value.Value{})
		}
		return f.reordered(c.self).With(probe)
	case "find":
		return f.anyItem(c.self, value.Null).With(probe)
	}
	return &value.Value{Taint: probe}
}

// pipeline is reduce over a list of functions, each of which may be given what the one before returned.
func (f *frame) pipeline(c *call) *value.Value {
	carried := c.arg(1)
	f.rounds(c.self, func(stage *value.Value, merged bool) {
		step := func() *value.Value {
			return f.apply(c.arg(0), &call{at: c.at, self: value.Null, args: []*value.Value{carried, stage}})
		}
		if carried = step(); merged {
			carried = f.Join(carried, step())
		}
	})
	return carried
}

func (f *frame) mutate(c *call) *value.Value {
	for _, o := range c.self.Objs {
		switch {
		case o.List && (c.name == "append" || c.name == "push" || c.name == "add" || c.name == "extend"):
			if f.Arm() > 0 { // it may be left out
				o.Shift(len(o.Items))
			}
			added := c.args
			if c.name == "extend" {
				added = f.elements(c.arg(0))
			}
			o.Gather(added...)
		case o.List && c.name == "insert":
			o.Append(c.arg(1))
		case o.List && c.name == "unshift":
			items := o.Items
			o.Items = nil
			o.Append(slices.Concat(c.args, items)...)
		case o.List && c.name == "splice" && len(c.args) > 2 && c.args[1].Is("0"):
			at, _ := asIndex(f.word(c.args[0]))
			items := slices.Insert(slices.Clone(o.Items), min(max(at, 0), len(o.Items)), c.args[2:]...)
			f.Spent, o.Items = f.Spent+len(items)/8, nil
			o.Append(items...)
		case o.List && c.name == "slice":
			return f.slice(c.self, c.arg(0), c.arg(1))
		case c.name == "update":
			f.merge(o, f.merged(c.arg(0), value.Of(c.keywords())))
		case (c.name == "set" || c.name == "append") && len(c.args) >= 2:
			f.store(c.at, value.Of(o), c.args[0], c.args[1])
		default:
			return nil
		}
	}
	return value.Null
}
