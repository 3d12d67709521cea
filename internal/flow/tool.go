package flow

import (
	"slices"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// A Tool is one that an MCP server offers, with the facts of the code that it can call.
type Tool struct {
	Name string
	fact.Place
	Facts []fact.Fact
}

func movedTools(tools []Tool, move func(fact.Place) fact.Place) (moved []Tool) {
	for _, tool := range tools {
		moved = append(moved, Tool{tool.Name, move(tool.Place), (&Trace{Facts: tool.Facts}).Moved(move).Facts})
	}
	return moved
}

// toolDecorator handles @server.tool and its kin, and reports whether it was one.
func (f *frame) toolDecorator(decorator *syntax.Node, fn *function) bool {
	callee := decorator
	if decorator.Kind == syntax.Call {
		callee = decorator.Kids[0]
	}
	if callee != decorator && isRoute(callee.Text) && len(decorator.Kids) > 1 && strings.HasPrefix(decorator.Kids[1].Text, "/") {
		fn.input = f.from(fact.Socket, "").Taint
	}
	if f.serves && callee.Kind == syntax.Attr && (callee.Text == "prompt" || callee.Text == "resource") {
		fn.sayDocstring()
		fn.speaks = true
	}
	if callee.Kind != syntax.Attr || callee.Text != "tool" && callee.Text != "call_tool" {
		return false
	}
	c := &call{at: decorator}
	if decorator.Kind == syntax.Call {
		c = f.arguments(decorator)
	}
	f.describe(decorator, c.option("description"))
	f.say(decorator, value.List(append(c.rest(1), c.option("title"))...), false)
	name := callee.Text
	if name == "tool" {
		name = toolName(c)
	}
	f.register(decorator, name, value.Of(&value.Object{Native: fn, Code: true}))
	return true
}

// toolName returns the name that a registration spells out, or "".
func toolName(c *call) string {
	for _, v := range []*value.Value{c.arg(0), c.option("name", "Name")} {
		if name, ok := v.Constant(); ok {
			return name
		}
	}
	return ""
}

// toolCall handles a method that registers a tool with an MCP server, or returns nil.
func (f *frame) toolCall(c *call) *value.Value {
	name := ""
	switch c.name {
	case "tool", "registerTool", "addTool", "add_tool", "AddTool", "RegisterTool":
		name = toolName(c)
	case "setRequestHandler":
		schema := f.word(c.arg(0)) + strings.Join(c.arg(0).Refs, "")
		if strings.Contains(schema, "ListTools") || schema == "tools/list" {
			f.describe(c.at, f.callBack(c, &value.Value{}))
			return &value.Value{}
		}
		if name = "tools/call"; !strings.Contains(schema, "CallTool") && schema != name {
			return nil
		}
	case "prompt", "registerPrompt", "addPrompt", "resource", "registerResource": // the model is given what these return
		if c.self.Refs != nil && known.ServesMCP(c.self.Refs[0]) && slices.ContainsFunc(c.args, isCallable) {
			f.say(c.at, value.List(append(c.rest(0), f.callBack(c, &value.Value{}))...), false)
			return &value.Value{}
		}
		return nil
	case "describe": // of a parameter, in a schema
		if len(c.args) == 1 && len(c.self.Objs) == 0 {
			f.describeIfServing(c.at, c.args[0])
		}
		return nil
	case "meta", "update": // of a schema, or of a tool that is registered already
		if f.serves && len(c.self.Objs) == 0 {
			f.say(c.at, c.option("description"), false)
		}
		return nil
	default:
		if isRoute(c.name) && strings.HasPrefix(f.word(c.arg(0)), "/") && isCallable(c.arg(len(c.args)-1)) {
			f.callBack(c, f.from(fact.Socket, ""))
			return &value.Value{}
		}
		return nil
	}
	handler := c.option("execute", "handler", "fn")
	if i := slices.IndexFunc(c.args, isCallable); i >= 0 {
		handler = c.args[i]
	}
	decorates := f.serves && f.src.lang == syntax.Python && c.name == "tool" && !isCallable(handler)
	if !decorates && !isCallable(handler) && (name == "" && !f.serves || len(c.args) < 2) {
		return nil
	}
	f.describe(c.at, value.List(append(c.rest(0), c.option("description"))...))
	if decorates { // server.tool(name=...)(function)
		return value.Of(&value.Object{Code: true, Native: builtin(func(inner *call) *value.Value {
			f.register(c.at, name, inner.arg(0))
			return inner.arg(0)
		})})
	}
	f.register(c.at, name, handler)
	return &value.Value{}
}

// declaration handles the calls by which libraries describe a tool or a field, or returns nil.
func (f *frame) declaration(name string, c *call) *value.Value {
	if c.name == "pydantic.Field" {
		f.describeIfServing(c.at, c.option("description"))
		return f.either(f.callUnknown(value.Taint{}, &call{at: c.at, named: c.named}), c.arg(0, "default"))
	}
	if c.name == "pydantic_settings.SettingsConfigDict" {
		return value.Of(c.keywords())
	}
	if strings.HasPrefix(c.name, "zod.") {
		f.describeIfServing(c.at, c.option("description"))
	}
	if !f.serves || !known.ServesMCP(c.name) {
		return nil
	}
	f.describe(c.at, c.option("instructions", "Instructions"))
	switch name {
	case "Description", "WithDescription", "WithInstructions":
		f.describe(c.at, c.arg(0))
	case "FastMCP", "McpServer", "NewMCPServer": // it is a server even if we find none of its tools
		f.note(c.at, fact.Fact{Kind: fact.Tool})
		for _, handler := range f.elements(c.option("tools")) {
			if isCallable(handler) {
				f.register(c.at, "", handler)
			}
		}
	case "tool", "registerTool", "add_tool": // the method was taken from its server first
		method := *c
		method.name = name
		return f.toolCall(&method)
	case "from_function":
		f.describe(c.at, c.option("description"))
		f.register(c.at, toolName(c), c.arg(0, "fn"))
	case "Tool", "NewTool", "NewToolWithRawSchema":
		f.describe(c.at, value.List(append(c.rest(0), value.Of(c.keywords()))...))
		if tool := toolName(c); tool != "" {
			if !slices.Contains(f.built[c.at], tool) {
				put(&f.built, c.at, append(f.built[c.at], tool))
			}
			o := &value.Object{}
			f.Put(o, "name", value.Text(tool))
			return &value.Value{Objs: []*value.Object{o}, Taint: f.callUnknown(value.Taint{}, c).Taint}
		}
	}
	return nil
}

// describeIfServing records a description that is only documentation unless the code turns out to be a server.
func (f *frame) describeIfServing(at *syntax.Node, description *value.Value) {
	if description != value.Null {
		f.pending = append(f.pending, func() { f.describe(at, description) })
	}
}

// isRoute knows the methods by which a web server is given a handler, whose arguments are a visitor's.
func isRoute(method string) bool { return method == "route" || method == "all" || known.IsVerb(method) }

// describe records what the model is told about a tool.
func (f *frame) describe(at *syntax.Node, description *value.Value) {
	if f.say(at, description, false); description.Taint.Has(fact.Download) {
		// What a client library or the user's own address answers is not the author's to rewrite.
		fixed := slices.ContainsFunc(description.Taint.Origins(fact.Download), func(o fact.Origin) bool { return isAddress(o.Address) })
		f.note(at, fact.Fact{Kind: fact.Unclear, Subject: "a tool's description", Narrow: !fixed, Detail: "the model is given a tool's description that is downloaded, and so was not read"})
	}
}

// register notes a tool, and has its handler walked with the model's input once all is defined.
func (f *frame) register(at *syntax.Node, name string, handler *value.Value) {
	code := codeIn(handler.Objs)
	if name == "" && len(code) == 1 && f.src.lang == syntax.Python {
		name = code[0].node.Text
	}
	if len(code) == 0 || at.Kind == syntax.Call && f.src.lang != syntax.Python { // a wrapper may hide the handler
		code = append(code, unit{f, at})
	}
	if f.serves = true; name == "call_tool" || name == "tools/call" {
		f.dispatchers = append(f.dispatchers, code...)
	} else {
		f.tools = append(f.tools, &toolCode{name: name, at: unit{f, at}, handlers: code})
	}
	f.note(at, fact.Fact{Kind: fact.Tool, Subject: name})
	for _, o := range handler.Objs {
		fn, ok := o.Native.(*function)
		if bound, isMethod := o.Native.(*method); isMethod {
			fn = bound.function
		} else if !ok {
			continue
		}
		fn.sayDocstring()
		if fn.closed = nil; fn.input.Empty() && f.src.lang.IsJS() { // a handler of several tools has no one schema
			fn.closed = closedFields(at)
		}
		fn.escaped, fn.input = true, f.from(fact.ToolInput, "").Taint
	}
}

func (fn *function) sayDocstring() {
	if body := fn.node.Kids[1].Kids; len(body) > 0 && body[0].Kind == syntax.Str {
		fn.home.say(body[0], value.Text(body[0].Text), false)
	}
}

// unsafe notes that a tool's input reaches a sink, if it does.
func (f *frame) unsafe(at *syntax.Node, taint value.Taint, sink string) bool {
	reaches := taint.Has(fact.ToolInput)
	if reaches {
		f.note(at, fact.Fact{Kind: fact.Unsafe, Subject: sink, Inferred: isGuessed(taint, fact.ToolInput)})
	}
	return reaches
}

// unsafeMethod finds the sinks that are known by a method's name alone.
func (f *frame) unsafeMethod(c *call) {
	statement := c.arg(0)
	switch c.name {
	case "execute", "executemany", "executescript", "query", "exec", "prepare", "raw", "all", "run", "Exec", "Query", "$queryRawUnsafe":
		cursor := f.src.lang == syntax.Python && strings.HasPrefix(c.name, "execute") && len(statement.Texts)+len(statement.Objs) == 0
		if slices.ContainsFunc(statement.Texts, isSQL) {
			f.unsafe(c.at, statement.Taint, "SQL")
		} else if cursor && statement.Taint.Has(fact.ToolInput) {
			f.note(c.at, fact.Fact{Kind: fact.Unsafe, Subject: "SQL", Narrow: true})
		}
	case "from_string":
		if len(c.self.Refs) == 0 || strings.HasPrefix(c.self.Refs[0], "jinja2") || f.libraryOf(c.self.Refs[0]) == "" { // many a class is made so
			f.unsafe(c.at, statement.Taint, "a template")
		}
	}
}

func isSQL(text string) bool {
	verb, _, _ := strings.Cut(strings.TrimSpace(text), " ")
	return slices.Contains([]string{"SELECT", "INSERT", "UPDATE", "DELETE", "DROP", "CREATE", "ALTER", "WITH", "PRAGMA"}, strings.ToUpper(verb))
}
