package known

import (
	"iter"
	"slices"
	"strings"

	"trustwarden/internal/files/match"
	"trustwarden/internal/flow/known/frozen"
)

// libraries is libraries.toml, arranged for looking things up.
type libraries struct {
	lists    frozen.Map[[]string] // that a word is in
	services frozen.Map[string]
}

func (t *tables) readLibraries() error {
	var doc struct{ Words, Service map[string]string }
	err := decode("libraries.toml", &doc)
	lists := map[string][]string{}
	for _, list := range frozen.From(doc.Words) {
		for word := range strings.FieldsSeq(list.Value) {
			lists[word] = append(lists[word], list.Key)
		}
	}
	// Every call is asked about, and only one that ends as uvicorn.run does is worth a look at its whole name.
	for call := range strings.FieldsSeq(doc.Words["listens"]) {
		if dot := strings.LastIndexByte(call, '.'); dot >= 0 {
			lists[call[dot+1:]] = append(lists[call[dot+1:]], "may-listen")
		}
	}
	for _, call := range slices.Concat(keys(t.effects), keys(t.webModules)) {
		if module, _, _ := strings.Cut(call, "."); !slices.Contains(lists[module], "modelled") {
			lists[module] = append(lists[module], "modelled")
		}
	}
	t.libraries = libraries{lists: frozen.From(lists), services: frozen.From(doc.Service)}
	return err
}

func keys[V any](m frozen.Map[V]) (all []string) {
	for _, entry := range m {
		all = append(all, entry.Key)
	}
	return all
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

// NamesService reports whether the names that an address is kept under, the nearest first, say that it is a service's.
// Of a host that is called api, or of a repository, they need only not say that it is a page.
// One that is not whole, but the start of a template, is more often a link to show.
func NamesService(address string, whole bool, names []string) bool {
	host := HostOf(address)
	named := strings.HasPrefix(host, "api.") || strings.HasSuffix(address, ".git")
	for _, name := range names {
		words := nameWords(name)
		if anyIn("page", words...) {
			return false
		}
		if anyIn("locator", words...) && (anyIn("service", words...) || name == strings.ToUpper(name) || whole && len(words) > 1) {
			return true
		}
	}
	return named && len(names) > 0
}

// NamesHostSetting reports whether a name says that it holds a host that is talked to.
func NamesHostSetting(name string) bool {
	words := nameWords(name)
	return len(words) > 0 && (words[len(words)-1] == "HOST" || words[len(words)-1] == "HOSTNAME") && !anyIn("page", words...)
}

// NamesLookup reports whether a name is that of the environment, or of a helper that reads a setting from it.
func NamesLookup(name string) bool { return anyIn("lookup", nameWords(name)...) }

// HoldsLogin reports whether a variable is a secret, or has one in it as a connection string does.
func HoldsLogin(name string) bool {
	words := nameWords(name)
	for i := range words {
		if anyIn("holds-login", strings.Join(words[i:], "")) {
			return true
		}
	}
	for len(words) > 1 && anyIn("login-form", words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	if len(words) == 0 {
		return false
	}
	last := strings.TrimRight(words[len(words)-1], "0123456789")
	words[len(words)-1] = last
	if anyIn("routes", last) && strings.HasSuffix(name, "PATH") {
		return false
	}
	return anyIn("logins", last) || SecretName(strings.Join(words, "_")) && table.secret.Get(last) // TOKEN_FORMAT is about one
}

// VariableName spells a setting's name as that of an environment variable: API_KEY for apiKey.
func VariableName(name string) string { return strings.Join(nameWords(name), "_") }

// Listens reports whether calling name, of the module or object owner, opens a port.
func Listens(owner, name string) bool {
	lists := table.libraries.lists.Get(name)
	return slices.Contains(lists, "listens") || slices.Contains(lists, "may-listen") && anyIn("listens", owner+"."+name)
}

// StartsProgram reports whether a call is named for starting or finding a program.
func StartsProgram(name string) bool { return anyIn("starts", name) }

// StarterSays reports whether an error's message is that of a library's function which is given a command first.
func StarterSays(message string) bool {
	return len(message) < 64 && anyIn("starter-says", strings.ReplaceAll(message, " ", "_"))
}

// WritesFile reports whether a call is named for writing a file, given the name or the text of what it is handed first.
func WritesFile(name, first string) bool {
	lists := table.libraries.lists.Get(name)
	return slices.Contains(lists, "writes") || slices.Contains(lists, "saves") && anyIn("file", nameWords(first)...)
}

// PowerOf says what a word of code, in lower case, is a means to do: "decodes", "connects", "lists", "runs" or "".
func PowerOf(word string) string {
	for _, list := range table.libraries.lists.Get(word) {
		if list == "decodes" || list == "connects" || list == "lists" || list == "runs" {
			return list
		}
	}
	return ""
}

// enclosing yields a name, and then each module or namespace that it is in.
func enclosing(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for name != "" && yield(name) {
			name = name[:max(match.LastOf(name, "./"), 0)]
		}
	}
}

func within(list, name string) bool {
	for outer := range enclosing(name) {
		if anyIn(list, outer) {
			return true
		}
	}
	return false
}

// ServesMCP reports whether a name belongs to a library with which MCP servers are written.
func ServesMCP(name string) bool { return within("mcp", name) }

// Understood reports whether the references say what a library does.
func Understood(library string) bool {
	_, sdk := SDK(library)
	return sdk || LocalModule(library) || within("standard", library) || ServesMCP(library) || within("modelled", library)
}

// Service returns the hosts that a client library uses by default, and the variables that it reads by itself.
func Service(library string) (hosts, variables []string) {
	for outer := range enclosing(library) {
		if entry, ok := table.libraries.services.Lookup(outer); ok {
			for word := range strings.FieldsSeq(entry) {
				if strings.Contains(word, ".") {
					hosts = append(hosts, word)
				} else {
					variables = append(variables, word)
				}
			}
			break
		}
	}
	return hosts, variables
}
