package known

import (
	"slices"
	"strings"

	"trustwarden/internal/flow/known/frozen"
)

// libraries is libraries.toml, arranged for looking things up.
type libraries struct {
	lists frozen.Map[[]string] // that a word is in
}

func (t *tables) readLibraries() error {
	var doc struct{ Words map[string]string }
	err := decode("libraries.toml", &doc)
	lists := map[string][]string{}
	for _, list := range frozen.From(doc.Words) {
		for word := range strings.FieldsSeq(list.Value) {
			lists[word] = append(lists[word], list.Key)
		}
	}
	t.libraries = libraries{lists: frozen.From(lists)}
	return err
}

// anyIn reports whether one of the words is in a list of libraries.toml.
func anyIn(list string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(table.libraries.lists.Get(word), list) })
}

// NetworkScheme reports whether an address with this scheme names another machine.
func NetworkScheme(scheme string) bool {
	scheme, _, _ = strings.Cut(scheme, "+")
	return anyIn("scheme", strings.ToLower(scheme))
}

// A Hint is what the name of an unknown call suggests that it does with an address.
type Hint uint8

// The hints. From MakesClient on, the call is expected to use the network.
const (
	NoHint Hint = iota
	OnlyReads
	MakesClient
	Gets
	Sends
)

// HintOf reads the name of a call, and that of what it is called on.
func HintOf(owner, name string) Hint {
	words := nameWords(name)
	switch {
	case len(words) == 0:
		return NoHint
	case anyIn("sends", words[0]):
		return Sends
	case anyIn("fetches", words[0]) && (words[0] != "GET" || len(words) == 1 || words[1] == "JSON"): // not getHostname
		return Gets
	case anyIn("client", words[len(words)-1]):
		return MakesClient
	case words[0] == "FROM": // from_url
		return NoHint
	case anyIn("inert", words...) || anyIn("inert", nameWords(owner)...):
		return OnlyReads
	}
	return NoHint
}

// LoginOption reports whether an option's name says that it authenticates a request.
func LoginOption(name string) bool {
	return SecretName(name) || anyIn("login", nameWords(name)...)
}

// AddressOption reports whether an option's name says that it holds where a request goes.
func AddressOption(name string) bool { return anyIn("address", strings.Join(nameWords(name), "")) }
