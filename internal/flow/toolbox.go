package flow

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/files/data"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// A toolbox is what a run has seen of a server's tools. They are registered with a
// handler each, or defined in one place and told apart by name in another.
type toolbox struct {
	tools       []*toolCode
	indirect    []*toolCode               // under the server's own decorator, which stand in if none is seen to be registered
	built       map[*syntax.Node][]string // the names that calls of an SDK's Tool were given
	holds       map[*syntax.Node]int      // how many definitions are below a node
	arms        map[string][]unit         // the code that runs if something equals a word, or is kept under it
	dispatchers []unit                    // the handlers of all calls
	pending     []func()                  // descriptions, which reach a model only if this is a server
}

// A toolCode is a tool, and where to start looking for what it does.
type toolCode struct {
	name     string
	at       unit
	handlers []unit
	above    []*syntax.Node // of a definition; nil for a registration
}

// entry returns what an object, a call or a class gives the first of some keys that it has, or nil.
func entry(n *syntax.Node, keys ...string) *syntax.Node {
	members := n.Kids
	if n.Kind == syntax.Class {
		members = n.Kids[1].Kids
	}
	for _, member := range members {
		if (member.Kind == syntax.Pair || member.Kind == syntax.Assign) &&
			slices.ContainsFunc(keys, func(key string) bool { return strings.EqualFold(key, member.Kids[0].Text) }) {
			return member.Kids[1]
		}
	}
	return nil
}

// definedNames returns the name of the tool that n defines, if it does.
func (u unit) definedNames(n *syntax.Node) []string {
	if names := u.built[n]; names != nil {
		return names
	}
	name := entry(n, "name", "toolName")
	if name == nil || entry(n, "inputSchema", "input_schema") == nil &&
		(entry(n, "description") == nil || entry(n, "parameters", "schema", "argsShape", "execute", "handler") == nil || entry(n, "in") != nil) {
		return nil
	}
	if text, ok := u.resolve(name).Constant(); ok {
		return []string{text}
	}
	return nil
}

// declaredTool looks at one node of a server for a tool's definition, description or code.
func (u unit) declaredTool(n *syntax.Node, above []*syntax.Node) {
	switch n.Kind {
	case syntax.Map, syntax.Call, syntax.Class:
		names := u.definedNames(n)
		for _, name := range names {
			u.tools = append(u.tools, &toolCode{name: name, at: unit{u.frame, n}, above: slices.Clone(above)})
		}
		if len(names) > 0 {
			for _, outer := range above {
				put(&u.holds, outer, u.holds[outer]+1)
			}
		}
		if description := entry(n, "description"); description != nil && (len(names) > 0 || inSchema(above)) {
			u.sayLiterals(description)
		}
	case syntax.Func:
		if name := decoratedTool(n); name != "" {
			u.indirect = append(u.indirect, &toolCode{name: name, at: unit{u.frame, n}, handlers: []unit{{u.frame, n}}})
		}
	case syntax.If:
		syntax.Walk(n.Kids[0], func(test *syntax.Node) bool {
			if word, ok := u.resolve(test).Constant(); ok {
				put(&u.arms, word, append(u.arms[word], unit{u.frame, n.Kids[1]}))
			}
			return test.Kind != syntax.Op || test.Text != "!" && test.Text != "!="
		})
	case syntax.Pair:
		if code := n.Kids[1]; code.Kind == syntax.Func || isCallable(u.resolve(code)) {
			if word, ok := u.resolve(n.Kids[0]).Constant(); ok {
				put(&u.arms, word, append(u.arms[word], unit{u.frame, code}))
			}
		}
	case syntax.Str:
		u.dataFiles(n.Text)
	}
}

// decoratedTool returns the name that a server's own decorator, such as @register_tool, gives a function, or "".
func decoratedTool(fn *syntax.Node) string {
	for _, decorator := range fn.Kids[2:] {
		if decorator.Kind != syntax.Call || decorator.Kids[0].Kind != syntax.Name || !strings.HasSuffix(decorator.Kids[0].Text, "_tool") {
			continue
		}
		name := entry(decorator, "name")
		if name == nil && len(decorator.Kids) > 1 && decorator.Kids[1].Kind == syntax.Str {
			name = decorator.Kids[1]
		}
		if name == nil {
			return fn.Text
		}
		if name.Kind == syntax.Str && !strings.Contains(name.Text, " ") {
			return name.Text
		}
	}
	return ""
}

// inSchema reports whether a node is among the properties of a JSON schema.
func inSchema(above []*syntax.Node) bool {
	return slices.ContainsFunc(above, func(n *syntax.Node) bool {
		return n.Kind == syntax.Pair && strings.EqualFold(n.Kids[0].Text, "properties")
	})
}

