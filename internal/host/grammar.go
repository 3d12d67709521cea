package host

import (
	"slices"
	"strings"

	"trustwarden/internal/files/match"
)

// A grammar is one command that installs. Its lists are separated by spaces, and
// the spellings of one word or flag by "|", with ours first.
type grammar struct {
	words    string // "claude plugin|plugins install|i"
	switches string
	valued   string
	lists    string // flags that take each word up to the next flag
	kept     string // those of the flags above that a pinned line carries over
	// passAfter is the number of operands after which an unknown flag belongs
	// to the command that is being added, or 0.
	passAfter int
	bundles   bool // short flags may be run together, as in -fsSLo FILE
	read      func(Line) Install
}

// A Line is the arguments of a command, taken apart.
type Line struct {
	Operands []string
	flags    map[string][]string // by our spelling
	kept     []string
	unknown  []string
}

// Split takes apart the arguments of an ordinary program, given those of its switches that
// matter and its flags that take a value. Each list is as in "-o|--output -H", with our spelling first.
func Split(args []string, switches, valued string) Line {
	return (&grammar{switches: switches, valued: valued, bundles: true}).split(args)
}

// Operand returns "" past the last.
func (l Line) Operand(i int) string {
	if i < len(l.Operands) {
		return l.Operands[i]
	}
	return ""
}

// Has takes our spelling of a flag.
func (l Line) Has(flag string) bool { return l.flags[flag] != nil }

// Value returns the last that a flag was given, or "".
func (l Line) Value(flag string) string {
	if values := l.flags[flag]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// spelling returns our spelling of word, if it is in the list.
func spelling(list, word string) (ours string) {
	for entry := range strings.FieldsSeq(list) {
		if names := strings.Split(entry, "|"); slices.Contains(names, word) {
			return names[0]
		}
	}
	return ""
}

// cutWords returns our spelling of a command's words, if it has them, and the arguments that follow.
// The program's own flags may come before each word, with one value each.
func cutWords(words, program string, args []string) (name string, flags, rest []string) {
	first, words, _ := strings.Cut(words, " ")
	if !strings.Contains(first, program) {
		return "", nil, nil
	}
	if name = spelling(first, program); name == "" {
		return "", nil, nil
	}
	for word := range strings.FieldsSeq(words) {
		for mayBeValue := false; ; args = args[1:] {
			if len(args) == 0 {
				return "", nil, nil
			}
			written, value, joined := strings.Cut(args[0], "=")
			isFlag := strings.HasPrefix(written, "-")
			if ours := spelling(word, written); ours != "" && isFlag && joined {
				name, args = name+" "+ours, append([]string{value}, args[1:]...)
				break
			} else if ours != "" && !joined {
				name, args = name+" "+ours, args[1:]
				break
			}
			if !isFlag && !mayBeValue {
				return "", nil, nil
			}
			if mayBeValue = isFlag && !joined; isFlag {
				flags = append(flags, written)
			}
		}
	}
	return name, flags, args
}

// parse reads argv, if it is this command.
func (g *grammar) parse(argv []string) (Install, bool) {
	name, flags, args := cutWords(g.words, argv[0], argv[1:])
	if name == "" {
		return Install{}, false
	}
	l := g.split(args)
	unknown := slices.Concat(flags, l.unknown)
	in := g.read(l)
	// Only a command that is not complete asks for help: the skills package installs all the same.
	if in.Fault != "" && (slices.Contains(unknown, "--help") || slices.Contains(l.unknown, "-h")) {
		return Install{}, false
	}
	in.Installer, in.Flags, in.Ignored = name, l.kept, append(in.Ignored, unknown...)
	if slices.ContainsFunc(l.unknown, func(flag string) bool { return strings.HasSuffix(name, " "+flag) }) {
		in.Fault = "it installs more than one thing"
	}
	return in, true
}

func (g *grammar) split(args []string) Line {
	l := Line{flags: map[string][]string{}}
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		written, value, joined := strings.Cut(arg, "=")
		if g.bundles && len(arg) > 2 && arg[0] == '-' && arg[1] != '-' {
			letters := arg[1:]
			for ; len(letters) > 1 && spelling(g.valued, "-"+letters[:1]) == ""; letters = letters[1:] {
				l.set(g, spelling(g.switches, "-"+letters[:1]), nil)
			}
			written, value, joined = "-"+letters[:1], letters[1:], len(letters) > 1
		}
		name := spelling(g.switches+" "+g.valued+" "+g.lists, written)
		switch {
		case arg == "--":
			l.Operands, args = append(l.Operands, args...), nil
		case !strings.HasPrefix(arg, "-"), g.bundles && arg == "-", name == "" && g.passAfter > 0 && len(l.Operands) >= g.passAfter:
			l.Operands = append(l.Operands, arg)
		case name == "":
			l.unknown = append(l.unknown, written)
		case joined:
			l.set(g, name, []string{value})
		default:
			n := g.takes(name, args)
			l.set(g, name, args[:n])
			args = args[n:]
		}
	}
	return l
}

// takes returns how many of the words after a flag are its values.
func (g *grammar) takes(flag string, after []string) int {
	switch {
	case spelling(g.switches, flag) != "":
		return 0
	case spelling(g.valued, flag) != "":
		return min(1, len(after))
	}
	for i, word := range after {
		// A name or an address after a list of pairs is an operand, as its writer meant.
		isPair := strings.ContainsAny(word, "=:") && !strings.HasPrefix(word, "http")
		if strings.HasPrefix(word, "-") || i > 0 && g.passAfter > 0 && !isPair {
			return i
		}
	}
	return len(after)
}

func (l *Line) set(g *grammar, flag string, values []string) {
	if l.flags[flag] == nil {
		l.flags[flag] = []string{}
	}
	l.flags[flag] = append(l.flags[flag], values...)
	if match.Among(flag, g.kept) {
		l.kept = append(append(l.kept, flag), values...)
	}
}

// pairs reads the values of a flag as NAME=VALUE, or with another separator.
func (l Line) pairs(flag, separator string) map[string]string {
	pairs := map[string]string{}
	for _, pair := range l.flags[flag] {
		name, value, _ := strings.Cut(pair, separator)
		pairs[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	return pairs
}

// marketplaceAdded reads what three hosts spell "marketplace add".
func marketplaceAdded(l Line) Install {
	if len(l.Operands) != 1 {
		return faulty(OfMarketplace, "it does not name one marketplace")
	}
	return Install{Kind: OfMarketplace, Ref: l.Value("--ref")}.fromVersioned(l.Operands[0])
}

// pluginInstalled reads PLUGIN[@MARKETPLACE], or a source of the plugin's own with any :PATH.
func pluginInstalled(l Line) Install {
	in, spec := Install{Kind: OfPlugin}, l.Operand(0)
	switch name, marketplace, _ := strings.Cut(spec, "@"); {
	case len(l.Operands) != 1:
		in.Fault = "it does not name one plugin"
	case isPath(spec) || isAddress(spec):
		in = in.from(spec)
	case strings.Contains(name, "/"):
		in = in.fromVersioned(strings.Replace(spec, ":", "/", 1))
	default:
		in.Names, in.Marketplace = []string{name}, marketplace
	}
	return in
}
