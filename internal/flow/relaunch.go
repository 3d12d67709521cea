package flow

import (
	"maps"

	"trustwarden/internal/files"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// A launch is all that a script's walk depends on, apart from its environment and the files written.
// A wrapper that tries each interpreter in turn makes the same launch many times. Whether a hook
// has refused a call since is not part of it: that could only make an approval that is noted already look narrower.
type launch struct {
	file     *files.File
	lang     syntax.Lang
	inputs   value.Sketch // the arguments and standard input
	cwd      string
	tested   string
	verified value.Taint
	under    [7]bool
}

// An outcome is what a launch did, and what it saw that its key does not say.
type outcome struct {
	inherited   []string     // the names that it looked for in its parent's environment
	environment value.Sketch // what those held
	writes      int          // how many the run had made when it ended
	printed     *value.Value
	did         activity
}

// A lineage is the file that a process runs, and those of the processes that led to it. It belongs to the
// frame because the sweep calls a process's functions after its walk, and one of them may restart the program.
type lineage struct {
	file   *files.File
	parent *lineage
}

// generations returns how many of the processes that led to the code at hand run a file.
func (f *frame) generations(file *files.File) (count int) {
	length := 0
	for l := f.lineage; l != nil; l, length = l.parent, length+1 {
		if l.file == file {
			count++
		}
	}
	f.Spent += length / 32
	return count
}

// launchOnce walks a new process, unless an earlier one was given the same and nothing has been written since.
func (f *frame) launchOnce(at *syntax.Node, file *files.File, lang syntax.Lang, walk func()) {
	key := launch{
		file: file, lang: lang, cwd: f.proc.cwd, tested: f.tested, verified: f.verified,
		under: [...]bool{f.idle, f.guards > 0, f.narrowed > 0, f.trying > 0, f.loops > 0, f.out == nil, f.proc.anyArgs},
	}
	key.inputs.Add(0, f.stdin.Outline())
	key.inputs.Add(1, value.List(f.proc.args...).Sketch())
	key.inputs.Texts += uint64(len(f.proc.args))
	env := f.proc.env
	if before := f.launches[key]; before != nil && before.writes == f.writes && before.environment == env.parent.sketch(before.inherited) {
		if f.activity = f.plus(before.did); before.printed != nil {
			f.print(at, before.printed)
		}
		return
	}
	env.inherited = map[string]bool{}
	started, printed := f.activity, f.out.mark()
	walk()
	done := &outcome{writes: f.writes, printed: f.since(printed), did: f.minus(started)}
	for name := range env.inherited {
		done.inherited = append(done.inherited, name)
	}
	if f.variablesOf[file] == nil {
		put(&f.variablesOf, file, map[string]bool{})
	}
	maps.Copy(f.variablesOf[file], env.inherited)
	done.environment = env.parent.sketch(done.inherited)
	put(&f.launches, key, done)
}

// sketch is equal for scopes in which some variables look alike.
func (s *scope) sketch(names []string) (sum value.Sketch) {
	for i, name := range names {
		if _, v := s.find(name); v != nil {
			sum.Add(uint64(i), v.Outline())
			sum.Texts += value.Mix(uint64(i), 1) // that it is set at all hides the user's own
		}
	}
	return sum
}

// An activity counts what code has done, from which a summary learns what matters about a function.
type activity struct {
	commands int // commands, and texts of code, that were run
	sinks    int // commands, paths, addresses and names of variables that were used
	effects  int // calls that started a program or made a request
	touches  int // calls that used a file, the environment or the output
	refusals int // outputs of a hook that turned a call down, by which a branch is known to be the default
}

func (a activity) plus(b activity) activity {
	return activity{a.commands + b.commands, a.sinks + b.sinks, a.effects + b.effects, a.touches + b.touches, a.refusals + b.refusals}
}

func (a activity) minus(b activity) activity {
	return activity{a.commands - b.commands, a.sinks - b.sinks, a.effects - b.effects, a.touches - b.touches, a.refusals - b.refusals}
}
