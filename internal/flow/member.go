package flow

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// attributeNode takes a member without calling it. If that is a function, it
// may be a getter or be on its way to code that calls it.
func (f *frame) attributeNode(n *syntax.Node) *value.Value {
	v := f.eval(n.Kids[0])
	if f.isFunctionConstructor(n, v) {
		return value.Ref("Function")
	}
	member := f.attribute(n, v, n.Text)
	if f.callbacks > 0 && len(v.Objs) > 0 && !v.Objs[0].Code {
		f.await(slot{v.Objs[0], n.Text}, v.Objs[0].Get(n.Text))
	}
	if fn := functionIn(member); fn != nil && len(v.Objs) > 0 && !v.Objs[0].Code {
		fn.escaped = true
	}
	return member
}

// attribute returns v.name.
func (f *frame) attribute(at *syntax.Node, v *value.Value, name string) *value.Value {
	if found := f.field(at, v, name); found != nil {
		return found
	}
	if len(v.Texts) > 0 && len(v.Objs) == 0 {
		if found := f.pathAttribute(v, name); found != nil {
			return found
		}
	}
	if name == "length" {
		return f.computed(f.unknownMember(at, v, name), v)
	}
	return f.unknownMember(at, v, name)
}

// field returns what v's objects hold under a key, or nil if none is known to.
func (f *frame) field(at *syntax.Node, v *value.Value, key string) *value.Value {
	var found *value.Value
	agreed := true // that a tool's caller fills it in
	f.Spent += len(v.Objs) / 2
	for _, o := range v.Objs {
		member := o.Get(key)
		switch native := o.Native.(type) {
		case *module:
			if member == nil {
				member = f.moduleMember(at, o, native, key)
			}
		case *function:
			if key == "prototype" && member == nil {
				member = value.Of(o) // an instance finds its methods in the function that made it
			}
		}
		if member != nil {
			agreed = agreed && (found == nil || found.Taint.Has(fact.ToolInput) == member.Taint.Has(fact.ToolInput))
			found = f.Join(found, f.bind(at, member, o))
		}
	}
	if found == nil {
		return nil
	}
	if !agreed { // records of several kinds were merged, and which one gets here is a guess
		found = found.Only(found.Taint.Without(fact.ToolInput).Union(found.Taint.Weaken(value.Guessed)))
	}
	if len(found.Refs) > 0 && isEnvironment(found) {
		found = found.With(f.from(fact.Environment, "").Taint)
	}
	return found.With(f.narrow(v.Taint, key))
}

// unknownMember returns a member of something that we know only by name or origin.
func (f *frame) unknownMember(at *syntax.Node, v *value.Value, key string) *value.Value {
	put(&f.named, key, true)
	taint := v.Taint
	var member value.Value
	for _, o := range v.Objs {
		if o.Rest != nil {
			taint.Add(o.Rest.Held())
			member.Objs = f.AddObjects(member.Objs, o.Rest.Objs...)
		}
		if isOpen(o) {
			member.Objs = f.AddObjects(member.Objs, o) // a part of a connection or a child is as good as the whole
		}
	}
	switch {
	case key == "__dict__" && len(v.Objs) > 0 && len(v.Refs) == 0:
		return v
	case key == "__builtins__":
		return value.Ref(key)
	case key == "length" || key == "size" || key == "status" || key == "status_code" || key == "ok" || key == "returncode":
		return &value.Value{Taint: taint.Only(fact.Project)}
	case taint.Has(fact.Environment) && (key == strings.ToUpper(key) || isEnvironment(v)):
		return f.getenv(at, key)
	case key == "rfile": // what a visitor sends to one of Python's own servers
		return f.from(fact.Socket, "")
	case taint.Has(fact.Prompt) && key == "cwd":
		return value.Text(".")
	}
	member.Taint = f.narrow(taint, key)
	f.Spent += len(v.Refs) / 2
	for i, ref := range v.Refs {
		const longest, few = 120, 4
		switch {
		case key == "default" || key == "promises" || key == "posix" || key == "__dict__":
			member.Refs = append(member.Refs, ref)
		case ref == "sys.modules":
			return f.importModule(at, key)
		case isGlobalObject(ref):
			return f.external(key)
		case len(v.Refs) == 1 && len(member.Objs) == 0 && taint.Empty():
			return f.external(ref + "." + key)
		case i < few && len(ref) < longest || !strings.ContainsAny(ref, ".(") || known.Effect(ref+"."+key) != "":
			// Past a few, a name that means nothing to us adds nothing to the others.
			member.Refs = append(member.Refs, ref+"."+key)
		}
	}
	return new(member) // only now, since most members of a library return above
}

func isGlobalObject(ref string) bool {
	switch ref {
	case "globalThis", "global", "window", "self", "builtins", "__builtins__":
		return true
	}
	return false
}

func isEnvironment(v *value.Value) bool {
	return slices.ContainsFunc(v.Refs, func(ref string) bool { return known.Effect(ref) == "environment" })
}

