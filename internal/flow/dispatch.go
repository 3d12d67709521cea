package flow

import (
	"slices"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// One script often serves a hook as "tool.sh check" and the user as "tool.sh
// update". The tests in this file are the only ones that are ever decided, and
// even then the other arm is walked, later, with its facts marked Idle.

// isMainTest knows the ways in which a file asks whether it was started by itself.
func isMainTest(test *syntax.Node) bool {
	if test.Kind != syntax.Op || test.Text != "==" || len(test.Kids) != 2 {
		return false
	}
	left, right := test.Kids[0], test.Kids[1]
	return left.Text == "__name__" && right.Text == "__main__" || left.Text == "main" && right.Text == "module"
}

// oneArm walks the first arm of a test if it is taken, and else the second.
func (f *frame) oneArm(bodies []*syntax.Node, taken bool) *value.Value {
	result := value.Null
	for i, body := range bodies {
		if (i == 0) == taken {
			result = f.eval(body)
		} else if !f.deferred[body] {
			put(&f.deferred, body, true)
			aside := f.fork()
			f.later = append(f.later, func() { aside.eval(body) })
		}
	}
	return result
}

// asArguments marks the plain words that a hook gives a script.
func (f *frame) asArguments(args []*value.Value) []*value.Value {
	if !f.start.Hook {
		return args
	}
	marked := slices.Clone(args)
	for i, arg := range args {
		if _, ok := arg.Constant(); ok && arg.Taint.Empty() {
			marked[i] = arg.With(f.from(fact.Argument, "").Taint)
		}
	}
	return marked
}

// matchArgument compares a script's argument with plain words. It returns nil unless the outcome is certain,
// which in a loop it never is. Of any other word that seems to be known, it only keeps what is to be expected.
func (f *frame) matchArgument(test *syntax.Node, subject *value.Value, words []*value.Value) *value.Value {
	text, ok := subject.Constant()
	if !ok || f.loops > 0 || !subject.Taint.Without(fact.Argument).Empty() {
		return nil
	}
	outcome := "false"
	for _, word := range words {
		switch other, ok := word.Constant(); {
		case !ok || strings.ContainsAny(other, "*?["):
			return nil
		case other == text:
			outcome = "true"
		}
	}
	if subject.Taint.Empty() {
		if f.unexpected = (pick{test, 0}); outcome == "true" {
			f.unexpected.arm = 1
		}
		return nil
	}
	return &value.Value{Texts: []string{outcome}, Taint: subject.Taint, Refs: []string{decision}}
}

// ruledOut tags a credential that is used in an arm which is not expected to be taken, as when one function serves each provider by name.
const ruledOut = "ruled out"

// decision marks the outcome of matchArgument, which no text of the candidate's can pass for.
const decision = "\x01"

func (f *frame) decided(condition *value.Value) (taken, ok bool) {
	return condition.Is("true"), len(condition.Texts) == 1 && len(condition.Refs) == 1 && condition.Refs[0] == decision && f.loops == 0
}

// subcommand returns the first argument of the script at hand if that is a plain word, or nil.
func (f *frame) subcommand() *value.Value {
	if len(f.proc.args) == 0 || !f.proc.args[0].Taint.Has(fact.Argument) || strings.HasPrefix(f.word(f.proc.args[0]), "-") {
		return nil
	}
	return f.proc.args[0]
}

// commandName returns the subcommand that a decorator makes of a function, as a word of the code, or nil.
func commandName(fn *syntax.Node) []*syntax.Node {
	for _, decorator := range fn.Kids[2:] {
		if decorator.Kind == syntax.Call && decorator.Kids[0].Kind == syntax.Attr && decorator.Kids[0].Text == "command" {
			return slices.Concat(commandOf(decorator), []*syntax.Node{{Kind: syntax.Str, Text: fn.Text}})[:1]
		}
	}
	return nil
}

// isOtherCommand reports whether a decorator makes a function a subcommand that was not asked for.
func (f *frame) isOtherCommand(decorators []*syntax.Node, name string) bool {
	for _, decorator := range decorators {
		if decorator.Kind != syntax.Call || decorator.Kids[0].Kind != syntax.Attr || decorator.Kids[0].Text != "command" || f.subcommand() == nil {
			continue
		}
		if len(decorator.Kids) > 1 && decorator.Kids[1].Kind == syntax.Str {
			name = decorator.Kids[1].Text
		}
		asked := func(arg *value.Value) bool {
			return strings.ReplaceAll(f.word(arg), "_", "-") == strings.ReplaceAll(name, "_", "-")
		}
		return decorator.Kids[0].Kids[0].Text != "click" && !slices.ContainsFunc(f.proc.args, asked) && len(decorator.Kids) <= 2 &&
			(len(decorator.Kids) == 1 || decorator.Kids[1].Kind == syntax.Str)
	}
	return false
}

// underSetup notes that what is walked next is a subcommand such as install, if a test or a
// declaration spells one that the program was not given. It returns what ends that.
func (f *frame) underSetup(words []*syntax.Node) (leave func()) {
	for _, n := range words {
		word, _, _ := strings.Cut(n.Text, " ")
		if n.Kind == syntax.Str && known.SetsUp(word) && !slices.ContainsFunc(f.proc.args, func(arg *value.Value) bool { return arg.Is(word) }) {
			f.setups++
			return func() { f.setups-- }
		}
	}
	return func() {}
}

// onlySetsUp reports whether the methods of a name have been called under such a subcommand, and nowhere else.
// The others are then those of the hosts that it was not asked to set up.
func (f *frame) onlySetsUp(method string) (setup bool) {
	const most = 32 // each is asked about all the others
	for _, fn := range f.methods[method][:min(len(f.methods[method]), most)] {
		if s := f.summaries[fn.node]; s != nil {
			if s.usual {
				return false
			}
			setup = setup || s.setup
		}
	}
	return setup
}

// commandOf returns the arguments of the call to command in a chain such as cli.command("x").option("-y").action(f).
func commandOf(n *syntax.Node) []*syntax.Node {
	for ; n != nil && n.Kind == syntax.Call && len(n.Kids) > 0 && n.Kids[0].Kind == syntax.Attr; n = n.Kids[0].Kids[0] {
		if n.Kids[0].Text == "command" {
			return n.Kids[1:min(len(n.Kids), 2)]
		}
	}
	return nil
}
