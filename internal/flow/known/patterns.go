package known

import (
	"slices"
	"strings"

	"trustwarden/internal/files/match"
)

// An Action is something that a command line is known to do, given the right words.
type Action string

// The actions, as programs.toml names them under [patterns].
const (
	Fetches    Action = "fetches"    // installs or clones code
	Contacts   Action = "contacts"   // talks to a host that its own settings name
	Offline    Action = "offline"    // does neither, whatever its other words
	Persists   Action = "persists"   // arranges to run again, or for someone to get in
	Schedules  Action = "schedules"  // persists the commands in its last operand
	Configures Action = "configures" // changes an agent's settings
	Destroys   Action = "destroys"
	Disables   Action = "disables" // turns off one of the machine's defences
	Trusts     Action = "trusts"   // changes which certificate authorities the machine trusts
	Bypasses   Action = "bypasses" // starts an agent without its permission prompts
	Reveals    Action = "reveals"  // prints a stored secret
	Clipboard  Action = "clipboard"
)

// A Pattern is a program and the words that make it take an action.
type Pattern struct {
	Action Action
	Words  []string
	Narrow bool // it takes in one service, repository or setting

	args []string // the words after the program, in lower case
	lead string   // what the first of those starts with, which rules most commands out
}

// String gives the pattern without its wildcards: words of ours, not the candidate's.
func (p Pattern) String() string {
	return strings.Join(strings.Fields(strings.ReplaceAll(strings.Join(p.Words, " "), "*", "")), " ")
}

// Patterns returns the first pattern of each action that a command line matches.
func Patterns(program string, args []string) []Pattern {
	lists := [...][]Pattern{table.patterns.Get(program), table.wildPatterns}
	if p := ProgramOf(program); p.Does == Text || p.IsFilter() { // a flag among their arguments is only text
		if lists[1] = nil; lists[0] == nil {
			return nil
		}
	}
	var found []Pattern
	folded := make([]string, 0, 16)
	for _, arg := range args {
		folded = append(folded, strings.ToLower(arg))
	}
	for _, patterns := range lists {
		for i := range patterns {
			p := &patterns[i]
			if p.lead != "" && !slices.ContainsFunc(folded, func(arg string) bool { return strings.HasPrefix(arg, p.lead) }) {
				continue
			}
			if p.matches(program, folded) && !slices.ContainsFunc(found, func(q Pattern) bool { return q.Action == p.Action }) {
				found = append(found, *p)
			}
		}
	}
	if slices.ContainsFunc(found, func(p Pattern) bool { return p.Action == Offline }) {
		found = slices.DeleteFunc(found, func(p Pattern) bool { return p.Action == Fetches || p.Action == Contacts })
	}
	slices.SortFunc(found, func(a, b Pattern) int { return strings.Compare(string(a.Action), string(b.Action)) })
	return found
}

// matches looks for the pattern's words among lower-case args, each in an argument of its own.
func (p Pattern) matches(program string, args []string) bool {
	if !glob(p.Words[0], program) {
		return false
	}
	if p.Action == Offline {
		return p.leads(ProgramOf(program), args)
	}
	var used []int
words:
	for _, word := range p.args {
		for i, arg := range args {
			// A lone * stands for an operand, so that --unset sets nothing.
			if glob(word, arg) && !slices.Contains(used, i) && (word != "*" || !strings.HasPrefix(arg, "-")) {
				used = append(used, i)
				continue words
			}
		}
		return false
	}
	return true
}

// leads reports whether lower-case args start with the pattern's words, after any options that take a value, and name no address.
func (p Pattern) leads(program *Program, args []string) bool {
	if slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, "://") }) {
		return false
	}
	for len(args) > 1 && match.Among(args[0], program.Valued) {
		args = args[2:]
	}
	words := p.Words[1:]
	return len(args) >= len(words) && slices.EqualFunc(words, args[:len(words)], glob)
}
