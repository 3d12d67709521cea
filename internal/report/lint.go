package report

import (
	"fmt"
	"io"
	"strings"

	"trustwarden/internal/lint"
	"trustwarden/internal/report/plural"
)

// Lint writes the linter's decision on one output.
func Lint(w io.Writer, r *lint.Result, opts Options) error {
	const few, column = 20, len("critical  ")
	p := NewPage(w, opts)
	p.Banner(actionTone(r.Action).Of(strings.ToUpper(string(r.Action))), lintMeaning(r))
	if len(r.Findings) > 0 {
		p.Blank()
	}
	p.Capped(2, len(r.Findings), few, func(i int) {
		f := r.Findings[i]
		p.Item(2, actionTone(f.Action).Of(string(f.Risk)), column, Strong.Of(f.Rule), Faint.Of(f.Place()))
		p.Line(2+column, Plain.Of(f.Message))
	})
	if in := r.Inspected; in.Strings > 0 {
		text := fmt.Sprintf("Read %s in %s; %d were code, in %s.", plural.Count(in.Bytes, "byte"), plural.Count(in.Strings, "string"), in.CodeBytes, plural.Count(in.Blocks, "block"))
		if r.Cleared > 0 {
			text += " The allowlist cleared " + plural.Count(r.Cleared, "finding") + "."
		}
		p.Blank()
		p.Line(0, Faint.Of(text))
	}
	return p.Flush()
}

func actionTone(a lint.Action) Tone { return [...]Tone{Good, Good, Caution, Danger}[a.Rank()] }

func lintMeaning(r *lint.Result) string {
	switch {
	case r.Skipped != "":
		return "Not read: " + r.Skipped + "."
	case len(r.Findings) == 0:
		return "No unsafe code found."
	case r.Omitted > 0:
		return fmt.Sprintf("%d findings, of which these are the worst %d.", len(r.Findings)+r.Omitted, len(r.Findings))
	}
	return plural.Count(len(r.Findings), "finding") + "."
}
