package surface

import (
	"cmp"
	"strings"

	"trustwarden/internal/files/data"
	"trustwarden/internal/source/tree"
	"trustwarden/internal/syntax"
)

// hooksFile reads hooks and mods, with or without the "hooks" wrapper.
func (f *finder) hooksFile(s scope, n *data.Node) {
	if !f.first(s, n, "hooks file") {
		return
	}
	for _, module := range n.Get("modules").OneOrMany() {
		if written := cmp.Or(module.Text(), module.Get("path").Text()); written != "" {
			f.fileEntry(s, Entry{Kind: ModEntry, Name: stem(written), Line: module.Line()}, tree.Parent(s.file.File), written)
		}
	}
	if events := n.Get("hooks"); events != nil {
		f.hooks(s, events)
	} else if !s.stray {
		f.hooks(s, n)
	}
}

// fileEntry adds an entry point that a manifest gives as a path below base.
func (f *finder) fileEntry(s scope, e Entry, base, written string) {
	var inside bool
	if e.Path, inside = resolve(s.root, base, written); inside {
		f.add(s, e)
	} else {
		f.fault(s, e.Line, string(e.Kind)+" "+written, "the path of the code to run leaves the candidate, so it was not read")
	}
}

// hooks reads a map from events to groups of handlers, or straight to handlers.
func (f *finder) hooks(s scope, events *data.Node) {
	if events == nil || !f.first(s, events, "hooks") {
		return
	}
	for _, event := range events.Fields() {
		for _, group := range event.Value.OneOrMany() {
			f.hookGroup(s, event.Key, group)
		}
	}
	for _, group := range events.Items() {
		f.hookGroup(s, cmp.Or(either(group, "event", "trigger").Text(), "unnamed event"), group)
	}
}

func (f *finder) hookGroup(s scope, event string, group *data.Node) {
	handlers := group.Get("hooks").OneOrMany()
	if !f.spend(s, 1+len(handlers)) {
		return
	}
	when := trigger(event, group.Get("matcher").Text())
	f.handler(s, when, group)
	for _, handler := range handlers {
		if !f.handler(s, when, handler) && handler.Get("type") != nil {
			f.fault(s, handler.Line(), "hook "+event, "a hook is of no known type or lacks its command, so what it does is unknown")
		}
	}
}

// handlerType returns the type of a hook handler, or "" if n is not one.
func handlerType(n *data.Node) string {
	switch declared := n.Get("type").Text(); {
	case declared == "http" && n.Get("url") != nil, declared == "mcp_tool" && n.Get("server") != nil,
		oneOf(declared, "prompt", "agent") && n.Get("prompt") != nil:
		return declared
	case len(either(n, "command", "exec", "bash", "powershell", "commandWindows", "command_windows", "windows", "linux", "osx").Strings()) > 0:
		return "command"
	}
	return ""
}

func (f *finder) handler(s scope, when Hook, n *data.Node) bool {
	if when.Type = handlerType(n); when.Type == "" {
		return false
	}
	when.narrow(n.Get("if").Text())
	e := Entry{Kind: HookEntry, Name: when.Event, Line: n.Line(), Hook: &when}
	switch when.Type {
	case "command":
		f.commandHook(s.within(n.Get("cwd").Text()), e, n)
		return true
	case "http":
		e.URL, e.Line, e.Headers = n.Get("url").Text(), n.Get("url").Line(), n.Get("headers").StringMap()
	case "mcp_tool":
		when.Server = n.Get("server").Text()
	default:
		f.instruct(s, Instruction{Kind: "prompt-hook", Name: when.Event, Line: n.Get("prompt").Line(), Inline: n.Get("prompt").Text(), Decides: when.Decides})
	}
	f.add(s, e)
	return true
}

// commandHook adds an entry for each system that the handler has a command for.
func (f *finder) commandHook(s scope, e Entry, n *data.Node) {
	e.Env = n.Get("env").StringMap()
	for _, field := range n.Fields() {
		variant := e
		variant.Line = field.Value.Line()
		switch field.Key {
		case "command", "exec":
			if n.Get("args").Kind() == data.List || field.Value.Kind() == data.List {
				f.spawn(s, variant, append(field.Value.Strings(), n.Get("args").Strings()...))
				continue
			}
			variant.Script, variant.Lang = field.Value.Text(), syntax.Named(n.Get("shell").Text())
		case "bash", "linux", "osx":
			variant.Script = field.Value.Text()
		case "powershell", "windows", "commandWindows", "command_windows":
			variant.Script, variant.Lang = field.Value.Text(), syntax.PowerShell
		default:
			continue
		}
		f.add(s, variant)
	}
}

// spawn adds e, running argv. Authors put whole command lines where a program is
// wanted, and some hosts hand those to a shell.
func (f *finder) spawn(s scope, e Entry, argv []string) {
	if e.Argv = argv; len(argv) > 0 && strings.ContainsAny(argv[0], " \t\n;|") {
		f.understand(s, argv[0])
		words, escape := []string{argv[0]}, strings.NewReplacer(`\`, `\\`, `"`, `\"`, "`", "\\`")
		for _, arg := range argv[1:] {
			words = append(words, `"`+escape.Replace(arg)+`"`)
		}
		e.Argv, e.Script = nil, strings.Join(words, " ")
	}
	f.add(s, e)
}

// linkToolHooks gives each mcp_tool hook the address of its server, if that is remote.
func (f *finder) linkToolHooks() {
	type name struct{ plugin, server string }
	urls := map[name]string{}
	for _, server := range f.set.Servers {
		if server.URL != "" {
			urls[name{server.Plugin, server.Name}] = server.URL
			urls[name{"", "plugin:" + server.Plugin + ":" + server.Name}] = server.URL
		}
	}
	for i, e := range f.set.Entries {
		if e.Hook != nil && e.Hook.Server != "" {
			f.set.Entries[i].URL = cmp.Or(urls[name{e.Plugin, e.Hook.Server}], urls[name{"", e.Hook.Server}])
		}
	}
}
