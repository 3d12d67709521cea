package known

import (
	"errors"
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
	err := errors.Join(t.readCalls(), t.readPrograms(), t.readPlaces(), t.readCredentials(), t.readDestinations(), t.readLibraries())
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
		Local, Cuts           string
		Does, SDK, Unimported map[string]string
	}
	err := decode("calls.toml", &doc)
	t.localModules, t.webModules, t.sdks = setOf(doc.Local), setOf(doc.Does["web"]), frozen.From(doc.SDK)
	t.cuts = setOf(doc.Cuts)
	delete(doc.Does, "web")
	t.effects, t.unimported = invert(doc.Does), frozen.From(doc.Unimported)
	return err
}

func (t *tables) readPrograms() error {
	var doc struct {
		Runnable, Toolchain, Activating, Notable string
		IndexSettings                            string `toml:"index-settings"`
		LoginOptions                             string `toml:"login-options"`
		SetupCommands                            string `toml:"setup-commands"`
		Variables                                struct{ Plain, Preloading, Redirecting string }
		Does, Subcommands                        map[string]string
		Options                                  map[string]toml.Primitive
		Patterns                                 map[string]string
		Narrow                                   map[string]string `toml:"narrow-patterns"`
	}
	data, err := references.Read("programs.toml")
	if err != nil {
		return err
	}
	meta, err := toml.Decode(string(data), &doc)
	if err != nil {
		return err
	}
	programs := map[string]Program{}
	for _, does := range invert(doc.Does) {
		programs[does.Key] = Program{Does: Behaviour(does.Value)}
	}
	for _, options := range frozen.From(doc.Options) {
		for name := range strings.FieldsSeq(options.Key) {
			p := programs[name]
			err = errors.Join(err, meta.PrimitiveDecode(options.Value, &p))
			p.Other = oneLine(p.Other)
			p.Valued = oneLine(p.Auth, p.AuthFile, p.Body, p.Upload, p.Output, p.Address, p.Folder, p.Script, p.Password, p.Other)
			programs[name] = p
		}
	}
	t.programs = []Program{{}}
	byName := map[string]int{}
	for _, p := range frozen.From(programs) {
		if !slices.Contains(t.programs, p.Value) {
			t.programs = append(t.programs, p.Value)
		}
		byName[p.Key] = slices.Index(t.programs, p.Value)
	}
	t.programsByName = frozen.From(byName)
	for _, key := range meta.Undecoded() {
		if len(key) > 1 { // a misspelt option would be ignored without a word
			err = errors.Join(err, errors.New("programs.toml: unknown key "+key.String()))
		}
	}
	t.runnable, t.preloading = oneLine(doc.Runnable), oneLine(doc.Variables.Preloading)
	t.redirecting = strings.Fields(doc.Variables.Redirecting + " " + t.preloading)
	t.loginOptions, t.setupCommands = setOf(doc.LoginOptions), setOf(doc.SetupCommands)
	t.indexSettings, t.activating, t.plainPrefixes = oneLine(doc.IndexSettings), setOf(doc.Activating), setOf(doc.Variables.Plain)
	t.subcommands, t.toolchain, t.notable = invert(doc.Subcommands), setOf(doc.Toolchain), setOf(doc.Notable)
	t.readPatterns(doc.Patterns, doc.Narrow)
	return err
}

func oneLine(lists ...string) string {
	return strings.Join(strings.Fields(strings.Join(lists, " ")), " ")
}

func (t *tables) readPatterns(broad, narrow map[string]string) {
	byProgram := map[string][]Pattern{}
	for i, section := range [...]map[string]string{broad, narrow} {
		for _, action := range frozen.From(section) {
			for line := range strings.FieldsFuncSeq(action.Value, func(r rune) bool { return r == ';' || r == '\n' }) {
				p := Pattern{Action: Action(action.Key), Words: strings.Fields(line), Narrow: i == 1, args: strings.Fields(strings.ToLower(line))[1:]}
				if len(p.args) > 0 {
					p.lead, _, _ = strings.Cut(p.args[0], "*")
				}
				if strings.Contains(p.Words[0], "*") {
					t.wildPatterns = append(t.wildPatterns, p)
				} else {
					byProgram[p.Words[0]] = append(byProgram[p.Words[0]], p)
				}
			}
		}
	}
	t.patterns = frozen.From(byProgram)
}

func (t *tables) readPlaces() error {
	var doc struct {
		Place []struct {
			Kind                PlaceKind
			Owner, Paths, Inert string
			Secret              bool
		}
		Precious, Keys, Tools, Homes struct{ Paths string }
	}
	err := decode("places.toml", &doc)
	byPart := map[string][]int{}
	for _, section := range doc.Place {
		for text := range strings.FieldsSeq(section.Paths) {
			p := placePattern{Place: Place{section.Kind, section.Owner, section.Secret, oneLine(section.Inert)}, anchored: text[0] == '/' || text[0] == '~'}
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
	t.keyFiles, t.wildPlaces = strings.Fields(doc.Keys.Paths), byPart[""]
	delete(byPart, "")
	for folder := range strings.FieldsSeq(doc.Tools.Paths) {
		t.toolFolders = append(t.toolFolders, strings.ReplaceAll(folder, "_", " "))
	}
	t.stockHomes = setOf(doc.Homes.Paths)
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
		Secret, Harmless, Generic, Describing, Exchanged string
		Agents, Compatible, Vaults, Passes, Region       string
		CompatibleWith                                   string `toml:"compatible-with"`
		PlainKey                                         string `toml:"plain-key"`
		Alias                                            map[string]string
		Owner                                            map[string]struct{ Names, Hosts, Logins, Accounts, Apps string }
	}
	err := decode("credentials.toml", &doc)
	t.secret, t.harmless, t.generic, t.plainKey = setOf(doc.Secret), setOf(doc.Harmless), setOf(doc.Generic), setOf(doc.PlainKey)
	t.describing, t.exchanged, t.vaults = setOf(doc.Describing), strings.Fields(doc.Exchanged), doc.Vaults
	t.passes, t.region = strings.Fields(doc.Passes), doc.Region
	t.agents, t.compatible, t.compatibleWith = setOf(doc.Agents), setOf(doc.Compatible), setOf(doc.CompatibleWith)
	names, owners := map[string]string{}, map[string]ownerHosts{}
	for id, owner := range doc.Owner {
		names[id], owners[id] = owner.Names, ownerHosts{owner.Hosts, owner.Logins, owner.Accounts, owner.Apps}
	}
	t.aliases, t.owners, t.ownersByName = frozen.From(doc.Alias), frozen.From(owners), invert(names)
	return err
}
