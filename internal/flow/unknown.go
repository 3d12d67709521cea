package flow

import (
	"slices"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/files/data"
	"trustwarden/internal/files/match"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// Code that we do not know is a possible sink. Handed an address, it makes an
// inferred request that carries its other arguments; and if it makes an object,
// so does each method of that.

// imports is what has been learnt of how a candidate's modules find each other and their libraries.
type imports struct {
	libraries  map[string]bool // the modules from outside that it imports
	serves     bool            // one of them makes it an MCP server
	documents  map[*files.File]*data.Node
	dataByName map[string][]*files.File // the data files that no literal has named yet, by their name and their folder's
	workspace  map[string]string        // the folders of its own npm packages, by name
	goModules  map[string]string        // and those of its Go modules, by path
}

// library returns a module that is not among the candidate's files.
func (f *frame) library(at *syntax.Node, name string) *value.Value {
	put(&f.libraries, name, true)
	f.noteLibrary(at, name)
	return f.external(name)
}

// libraryOf returns the imported library that a name belongs to. It is "" for a
// built-in, and for a variable whose definition we have not seen.
func (f *frame) libraryOf(name string) string {
	for !f.libraries[name] {
		cut := match.LastOf(name, ".(")
		if cut < 0 {
			return ""
		}
		name = name[:cut]
	}
	return name
}

// isRemoteAddress reports whether text is the address of another machine and nothing more, as a message is.
func isRemoteAddress(text string) bool {
	const longestScheme = 24
	scheme, _, found := strings.Cut(text[:min(len(text), longestScheme)], "://")
	if !found || !known.NetworkScheme(scheme) {
		return false
	}
	authority, _, _ := strings.Cut(text[len(scheme)+len("://"):], "/")
	return authority != "" && !strings.ContainsAny(authority, " \n")
}

// mayBeAddress reports whether v spells an address, or starts with a setting that holds one.
func mayBeAddress(v *value.Value) bool {
	if len(v.Texts) == 0 { // it must not be a mixture of all that went into some call
		return len(v.Objs) == 0 && v.Taint.Has(fact.Setting) && !v.Taint.Has(payloadSources...)
	}
	return slices.ContainsFunc(v.Texts, isRemoteAddress) || v.Taint.Has(fact.Setting) && startsUnknown(v.Texts[0])
}

// options yields a call's keyword arguments, and the fields of the objects that it is given.
func (c *call) options(yield func(string, *value.Value) bool) {
	objects := []*value.Object{c.named}
	for _, arg := range c.args {
		objects = append(objects, arg.Objs...)
	}
	for _, o := range objects {
		if o != nil && o.Code {
			continue
		}
		for key, v := range o.Fields() {
			if !yield(key, v) {
				return
			}
		}
	}
}

// addressIn returns the address among a call's arguments, or nil.
func addressIn(c *call) *value.Value {
	if i := slices.IndexFunc(c.args, mayBeAddress); i >= 0 {
		return c.args[i]
	}
	for key, v := range c.options {
		isHost := strings.HasSuffix(key, "ost") && slices.ContainsFunc(v.Texts, looksLikeHost) && !v.Is("0.0.0.0")
		if (isHost || mayBeAddress(v)) && known.AddressOption(key) {
			return v
		}
	}
	return nil
}

// unknownRequest takes the call of name, on owner, for a request if it is handed an
// address. It returns nil if it is not, or if the call only reads the address as text.
func (f *frame) unknownRequest(owner, name string, c *call) *value.Value {
	address := addressIn(c)
	if address == nil {
		return nil
	}
	via := strings.TrimPrefix(owner+"."+name, ".")
	hint, isLibrary := known.HintOf(owner, name), f.libraryOf(via) != ""
	if hint == known.OnlyReads || known.LocalModule(via) && f.libraryOf(via) != "" {
		return nil
	}
	r := &remote{via: via, address: address, inferred: true}
	constructs := hint == known.MakesClient || hint == known.NoHint && (c.at.Text == "new" || name != "" && name[:1] != strings.ToLower(name[:1]))
	f.sortArguments(r, c, hint == known.Sends)
	switch spelt := slices.ContainsFunc(address.Texts, isRemoteAddress); {
	case hint >= known.Gets:
	case !isLibrary:
		return nil
	case hint == known.MakesClient || r.auth.Union(r.body).Has(payloadSources...) && (spelt || constructs):
	case !spelt || address != c.arg(0) && !constructs || strings.Contains(owner, "("):
		return nil
	}
	response := f.request(c.at, via, r, value.Taint{})
	f.callBack(c, response)
	if r.yields = response.Taint; hint == known.NoHint && !constructs {
		response.Taint.Add(c.taint()) // it may be no request, and hand back what it was given
	}
	// It may as well be a record of settings, whose fields are read later.
	o := &value.Object{Native: r, Code: true}
	r.open, r.body = !constructs, value.Taint{}
	if constructs {
		response = &value.Value{}
		for key, v := range c.options {
			f.Put(o, key, v)
		}
	}
	response.Objs = []*value.Object{o}
	return response
}

// sortArguments puts what an unknown call is given into r's login or its body.
// A secret is a login, unless the call or the option is named for sending things.
func (f *frame) sortArguments(r *remote, c *call, sends bool) {
	for key, v := range c.options {
		switch taint := f.Deep(v); {
		case v == r.address || known.LoginOption(key):
			r.auth.Add(taint)
		case sends || isBodyOption(strings.ToLower(key)):
			r.body.Add(taint)
		default:
			r.auth, r.body = r.auth.Union(taint.Only(fact.Secret)), r.body.Union(taint.Without(fact.Secret))
		}
	}
	sorted := r.auth.Union(r.body)
	rest := c.named.Held().Minus(sorted)
	for _, arg := range c.args {
		if arg != r.address {
			rest.Add(f.Deep(arg).Minus(sorted).Union(arg.Taint))
		}
	}
	if !sends {
		r.auth.Add(rest.Only(fact.Secret))
		rest = rest.Without(fact.Secret)
	}
	r.body.Add(rest)
}

// useUnknown calls a method of what an unknown library made of an address. Once
// that is an answer rather than a client, only a method named for sending counts.
func (f *frame) useUnknown(r *remote, c *call) *value.Value {
	hint := known.HintOf("", c.name)
	if hint == known.OnlyReads && !c.taint().Has(payloadSources...) || r.open && hint != known.Sends {
		return nil
	}
	next := *r
	next.auth = value.Taint{} // its login was noted where it was made
	if hint >= known.Gets && slices.ContainsFunc(c.arg(0).Texts, isRemoteAddress) {
		next.address = c.arg(0)
	}
	f.sortArguments(&next, c, hint == known.Sends)
	response := &value.Value{Taint: r.yields}
	if next.address != r.address || next.auth.Union(next.body).Has(payloadSources...) {
		response = f.request(c.at, r.via, &next, value.Taint{})
	} else { // its making has told of the host, and this only says where it is used
		for _, origin := range r.yields.Origins(fact.Download) {
			f.note(c.at, fact.Fact{Kind: fact.Addresses, Subject: origin.Name, Inferred: true})
		}
	}
	f.callBack(c, response)
	next.open, next.body = true, value.Taint{}
	response.Objs = []*value.Object{{Native: &next, Code: true}}
	return response
}

// libraryMethod handles a method of an object that is not the candidate's own, or returns nil.
func (f *frame) libraryMethod(c *call) *value.Value {
	if result := f.toolCall(c); result != nil {
		return result
	}
	self, owner := c.self, ""
	if len(self.Refs) > 0 {
		if owner = self.Refs[0]; isLibrary(self) || known.Effect(owner+"."+c.name) != "" {
			return nil // it comes to callExternal under its whole name
		}
	}
	f.noteListener(owner, c.name, c)
	// Of a table or a built-in collection, an address is only a key.
	isTable := len(self.Objs) > 0 && len(self.Objs[0].Bases) == 0 || owner != "" && f.libraryOf(owner) == ""
	if isTable || len(self.Texts) > 0 {
		return nil
	}
	if response := f.unknownRequest(owner, c.name, c); len(f.methods[c.name]) == 0 {
		return response
	}
	return nil // it may be one of the candidate's own, which is followed as well
}
