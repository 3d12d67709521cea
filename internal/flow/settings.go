package flow

import (
	"cmp"
	"path"
	"reflect"
	"slices"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// settings finds the secrets that code reads through a schema or a helper. Libraries
// such as yargs and viper are given a prefix in one place and the keys in another.
type settings struct {
	prefixes map[string][]string // by folder
	keys     []settingKey
}

type settingKey struct {
	unit
	name string
}

func isVariableName(text string) bool {
	return len(text) > 2 && text[2] <= '_' && text[2] >= '0' && strings.Trim(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == "" && !strings.HasSuffix(text, "_")
}

func (u unit) noteVariable(at *syntax.Node, name string) {
	if known.HoldsLogin(name) {
		u.note(at, fact.Fact{Kind: fact.Reads, Subject: name, Inferred: true})
	}
}

func (s *settings) see(u unit, n *syntax.Node, above []*syntax.Node) {
	parent := above[len(above)-1]
	switch n.Kind {
	case syntax.Attr:
		if (n.Kids[0].Text == "env" || strings.HasPrefix(n.Text, "INPUT_")) && isVariableName(n.Text) && (parent.Kind != syntax.Assign || parent.Kids[0] != n) {
			u.noteVariable(n, n.Text)
		}
	case syntax.Class:
		for _, field := range u.settingsFields(n) {
			u.noteVariable(field.at, field.variable)
		}
	case syntax.Call:
		if len(n.Kids) > 1 {
			s.seeCall(u, n)
		}
	case syntax.Pair:
		s.seePair(u, n, above)
	case syntax.Str: // TOKEN_ENV = "X_TOKEN", or {env: "X_TOKEN"}
		if parent.Kind != syntax.Call && isVariableName(n.Text) && known.HoldsLogin(n.Text) {
			if names := bindings(n, above); len(names) > 0 && names[0] != n.Text && known.NamesLookup(names[0]) {
				u.noteVariable(n, n.Text)
			}
		}
	}
}

func (s *settings) seeCall(u unit, n *syntax.Node) {
	callee, first := calleeName(n), n.Kids[1]
	switch {
	case first.Kind != syntax.Str:
	case callee == "getInput" || callee == "getMultilineInput" || callee == "GetInput":
		u.noteVariable(n, inputVariable(first.Text))
	case callee == "SetEnvPrefix" || callee == "env" && len(n.Kids) == 2 && n.Kids[0].Kind == syntax.Attr && !known.HoldsLogin(first.Text):
		s.addPrefix(u, first.Text)
	case callee == "GetString" || callee == "option" && !strings.HasPrefix(first.Text, "-"):
		s.keys = append(s.keys, settingKey{unit{u.frame, n}, first.Text})
	case callee == "Process" && n.Kids[0].Kind == syntax.Attr && n.Kids[0].Kids[0].Text == "envconfig":
		s.addPrefix(u, first.Text)
	default:
		for _, arg := range n.Kids[1:] {
			if arg.Kind == syntax.Str && isVariableName(arg.Text) && looksUp(n) {
				u.noteVariable(arg, arg.Text)
			}
		}
	}
}

// looksUp reports whether a call, or what it is a method of, is named for reading a variable.
func looksUp(call *syntax.Node) bool {
	name, callee := calleeName(call), call.Kids[0]
	sets := strings.Contains(known.VariableName(name)+"_", "SET_") || strings.HasSuffix(name, "etenv") && !strings.EqualFold(name, "getenv")
	return !sets && (known.NamesLookup(name) || callee.Kind == syntax.Attr && known.NamesLookup(callee.Kids[0].Text))
}

// seePair reads the entries of a schema, each of which is a name and what describes its value.
func (s *settings) seePair(u unit, n *syntax.Node, above []*syntax.Node) {
	key, entry := n.Kids[0].Text, n.Kids[1]
	if key == "envPrefix" || key == "envvar_prefix" || key == "auto_envvar_prefix" {
		if prefix, ok := u.resolve(entry).Constant(); ok {
			s.addPrefix(u, prefix)
		}
	}
	if entry.Kind != syntax.Call && entry.Kind != syntax.Map || len(above) < 2 || above[len(above)-2].Kind != syntax.Call {
		return
	}
	switch builder := above[len(above)-2].Kids[0].Text; {
	case builder != "object" && builder != "Object" && builder != "cleanEnv" && builder != "options":
	case isVariableName(key):
		u.noteVariable(n, key)
	default:
		s.keys = append(s.keys, settingKey{unit{u.frame, n}, key})
	}
}

func (s *settings) addPrefix(u unit, prefix string) {
	const most = 8 // the rest are merged into none, which leaves the key's own name
	dir := path.Dir(u.src.file)
	if len(s.prefixes[dir]) >= most {
		prefix = ""
	}
	if !slices.Contains(s.prefixes[dir], prefix) {
		put(&s.prefixes, dir, append(s.prefixes[dir], prefix))
	}
}

func (s *settings) note() {
	for _, key := range s.keys {
		for _, prefix := range s.prefixes[path.Dir(key.src.file)] {
			key.noteVariable(key.node, known.VariableName(prefix+"_"+key.name))
		}
	}
}

// structTags reads what Go's struct tags declare. Types are not in the lowered form, so they come from the text.
func (u unit) structTags(s *settings) {
	file := u.files.Get(u.src.file)
	if u.src.lang != syntax.Go || file == nil || file.Lang != syntax.Go || !strings.Contains(file.Text, "\"`") {
		return
	}
	at := syntax.Node{}
	for line := range strings.Lines(file.Text) {
		at.Line++
		_, rest, tagged := strings.Cut(line, " `")
		if !tagged {
			continue
		}
		here, tag := at, reflect.StructTag(strings.TrimRight(rest, "`\r\n"))
		variable, _, _ := strings.Cut(cmp.Or(tag.Get("env"), tag.Get("envconfig")), ",")
		u.noteVariable(&here, variable)
		if key := cmp.Or(tag.Get("envconfig"), tag.Get("mapstructure")); key != "" {
			s.keys = append(s.keys, settingKey{unit{u.frame, &here}, key})
		}
		if u.serves {
			u.say(&here, value.Text(cmp.Or(tag.Get("jsonschema_description"), tag.Get("jsonschema"))), false)
		}
	}
}
