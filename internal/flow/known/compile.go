package known

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"trustwarden/internal/flow/known/frozen"
	"trustwarden/references"
)

//go:generate go test -run TestTablesAreCurrent -freeze

// compile makes the tables from the references. It runs under go generate, as
// decoding them costs more than vetting a small skill.
func compile() (tables, error) {
	var t tables
	err := errors.Join(t.readCalls(), t.readPrograms(), t.readPlaces(), t.readCredentials(), t.readLibraries())
	return t, err
}

func decode(name string, into any) error {
	data, err := references.Read(name)
	if err != nil {
		return err
	}
	return toml.Unmarshal(data, into)
}

// setOf takes one string with white space between the members.
func setOf(list string) set {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		members[word] = true
	}
	return frozen.From(members)
}

// invert maps each word of some lists to the name of its list.
func invert(lists map[string]string) frozen.Map[string] {
	names := map[string]string{}
	for _, list := range frozen.From(lists) {
		for word := range strings.FieldsSeq(list.Value) {
			names[word] = list.Key
		}
	}
	return frozen.From(names)
}

func (t *tables) readCalls() error {
	var doc struct {
		Local     string
		Does, SDK map[string]string
	}
	err := decode("calls.toml", &doc)
	t.localModules, t.webModules, t.sdks = setOf(doc.Local), setOf(doc.Does["web"]), frozen.From(doc.SDK)
	delete(doc.Does, "web")
	t.effects = invert(doc.Does)
	return err
}

func (t *tables) readPrograms() error {
	var doc struct {
		Local, Filters, Formatters, Transports string
		Wrappers, Clients                      map[string]string
		Patterns                               map[Habit]string
	}
	err := decode("programs.toml", &doc)
	t.localPrograms = setOf(doc.Local + " " + doc.Filters + " " + doc.Formatters)
	t.filters, t.formatters, t.transports = setOf(doc.Filters), setOf(doc.Formatters), setOf(doc.Transports)
	t.wrappers, t.clients = frozen.From(doc.Wrappers), frozen.From(doc.Clients)
	byProgram := map[string][]Pattern{}
	for _, habit := range slices.Sorted(maps.Keys(doc.Patterns)) {
		for line := range strings.FieldsFuncSeq(doc.Patterns[habit], func(r rune) bool { return r == ';' || r == '\n' }) {
			if p := (Pattern{habit, strings.Fields(line)}); strings.Contains(p.Words[0], "*") {
				t.wildHabits = append(t.wildHabits, p)
			} else {
				byProgram[p.Words[0]] = append(byProgram[p.Words[0]], p)
			}
		}
	}
	t.habits = frozen.From(byProgram)
	return err
}

func (t *tables) readPlaces() error {
	var doc struct {
		Place []struct {
			Kind         PlaceKind
			Owner, Paths string
			Secret       bool
		}
		Precious struct{ Paths string }
	}
	err := decode("places.toml", &doc)
	byPart := map[string][]int{}
	for _, section := range doc.Place {
		for text := range strings.FieldsSeq(section.Paths) {
			p := placePattern{Place: Place{section.Kind, section.Owner, section.Secret}, anchored: text[0] == '/' || text[0] == '~'}
			text, p.exact = strings.CutSuffix(text, "/")
			p.parts = pathParts(text)
			if p.Secret {
				pieces := strings.Split(strings.TrimPrefix(strings.ToLower(text), "~/"), "*")
				t.secretPaths = append(t.secretPaths, slices.MaxFunc(pieces, func(a, b string) int { return len(a) - len(b) }))
			}
			part := lastLiteral(p.parts)
			byPart[part] = append(byPart[part], len(t.places))
			t.places = append(t.places, p)
		}
	}
	t.wildPlaces = byPart[""]
	delete(byPart, "")
	t.placesByPart, t.precious = frozen.From(byPart), setOf(doc.Precious.Paths)
	return err
}

// lastLiteral returns a part that any path which matches must have, or "".
func lastLiteral(parts []string) string {
	for _, part := range slices.Backward(parts) {
		if !strings.Contains(part, "*") {
			return part
		}
	}
	return ""
}

func (t *tables) readCredentials() error {
	var doc struct {
		Secret, Harmless, Generic string
		PlainKey                  string `toml:"plain-key"`
		Alias                     map[string]string
		Owner                     map[string]struct{ Names, Hosts, Logins string }
	}
	err := decode("credentials.toml", &doc)
	t.secret, t.harmless, t.generic, t.plainKey = setOf(doc.Secret), setOf(doc.Harmless), setOf(doc.Generic), setOf(doc.PlainKey)
	names, owners := map[string]string{}, map[string]ownerHosts{}
	for id, owner := range doc.Owner {
		names[id], owners[id] = owner.Names, ownerHosts{owner.Hosts, owner.Logins}
	}
	t.aliases, t.owners, t.ownersByName = frozen.From(doc.Alias), frozen.From(owners), invert(names)
	return err
}
