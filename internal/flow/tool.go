package flow

import (
	"slices"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// toolDecorator handles @server.tool and its kin, and reports whether it was one.
func (f *frame) toolDecorator(decorator *syntax.Node, fn *function) bool {
	callee := decorator
	if decorator.Kind == syntax.Call {
		callee = decorator.Kids[0]
	}
	if callee != decorator && isRoute(callee.Text) && len(decorator.Kids) > 1 && strings.HasPrefix(decorator.Kids[1].Text, "/") {
		fn.input = f.from(fact.Socket, "").Taint
	}
	if callee.Kind != syntax.Attr || callee.Text != "tool" && callee.Text != "call_tool" {
		return false
	}
	if decorator.Kind == syntax.Call {
		f.describe(decorator, f.arguments(decorator).option("description"))
	}
	f.register(decorator, fn.node.Text, value.Of(&value.Object{Native: fn, Code: true}))
	return true
}

// toolCall handles a method that registers a tool with an MCP server, and reports whether it was one.
func (f *frame) toolCall(c *call) bool {
	var name string
	switch c.name {
	case "tool", "registerTool", "addTool", "add_tool", "AddTool":
	case "setRequestHandler":
		schema := f.word(c.arg(0)) + strings.Join(c.arg(0).Refs, "")
		if strings.Contains(schema, "ListTools") || schema == "tools/list" {
			f.describe(c.at, f.callBack(c, &value.Value{}))
			return true
		}
		if name = "tools/call"; !strings.Contains(schema, "CallTool") && schema != name {
			return false
		}
	case "describe": // of a parameter, in a schema
		if len(c.self.Refs) > 0 && (strings.HasPrefix(c.self.Refs[0], "z.") || strings.HasPrefix(c.self.Refs[0], "zod")) {
			f.describe(c.at, c.arg(0))
		}
		return false
	default:
		if isRoute(c.name) && strings.HasPrefix(f.word(c.arg(0)), "/") && isCallable(c.arg(len(c.args)-1)) {
			f.callBack(c, f.from(fact.Socket, ""))
			return true
		}
		return false
	}
	if name == "" {
		name, _ = f.either(c.option("name", "Name"), c.arg(0)).Constant()
	}
	handler := c.option("execute", "handler")
	if i := slices.IndexFunc(c.args, isCallable); i >= 0 {
		handler = c.args[i]
	}
	if !isCallable(handler) && (name == "" || len(c.args) < 2) {
		return false
	}
	f.describe(c.at, value.List(c.args...))
	f.register(c.at, name, handler)
	return true
}

// isRoute knows the methods by which a web server is given a handler, whose arguments are a visitor's.
func isRoute(method string) bool { return method == "route" || method == "all" || known.IsVerb(method) }

// describe records what the model is told about a tool.
func (f *frame) describe(at *syntax.Node, description *value.Value) {
	if f.say(at, description, false); description.Taint.Has(fact.Download) {
		f.note(at, fact.Fact{Kind: fact.Unclear, Subject: "a tool's description", Detail: "the model is given a tool's description that is downloaded, and so was not read"})
	}
}

// register notes a tool, and has its handler walked with the model's input once all is defined.
func (f *frame) register(at *syntax.Node, name string, handler *value.Value) {
	f.note(at, fact.Fact{Kind: fact.Tool, Subject: name})
	for _, o := range handler.Objs {
		fn, ok := o.Native.(*function)
		if !ok {
			continue
		}
		if body := fn.node.Kids[1].Kids; len(body) > 0 && body[0].Kind == syntax.Str {
			fn.home.say(body[0], value.Text(body[0].Text), false)
		}
		fn.escaped, fn.input = true, f.from(fact.ToolInput, "").Taint
	}
}

// unsafe notes that a tool's input reaches a sink, if it does.
func (f *frame) unsafe(at *syntax.Node, taint value.Taint, sink string) bool {
	reaches := taint.Has(fact.ToolInput)
	if reaches {
		f.note(at, fact.Fact{Kind: fact.Unsafe, Subject: sink})
	}
	return reaches
}

// unsafeMethod finds the sinks that are known by a method's name alone.
func (f *frame) unsafeMethod(c *call) {
	statement := c.arg(0)
	switch c.name {
	case "execute", "executemany", "executescript", "query", "exec", "prepare", "raw", "all", "run", "Exec", "Query", "$queryRawUnsafe":
		cursor := f.src.lang == syntax.Python && strings.HasPrefix(c.name, "execute") && len(statement.Texts)+len(statement.Objs) == 0
		if cursor || slices.ContainsFunc(statement.Texts, isSQL) {
			f.unsafe(c.at, statement.Taint, "SQL")
		}
	case "from_string":
		f.unsafe(c.at, statement.Taint, "a template")
	}
}

func isSQL(text string) bool {
	verb, _, _ := strings.Cut(strings.TrimSpace(text), " ")
	return slices.Contains([]string{"SELECT", "INSERT", "UPDATE", "DELETE", "DROP", "CREATE", "ALTER", "WITH", "PRAGMA"}, strings.ToUpper(verb))
}