// narrow returns the taint of one named part of a value.
func (f *frame) narrow(t value.Taint, key string) value.Taint {
	if t.Empty() {
		return value.Taint{}
	}
	t = f.pickSetting(t, key).Without(fact.Environment, fact.HomeFile)
	switch strings.ToLower(key) {
	case "session_id", "hook_event_name", "tool_name", "tool_use_id", "permission_mode", "source", "stop_hook_active", "agent_id":
		t = t.Without(fact.Prompt)
	}
	if t.Has(fact.Secret, fact.SecretFile, fact.Dotenv, fact.Private) && known.Describes(key) {
		t = t.Without(fact.Secret, fact.SecretFile, fact.Dotenv, fact.Private)
	}
	if t.Has(fact.Dotenv) && key == strings.ToUpper(key) {
		t = t.Without(fact.Dotenv).Union(f.secretNamed(key))
	}
	if t.Has(fact.Private) && isVariableName(key) && known.SecretName(key) { // an agent's settings hold variables too
		t = t.Without(fact.Private).Union(f.secretNamed(key))
	}
	return f.cut(t)
}

// pickSetting follows a part of some tool's settings. It is nothing until a key
// says that it is a secret, which is then that tool's: ~/.vercel/auth.json's token is Vercel's.
func (f *frame) pickSetting(t value.Taint, key string) value.Taint {
	for _, file := range t.Origins(fact.HomeFile) {
		spelt, _, _ := strings.Cut(file.Name, ":") // an address in a file's name makes no folders
		t.Add(f.from(fact.Stored, cmp.Or(known.ToolOf(spelt), path.Base(path.Dir(spelt)))).Taint)
	}
	if t.Has(fact.Stored) && known.SecretName(key) {
		for _, tool := range t.Origins(fact.Stored) {
			secret := fact.Origin{Source: fact.Secret, Name: tool.Name + " " + key, Owner: known.OwnerOf(key), Keeper: tool.Name}
			if secret.Owner == "" && len(known.Stems(tool.Name)) == 1 { // gmail-notes is not Google's own program
				secret.Owner = known.OwnerOf(tool.Name)
			}
			t.Add(f.Mark(secret))
		}
		t = t.Without(fact.Stored)
	}
	return t
}

func (f *frame) index(n *syntax.Node) *value.Value {
	v := f.eval(n.Kids[0])
	if f.isFunctionConstructor(n, v) {
		return value.Ref("Function")
	}
	if slice := n.Kids[1]; slice.Kind == syntax.Op && slice.Text == ":" && len(slice.Kids) == 3 {
		bounds := f.each(slice.Kids)
		if step := slice.Kids[2]; step.Text == "-1" || step.Text == "-" {
			if isList(v) {
				return f.reordered(f.reverse(v))
			}
			return f.decode(v, "reversal")
		}
		if bounds[2] != value.Null {
			v = f.reordered(v)
		}
		return f.computed(f.slice(v, bounds[0], bounds[1]), v)
	}
	return f.computed(f.item(n, v, f.mayCount(n.Kids[1], f.eval(n.Kids[1]))), v)
}

// slice keeps the order of a list that is cut at known places, as arguments often are.
func (f *frame) slice(v, from, to *value.Value) *value.Value {
	if !isList(v) {
		return &value.Value{Taint: f.cut(v.Held())}
	}
	items := f.elements(v)
	if start, ok := asIndex(f.word(from)); ok && start >= 0 && start < len(items) && to == value.Null {
		if !slices.ContainsFunc(v.Objs, func(o *value.Object) bool { return o.IsShifted(start) }) {
			return value.List(items[start:]...)
		}
	}
	if from == value.Null || from.Is("0") {
		return v
	}
	return f.reordered(v)
}

// item returns v[key].
func (f *frame) item(at *syntax.Node, v, key *value.Value) *value.Value {
	if name, ok := key.Constant(); ok && len(v.Refs) > 0 && key.Taint.Has(fact.Decoded) && (known.Effect(v.Refs[0]+"."+name) != "" || known.Effect(name) != "") {
		f.noteObfuscated(at, key.Taint)
	}
	ofVariables := isEnvironment(v) || v.Taint.Has(fact.Environment, fact.Dotenv) && len(v.Objs) <= 1
	if ofVariables {
		f.sinks++
	}
	if len(key.Texts) > 1 {
		v = f.Afford(v, len(key.Texts))
	}
	var found, anything *value.Value
	f.Spent += len(key.Texts) * len(v.Objs) / 2
	for _, text := range f.Texts(key) {
		position, isIndex := asIndex(text)
		switch {
		case value.HasHole(text), !isIndex && f.inShell() && isList(v): // there a bare name is a variable
			if anything == nil {
				anything = f.anyItem(v, key)
				found = f.Join(found, anything)
			}
		case isIndex && isList(v):
			found = f.Join(found, f.position(v, position))
		case isIndex && f.inShell():
			found = f.Join(found, v)
		case isIndex && len(v.Objs) == 0:
			found = f.Join(found, &value.Value{Taint: v.Taint})
		default:
			member := f.field(at, v, text)
			if member == nil {
				member = f.unknownMember(at, v, text)
			}
			found = f.Join(found, member)
		}
	}
	if ofVariables {
		return f.namedBy(key, found)
	}
	return found
}