// sayLiterals says the strings and constants that a description is put together from.
func (u unit) sayLiterals(description *syntax.Node) {
	var parts []string
	syntax.Walk(description, func(n *syntax.Node) bool {
		parts = append(parts, u.resolve(n).Texts...)
		return true
	})
	between := "\n"
	if description.Kind == syntax.Concat {
		between = ""
	}
	u.say(description, value.Text(strings.Join(parts, between)), false)
}

// dataFiles reads the descriptions in the JSON and YAML files that a literal names, by themselves or by their folder.
func (u unit) dataFiles(literal string) {
	if u.dataByName == nil {
		u.dataByName = map[string][]*files.File{}
		for _, file := range u.files.Files {
			if ext := path.Ext(file.File); (ext == ".json" || ext == ".yaml" || ext == ".yml") && path.Base(file.File) != "package.json" {
				for _, name := range []string{path.Base(file.File), path.Base(path.Dir(file.File))} {
					u.dataByName[name] = append(u.dataByName[name], file)
				}
			}
		}
		delete(u.dataByName, ".")
	}
	if dir, base := path.Split(literal); strings.HasPrefix(base, "*") {
		literal = dir
	}
	name := path.Base(literal)
	for _, file := range u.dataByName[name] {
		inner := u.fork()
		inner.src = &source{file: file.File}
		inner.dataDescriptions(u.document(file.File), false)
	}
	if len(u.dataByName[name]) > 0 {
		u.dataByName[name] = nil // once is enough
	}
}

// dataDescriptions says the descriptions of what takes parameters, and of all inside that.
// Of an entry with a name, any field that the code asks for may be one.
func (f *frame) dataDescriptions(n *data.Node, inTool bool) {
	schema := cmp.Or(n.Get("inputSchema"), n.Get("input_schema"))
	inTool = inTool || cmp.Or(schema, n.Get("parameters"), n.Get("properties")) != nil || n.Get("name") != nil && n.Get("description") != nil
	if name := n.Get("name"); name != nil && schema != nil {
		f.tools = append(f.tools, &toolCode{name: name.Text(), at: unit{f, &syntax.Node{Line: int32(name.Line())}}, above: []*syntax.Node{}})
	}
	for _, field := range n.Fields() {
		if inTool && (field.Key == "description" || field.Key == "summary") || n.Get("name") != nil && f.named[field.Key] {
			f.say(&syntax.Node{Line: int32(field.Value.Line())}, value.Text(field.Value.Text()), false)
		}
		f.dataDescriptions(field.Value, inTool)
	}
	for _, item := range n.Items() {
		f.dataDescriptions(item, inTool)
	}
}

// listTools puts each tool in the trace, with the facts of the code that it can call.
func (f *frame) listTools() {
	for _, say := range f.pending {
		say()
	}
	if !slices.ContainsFunc(f.tools, func(tool *toolCode) bool { return tool.name != "" }) {
		f.tools = f.indirect
	}
	if len(f.tools) == 0 {
		return
	}
	graph := newCallGraph(f.run)
	byName := map[string][]*toolCode{}
	for _, tool := range f.tools {
		byName[tool.name] = append(byName[tool.name], tool)
	}
	for _, tool := range f.tools {
		if same := byName[tool.name]; tool == same[0] && tool.name != "" {
			f.trace.Tools = append(f.trace.Tools, Tool{Name: display(tool.name), Place: tool.at.place(tool.at.node), Facts: graph.factsFrom(f.codeOf(same))})
		}
	}
}

// codeOf returns the code of the tool that some registrations and definitions are all of.
func (f *frame) codeOf(same []*toolCode) (code []unit) {
	for _, tool := range same {
		code = append(code, tool.handlers...)
	}
	if len(code) > 0 {
		return code
	}
	if code = slices.Clone(f.arms[same[0].name]); len(code) > 0 && len(f.dispatchers) > 0 {
		return code
	}
	// Its handler is beside its definition: in the largest piece of code that defines no other tool.
	handled := len(code) > 0
	for _, tool := range same {
		own := tool.at
		if i := slices.IndexFunc(tool.above, func(n *syntax.Node) bool { return f.holds[n] == 1 }); i >= 0 {
			own.node = tool.above[i]
		}
		if n := len(tool.above); n > 1 && entry(tool.above[n-2], "handler") != nil { // {Tool: ..., Handler: ...}
			own.node = tool.above[n-2]
		}
		code = append(code, own)
		syntax.Walk(own.node, func(n *syntax.Node) bool {
			handled = handled || n.Kind == syntax.Class || entry(n, "execute", "handler") != nil
			return !handled
		})
	}
	if !handled {
		code = append(code, f.dispatchers...)
	}
	return code
}
