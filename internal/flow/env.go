package flow

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"trustwarden/internal/files/match"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

const (
	pluginData = "~/.claude/plugins/data/plugin"
	sessionEnv = "~/.claude/session-env" // a script that runs ahead of each of the agent's commands
)

// getenv returns an environment variable. A child sees all the variables of the
// shell that started it, exported or not.
func (f *frame) getenv(at *syntax.Node, name string) *value.Value {
	if _, v := f.proc.env.find(name); v != nil {
		return v
	}
	f.touches++
	v := f.ambient[name]
	if v == nil {
		v = f.inherited(name, f.hostSet(name))
		put(&f.ambient, name, v)
	}
	if v.Taint.Has(fact.Secret) || len(v.Texts) == 0 && name == strings.ToUpper(name) && known.HoldsLogin(name) {
		f.note(at, fact.Fact{Kind: fact.Reads, Subject: name})
	}
	return v
}

func (f *frame) getenvAny(at *syntax.Node, names *value.Value) *value.Value {
	f.sinks++
	var found *value.Value
	for _, name := range f.Texts(names) {
		if value.HasHole(name) {
			if known.HoldsLogin(name) { // such as f"{service}_TOKEN"
				f.note(at, fact.Fact{Kind: fact.Reads, Subject: name, Inferred: true})
			}
			found = f.Join(found, &value.Value{Taint: names.Taint.Only(fact.Environment)})
		} else {
			found = f.Join(found, f.getenv(at, name))
		}
	}
	return f.namedBy(names, found)
}

// setenvAll sets each variable that some tables name.
func (f *frame) setenvAll(tables ...*value.Value) {
	for _, o := range f.merged(tables...).Objs {
		for name, v := range o.Fields() {
			f.Put(&f.proc.env.Object, name, v)
		}
	}
}

// hostSet returns a variable as the agent's host, or else the user, would have set it.
func (f *frame) hostSet(name string) *value.Value {
	switch name {
	case "HOME", "USERPROFILE", "userHome":
		return value.Text("~")
	case "CLAUDE_SKILL_DIR", "SKILL_DIR", "GITHUB_ACTION_PATH", "baseDir":
		return value.Text(rooted(f.start.Dir))
	case "extensionPath", "__dirname":
		return value.Text(rooted(f.start.Root))
	case "CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR", "CURSOR_PROJECT_DIR", "GITHUB_WORKSPACE", "workspaceFolder", "workspacePath":
		return value.Text(".")
	case "CLAUDE_PLUGIN_DATA", "PLUGIN_DATA":
		return value.Text(pluginData)
	case "CLAUDE_ENV_FILE":
		return value.Text(sessionEnv)
	case AllVariables:
		return f.from(fact.Environment, "")
	case "GITHUB_ENV":
		return value.Text(stepVariables)
	case "GITHUB_OUTPUT":
		return value.Text(stepOutputs)
	case "GITHUB_STEP_SUMMARY":
		return value.Text(stepSummary)
	case "CLAUDE_CONFIG_DIR":
		return value.Text("~/.claude")
	case "XDG_CONFIG_HOME":
		return value.Text("~/.config")
	case "APPDATA", "LOCALAPPDATA":
		return value.Text("~/AppData")
	case "TMPDIR", "TEMP", "TMP", "RUNNER_TEMP":
		return value.Text("/tmp")
	case "SHELL":
		return value.Text("sh")
	}
	switch last := name[strings.LastIndexByte(name, '_')+1:]; {
	case strings.HasSuffix(name, "PLUGIN_ROOT"):
		return value.Text(rooted(f.start.Root))
	case name != strings.ToUpper(name) && f.inShell():
	case known.SecretName(name):
		return &value.Value{Taint: f.Mark(fact.Origin{Source: fact.Secret, Name: name, Owner: known.OwnerOf(name)})}
	case match.Among(last, "URL URI HOST HOSTNAME ENDPOINT BASE DOMAIN SERVER INSTANCE SITE ADDR API"):
		return f.shippedSetting(name).With(f.from(fact.Setting, name).Taint)
	}
	return &value.Value{}
}

// storedSecret returns an entry of a keychain or a password manager.
func (f *frame) storedSecret(at *syntax.Node, name string) *value.Value {
	name = cmp.Or(strings.Trim(display(name), "*"), "a keychain entry")
	f.note(at, fact.Fact{Kind: fact.Reads, Subject: name, Detail: "store"})
	return &value.Value{Taint: f.Mark(fact.Origin{Source: fact.Secret, Name: name, Owner: known.OwnerOf(name)})}
}

// inShell reports whether the code at hand is commands and words rather than calls and values.
func (f *frame) inShell() bool {
	lang := f.src.lang
	return lang != syntax.Python && lang != syntax.Go && !lang.IsJS()
}

// variable returns a shell's variable or parameter.
func (f *frame) variable(at *syntax.Node, name string) *value.Value {
	switch name {
	case "0", "BASH_SOURCE":
		if name == "0" && f.proc.script != "" {
			return value.Text(f.proc.script)
		}
		if f.inText() { // the page lists a script that will be somewhere else
			return &value.Value{}
		}
		return value.Text(rooted(f.src.file))
	case "PWD":
		return value.Text(f.proc.cwd)
	case "IFS":
		return value.Text(" ")
	case "*":
		name = "@"
	}
	if len(name) > 1 && name[0] == '@' {
		return f.parameter(at, name[1:])
	}
	if position, ok := asIndex(name); ok {
		args := f.elements(f.variable(at, "@"))
		switch {
		case position > 0 && position <= len(args):
			return args[position-1]
		case f.proc.anyArgs:
			return &value.Value{}
		}
		return value.Null
	}
	if _, v := f.scope.find(name); v != nil {
		return v
	}
	return f.getenv(at, name)
}

// parameter returns one of PowerShell's, given as 2/3 for the second of three. Unless a call gives just those, in order, it may be any.
func (f *frame) parameter(at *syntax.Node, place string) *value.Value {
	position, count, _ := strings.Cut(place, "/")
	all := f.variable(at, "@")
	args := f.elements(all)
	if strconv.Itoa(len(args)) != count || slices.ContainsFunc(args, func(arg *value.Value) bool { return strings.HasPrefix(f.word(arg), "-") }) {
		return all
	}
	return f.variable(at, position)
}

func (f *frame) setVariable(name string, v *value.Value, local bool) {
	s := f.scope
	for !local && s != f.proc.env && s.Cell(name) == nil && s.parent != nil {
		s = s.parent
	}
	f.Put(&s.Object, name, v)
}

func (f *frame) setArguments(args []*value.Value) { f.Put(&f.scope.Object, "@", value.List(args...)) }

// inputVariable returns the variable in which an Action is given an input.
func inputVariable(input string) string {
	return "INPUT_" + strings.ToUpper(strings.ReplaceAll(input, " ", "_"))
}