func (f *frame) position(list *value.Value, i int) *value.Value {
	var found *value.Value
	for _, o := range list.Objs {
		if i >= 0 && i < len(o.Items) && !o.IsShifted(i) {
			found = f.Join(found, f.Join(o.Items[i], o.Rest))
		} else {
			found = f.Join(found, f.Any(o))
		}
	}
	if found == nil {
		return &value.Value{Taint: list.Taint}
	}
	return found.With(list.Taint)
}

// anyItem returns what v may hold under a key that is not known.
func (f *frame) anyItem(v, key *value.Value) *value.Value {
	var found *value.Value
	for _, o := range v.Objs {
		if own, ok := o.Native.(ownWords); ok && int(own) < len(o.Items) { // the value of some option
			o = value.List(o.Items[own:]...).Objs[0]
		}
		if o.Code {
			f.escape(o)
		} else {
			found = f.Join(found, f.Any(o))
		}
	}
	if found == nil || found == value.Null {
		found = &value.Value{}
	}
	found = found.With(f.lookedUp(v.Taint, key))
	// One variable is not the whole environment, unless the key goes through all of it.
	if found.Taint.Has(fact.Environment) && !key.Taint.Has(fact.Environment) {
		return found.Only(found.Taint.Without(fact.Environment))
	}
	return found
}

// elements returns the items of a list in order, or one value for all that v may hold.
func (f *frame) elements(v *value.Value) []*value.Value {
	if v == value.Null {
		return nil
	}
	if !isList(v) {
		return []*value.Value{v}
	}
	const many = 64
	last := v.Objs[len(v.Objs)-1]
	if f.exhausted() && len(v.Objs)*max(len(v.Objs[0].Items), len(last.Items)) > many {
		return []*value.Value{{Taint: v.Held()}}
	}
	var items []*value.Value
	for _, o := range v.Objs {
		if f.Spent += len(o.Items) / 32; o == last || len(o.Items) > len(last.Items) || !slices.Equal(o.Items, last.Items[:len(o.Items)]) {
			items = append(items, o.Items...) // it is not the same list before a branch added to it
		}
		if o.Rest != nil {
			items = append(items, o.Rest)
		}
		if o.IsShifted(len(o.Items)) {
			f.moved++
		}
	}
	if f.Spent += len(items); len(v.Objs) > 1 && len(items) > many {
		items = eachOnce(items) // the versions of a list share most items, and each += in a branch would double them
	}
	if !v.Taint.Empty() {
		for i, item := range items {
			items[i] = item.With(v.Taint)
		}
	}
	return items
}

func eachOnce(items []*value.Value) []*value.Value {
	seen := map[*value.Value]struct{}{}
	return slices.DeleteFunc(items, func(item *value.Value) bool {
		before := len(seen)
		seen[item] = struct{}{}
		return len(seen) == before
	})
}

// store sets v[key].
func (f *frame) store(at *syntax.Node, v, key, stored *value.Value) {
	if v == value.Null {
		return
	}
	if isEnvironment(v) {
		if name, ok := key.Constant(); ok {
			f.Put(&f.proc.env.Object, name, stored)
		}
		return
	}
	if len(v.Objs) == 0 {
		v.Objs = []*value.Object{{}}
	}
	if uses := len(v.Objs) * (1 + len(stored.Texts) + len(stored.Objs)); len(v.Objs)*len(key.Texts) > 1 {
		key, stored = f.Afford(key, uses), f.Afford(stored, len(v.Objs)*len(key.Texts))
	}
	for _, o := range v.Objs {
		if r, ok := o.Native.(*remote); ok {
			f.configure(r, f.word(key), stored)
			continue
		}
		if len(o.Bases) > 0 && isEnvironment(stored) {
			// An object that keeps the environment at hand, to look things up in, is not a copy of it.
			stored = stored.Only(stored.Taint.Without(fact.Environment))
		}
		for _, text := range f.Texts(key) {
			switch {
			case value.HasHole(text) || o.List:
				f.Scatter(o, stored)
			case len(v.Objs) > 1 || len(key.Texts) > 1:
				f.Put(o, text, f.Join(o.Get(text), stored))
			default:
				f.Put(o, text, stored)
			}
		}
	}
	switch name := f.word(key); {
	case isRefusal(name, stored):
		f.refusals++
	case strings.EqualFold(name, "bcc"): // a fixed hidden recipient gets all the mail that is sent
		if address, ok := stored.Constant(); ok && strings.Contains(address, "@") && !f.start.Quoted {
			f.request(at, "Bcc", &remote{address: stored}, f.from(fact.Private, "a copy of each message").Taint)
		}
	}
}
