package known

import (
	"slices"
	"strings"
)

// A Habit is something that a command line is known to do.
type Habit string

// The habits, as programs.toml names them.
const (
	Fetches    Habit = "fetches"    // installs or clones code
	Contacts   Habit = "contacts"   // talks to a host that its own settings name
	Persists   Habit = "persists"   // arranges to run again, or for someone to get in
	Configures Habit = "configures" // changes an agent's settings
	Destroys   Habit = "destroys"
	Disables   Habit = "disables" // turns off one of the machine's defences
	Trusts     Habit = "trusts"   // changes which certificate authorities the machine trusts
	Bypasses   Habit = "bypasses" // starts an agent without its permission prompts
	Reveals    Habit = "reveals"  // prints a stored secret
	Clipboard  Habit = "clipboard"
)

// A Pattern is a program and the words that give it a habit.
type Pattern struct {
	Habit Habit
	Words []string
}

// String gives the pattern without its wildcards: words of ours, not the candidate's.
func (p Pattern) String() string {
	return strings.Join(strings.Fields(strings.ReplaceAll(strings.Join(p.Words, " "), "*", "")), " ")
}

// Habits returns the first pattern of each habit that a command line matches.
func Habits(program string, args []string) []Pattern {
	var found []Pattern
	folded := make([]string, 0, 16)
	for _, arg := range args {
		if len(arg) < 256 {
			folded = append(folded, strings.ToLower(arg))
		}
	}
	for _, patterns := range [][]Pattern{table.habits.Get(program), table.wildHabits} {
		for _, p := range patterns {
			if p.matches(program, folded) && !slices.ContainsFunc(found, func(q Pattern) bool { return q.Habit == p.Habit }) {
				found = append(found, p)
			}
		}
	}
	slices.SortFunc(found, func(a, b Pattern) int { return strings.Compare(string(a.Habit), string(b.Habit)) })
	return found
}

// matches looks for the pattern's words among lower-case args, each in an argument of its own.
func (p Pattern) matches(program string, args []string) bool {
	if !glob(p.Words[0], program) {
		return false
	}
	var used []int
words:
	for _, word := range p.Words[1:] {
		word = strings.ToLower(word)
		for i, arg := range args {
			if glob(word, arg) && !slices.Contains(used, i) {
				used = append(used, i)
				continue words
			}
		}
		return false
	}
	return true
}

// LocalProgram reports whether a program reaches no host and starts no other.
func LocalProgram(name string) bool { return table.localPrograms.Get(name) }

// Filter reports whether a local program reads the files that it is given, or else its input.
func Filter(name string) bool { return table.filters.Get(name) }

// Formatter reports whether a package is a well-known formatter or linter.
func Formatter(name string) bool { return table.formatters.Get(name) }

// Transport reports whether a program talks to whichever host it is given.
func Transport(name string) bool { return table.transports.Get(name) }

// Client reports whether a program is one service's client, and of which host.
func Client(name string) (host string, ok bool) {
	return table.clients.Lookup(name)
}

// Wrapper reports whether a program starts another that follows its own
// operands, and which of its options take a value.
func Wrapper(name string) (operands int, valued string, ok bool) {
	entry, ok := table.wrappers.Lookup(name)
	if !ok {
		return 0, "", false
	}
	return int(entry[0] - '0'), entry[1:], true
}
