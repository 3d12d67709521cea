package host

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// ServerCommand returns the words of the command that adds a server, or nil if
// the host has no command that says all of it.
func (h *Host) ServerCommand(s Server, flags []string) []string {
	if h.addServer == nil {
		return nil
	}
	return h.addServer(s, flags)
}

// ServerBlock returns servers as they are written in the host's Config.
func (h *Host) ServerBlock(servers []Server, inputs any) string {
	if h.block == nil {
		return jsonBlock("mcpServers", servers, claudeKeys, nil)
	}
	return h.block(servers, inputs)
}

// plain reports whether flags and operands can say all of s, and none be taken for another.
func (s Server) plain() bool {
	isFlag := func(word string) bool { return word == "" || word[0] == '-' }
	if len(s.Extra) > 0 || slices.ContainsFunc(slices.Concat(slices.Collect(maps.Keys(s.Env)), slices.Collect(maps.Keys(s.Headers))),
		func(name string) bool { return isFlag(name) || !isName(name, "-_.") }) {
		return false
	}
	if len(s.Command) == 0 {
		return !isFlag(s.URL)
	}
	return s.URL == "" && !isFlag(s.Command[0])
}

func (s Server) transport() string { return cmp.Or(s.Transport, "http") }

// safeName has only the characters that every host takes, and cannot be a flag.
func (s Server) safeName() string {
	return cmp.Or(strings.Trim(strings.Map(func(r rune) rune {
		if inName(r, "-_") {
			return r
		}
		return '-'
	}, s.Name), "-"), "server")
}

func repeat(flag string, pairs map[string]string, separator string) (words []string) {
	for _, name := range slices.Sorted(maps.Keys(pairs)) {
		words = append(words, flag, name+separator+pairs[name])
	}
	return words
}

// keys is how one dialect of JSON spells a remote server.
type keys struct {
	url, headers string
	typed        bool
}

func (s Server) object(k keys) (o object) {
	if s.URL != "" && k.typed && len(s.Command) == 0 {
		o = append(o, member{"type", s.transport()})
	}
	if s.URL != "" {
		o = append(o, member{k.url, s.URL})
	}
	if len(s.Command) > 0 {
		o = append(o, member{"command", s.Command[0]}, member{"args", s.Command[1:]})
	}
	return append(o.with("env", s.Env).with(cmp.Or(k.headers, "headers"), s.Headers), s.extras()...)
}

func (s Server) extras() (o object) {
	for _, key := range slices.Sorted(maps.Keys(s.Extra)) {
		o = append(o, member{key, s.Extra[key]})
	}
	return o
}

func jsonBlock(wrapper string, servers []Server, k keys, inputs any) string {
	var named object
	for _, s := range servers {
		named = append(named, member{s.Name, s.object(k)})
	}
	if inputs != nil {
		return block(object{{"inputs", inputs}, {wrapper, named}})
	}
	return block(object{{wrapper, named}})
}
