package flow

import (
	"slices"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
	"trustwarden/internal/syntax/textual"
)

// A gap carries what the values at it say about whether it could hide something. The rule weighs that.

// isHidden reports whether what is run may be scrambled from the author's literals, or come from where we could not look.
func (f *frame) isHidden(v *value.Value) bool {
	return v.Computed || v.Held().Has(fact.Download, fact.Socket, fact.Decoded, fact.ToolInput, fact.Shipped, fact.Dropped) ||
		slices.ContainsFunc(v.Texts, func(text string) bool {
			return strings.ContainsFunc(text, func(r rune) bool { return value.IsHole(r) && f.Behind(r).Computed })
		})
}

// isScrambled reports whether code is worked out from the author's literals alone, and so could have been written out.
// A command of which some words still show is taken to have been only tidied.
func (f *frame) isScrambled(code *value.Value, evaluated bool) bool {
	if !f.src.lang.Parsed() || f.inShell() {
		return false
	}
	return code.Computed && (evaluated || len(code.Texts) == 0) || slices.ContainsFunc(code.Texts, func(text string) bool {
		return value.HasHole(text) && value.Blank(text) && f.Authored(value.Text(text))
	})
}

// unnamed returns the gap that is left by running a program, a file or a module that cannot be found.
func (f *frame) unnamed(at *syntax.Node, subject string, name *value.Value, args []*value.Value) fact.Fact {
	given := slices.Clip(args)
	if f.piped {
		given = append(given, f.stdin)
	}
	// It may be a shell, or nothing at all, and then what it is given is run.
	isCode := func(v *value.Value) bool { return f.isNews(&value.Value{Texts: v.Texts}) || v.Is("-c") }
	named, scrambled := !slices.ContainsFunc(given, isCode), slices.ContainsFunc(given, func(v *value.Value) bool { return v.Computed })
	hidden := f.isHidden(name) || scrambled
	if !f.src.lang.Parsed() && !f.start.Hook { // to text rules any list or field is computed, so one sign is not enough
		hidden = name.Computed && (scrambled || !named || len(given) == 0)
	}
	handed := f.isHanded(f.newCommand(at, "", args)) || held(given).Has(fact.Download, fact.Socket, fact.Decoded)
	return fact.Fact{Kind: fact.Unclear, Subject: subject, Traced: true, Named: named, Handed: hidden || handed}
}

// mayRunAnyway reports whether code that did not parse is more than a mistake at which its own language would stop.
// A shell runs what stands before one, and any word of it is a program.
func (f *frame) mayRunAnyway(tree *syntax.File) bool {
	return f.inShell() || slices.ContainsFunc(tree.Gaps, func(gap syntax.Gap) bool {
		return gap.Fatal || gap.Reason != syntax.BadSyntax && gap.Reason != syntax.BadIndent
	})
}

// unclear notes what text rules could not read.
func (f *frame) unclear(n *syntax.Node) {
	// Scripts that work on Windows too often ask PowerShell for one small thing.
	oneLiner := f.src.line > 0 && f.src.lang != syntax.PowerShell && f.src.lang != syntax.Batch
	found := fact.Fact{Kind: fact.Unclear, Subject: n.Text, Evaluated: oneLiner, Named: textual.LacksOnlyName(n.Text)}
	for _, operand := range n.Kids {
		found.Handed = f.isHidden(f.eval(operand)) || found.Handed
	}
	f.note(n, found)
}
