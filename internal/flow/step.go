package flow

import (
	"cmp"
	"slices"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// The steps of a composite Action are starts of their own, between which the runner carries values.

// The files in which a step leaves variables and outputs for later ones.
const (
	stepVariables = "/tmp/runner/env"
	stepOutputs   = "/tmp/runner/output"
	stepSummary   = "/tmp/runner/summary" // which is shown as the log is
)

// AllVariables stands for a whole context of the runner's, such as its secrets.
const AllVariables = "all_variables"

// StepOutput returns the variable that stands for an output of a step. It is in lower case, so its name makes it no secret.
func StepOutput(step, name string) string {
	return strings.ToLower(strings.NewReplacer("-", "_", " ", "_").Replace("steps_" + step + "_" + name))
}

func (f *frame) stepKey(variable string) diskPath {
	return diskPath{f.start.Dir, "$" + strings.ToUpper(variable)}
}

// handOn keeps what is written to one of the runner's files: lines of NAME=value, or NAME<<END and all that follows.
func (f *frame) handOn(file string, content *value.Value) {
	for _, text := range content.Texts {
		own := content.Taint.Minus(f.InHoles(text))
		for text != "" {
			line, rest, _ := strings.Cut(text, "\n")
			name, v, _ := strings.Cut(line, "=")
			if long, end, ok := strings.Cut(name, "<<"); ok {
				name = long
				if v, rest, _ = strings.Cut(rest, "\n"+end); v == "" { // the value comes with a later write
					f.unfinished = name
				}
			} else if name == line {
				name, v = f.unfinished, line
			}
			f.handOnValue(file, name, f.Piece(v).With(own))
			text = rest
		}
	}
	if len(content.Texts) == 0 {
		f.handOnValue(file, f.unfinished, content)
	}
}

func (f *frame) handOnValue(file, name string, v *value.Value) {
	if f.start.Step == "" || name == "" {
		return
	}
	if file == stepOutputs {
		name = StepOutput(f.start.Step, name)
	}
	kept := f.disk.saved[f.stepKey(name)]
	for _, origin := range v.Held().AtLeast(value.Possible).Origins(append([]fact.Source{fact.Download, fact.Decoded, fact.Encoded}, payloadSources...)...) {
		if origin.Tag = ""; !slices.Contains(kept.origins, origin) {
			kept.origins = append(kept.origins, origin)
		}
	}
	const few = 8
	if text := f.word(v); text != "" && len(kept.texts) < few {
		kept.texts = append(kept.texts, text)
	}
	kept.verified = append(kept.verified, v.Held().Common(f.verified).Origins(fact.Download)...)
	put(&f.disk.saved, f.stepKey(name), kept)
}

// inherited adds to a variable what an earlier step may have set it to.
func (f *frame) inherited(name string, v *value.Value) *value.Value {
	if f.start.Step != "" {
		if kept, ok := f.disk.saved[f.stepKey(name)]; ok {
			return f.either(f.restore(kept), v)
		}
	}
	return v
}

// paste puts the runner's expressions into a step's script, as the runner does before any quotes are read.
// To a shell they stay variables unless they hold something to follow.
func (f *frame) paste(script string) string {
	if len(f.start.Pasted) == 0 {
		return script
	}
	var pairs []string
	for _, word := range f.start.Pasted {
		v := f.capture(func(inner *frame) { inner.eval(Parse(`echo "`+word+`"`, syntax.Shell).Body) })
		if taint := v.Taint; f.start.Lang == syntax.Python || f.start.Lang.IsJS() || taint.Has(payloadSources...) {
			pairs = append(pairs, word, f.word(&value.Value{Taint: taint}))
		}
	}
	return strings.NewReplacer(pairs...).Replace(script)
}

// encoding returns the taint of what is encoded. The runner masks a secret in the log only where it is spelt as it was given.
func (f *frame) encoding(taint value.Taint) value.Taint {
	if f.start.Step != "" && taint.Has(fact.Secret, fact.Environment) {
		taint.Add(f.from(fact.Encoded, "").Taint)
	}
	return taint
}

// log is what a step prints: a command to the runner, or a line that anyone who can see the job may read.
func (f *frame) log(at *syntax.Node, v *value.Value) {
	if f.start.Step == "" {
		return
	}
	text := f.word(v)
	if output, ok := strings.CutPrefix(text, "::set-output name="); ok {
		f.handOn(stepOutputs, f.Piece(strings.Replace(output, "::", "=", 1)))
	} else if v.Taint.Has(fact.Encoded) && (!strings.HasPrefix(text, "::add-mask::") || strings.Contains(strings.TrimSpace(text), "\n")) {
		for origin, grade := range v.Taint.All(fact.Secret, fact.Environment) {
			f.note(at, fact.Fact{Kind: fact.Exposes, Subject: cmp.Or(origin.Name, "the whole environment") + ", encoded so that the log does not mask it", Inferred: grade == value.Guessed})
		}
	}
}
