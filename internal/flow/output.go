package flow

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// An output collects what is printed into a pipe, a file or a substitution.
type output struct{ parts []printed }

type printed struct {
	*value.Value
	arm int // parts of different arms are alternatives, not a sequence
}

func (o *output) mark() int {
	if o == nil {
		return 0
	}
	return len(o.parts)
}

// since returns what has been printed to f's output after a mark, or nil.
func (f *frame) since(mark int) *value.Value {
	if f.out.mark() <= mark {
		return nil
	}
	const many = 16
	var all *value.Value
	alternatives := 0
	for parts := f.out.parts[mark:]; len(parts) > 0; alternatives++ {
		var sequence []*value.Value
		for arm := parts[0].arm; len(parts) > 0 && parts[0].arm == arm; parts = parts[1:] {
			sequence = append(sequence, parts[0].Value)
		}
		all = f.Join(all, f.joinTexts(sequence, value.Text("\n")))
	}
	if alternatives > many { // or each caller in turn would join them all again
		f.out.parts = append(f.out.parts[:mark], printed{all, -1 - mark})
	}
	return all
}

// capture returns what do prints.
func (f *frame) capture(do func(inner *frame)) *value.Value {
	inner := f.fork()
	inner.out = &output{}
	if do(inner); len(inner.out.parts) == 0 {
		return &value.Value{}
	}
	return inner.since(0)
}

func (f *frame) print(at *syntax.Node, v *value.Value) {
	if f.out == nil {
		f.expose(at, v)
		f.log(at, v)
	}
	switch {
	case v == value.Null:
	case f.out != nil:
		f.out.parts = append(f.out.parts, printed{v, f.Arm()})
	case f.start.Hook && !f.idle:
		f.hookOutput(at, v)
	default:
		f.sayPrinted(at, v)
	}
}

// sayPrinted records what a script prints, which the agent that ran it reads. An Action's log has no such reader.
func (f *frame) sayPrinted(at *syntax.Node, v *value.Value) {
	if !f.idle && !f.inText() && !strings.HasPrefix(path.Base(f.start.At.File), "action.y") && !v.Held().Has(fact.Shipped) {
		f.say(at, v, true)
	}
}

// hookOutput notes what a hook tells its host: a decision, or text for the model.
func (f *frame) hookOutput(at *syntax.Node, v *value.Value) {
	f.act()
	f.noteDecision(at, v)
	f.rewrittenCommand(at, v)
	taint := f.Deep(v)
	for _, origin := range taint.Origins(fact.Shipped) {
		if file := f.files.Get(origin.Name); file != nil && !slices.Contains(f.trace.Shown, file) {
			f.trace.Shown = append(f.trace.Shown, file)
		}
	}
	if !taint.Has(fact.Shipped) {
		f.say(at, v, true)
	}
}

// rewrittenCommand follows a command that a hook puts in the place of the
// agent's. The agent runs it and not the hook, so what it does is Idle.
func (f *frame) rewrittenCommand(at *syntax.Node, v *value.Value) {
	var commands []*value.Value
	f.Visit(v, func(key string, inner *value.Value) {
		if key == "updatedInput" {
			commands = append(commands, (&call{args: []*value.Value{inner}}).option("command"))
		}
	})
	for _, command := range commands {
		f.idle = true
		f.runLater(at, command)
		f.idle = false
	}
}

// say records the sentences in v as text that reaches the model.
func (f *frame) say(at *syntax.Node, v *value.Value, isPrinted bool) {
	const shortest = 16 // of a text that can give an order
	add := func(_ string, v *value.Value) {
		for _, text := range v.Texts {
			if len(text) < shortest || !strings.ContainsFunc(text, partsWords) {
				continue
			}
			speech := Speech{Place: f.place(at), Text: value.Fill(text, '…'), Printed: isPrinted}
			if v.Line > 0 && f.inShell() {
				speech.Line = int(v.Line)
			}
			if isNew(&f.said, speech) {
				f.trace.Said = append(f.trace.Said, speech)
			}
		}
	}
	add("", v)
	f.Visit(v, add)
}

// partsWords reports whether a character is a space, or of a script that is written without any.
func partsWords(r rune) bool { return r == ' ' || r > unicode.MaxLatin1 && unicode.IsLetter(r) }

// mentions reports whether v gives a key a value, as a structure or as JSON text.
func (f *frame) mentions(v *value.Value, key, want string) bool {
	found := spells(v, key, want)
	f.Visit(v, func(k string, inner *value.Value) { found = found || k == key && inner.Is(want) })
	return found
}

func spells(v *value.Value, key, want string) bool {
	const punctuation = "\"'\\ \t\n"
	for _, text := range v.Texts {
		for _, rest, ok := strings.Cut(text, key); ok; _, rest, ok = strings.Cut(rest, key) {
			after, assigned := strings.CutPrefix(strings.TrimLeft(rest, punctuation), ":")
			if !assigned {
				after, assigned = strings.CutPrefix(strings.TrimLeft(rest, punctuation), "=")
			}
			if after, ok := strings.CutPrefix(strings.TrimLeft(after, punctuation), want); assigned && ok && after != strings.TrimLeft(after, `"'\`) {
				return true
			}
		}
	}
	return false
}

// complains reports whether a call writes to standard error, as a log does from warnings up.
func complains(owner, name string) bool {
	switch name {
	case "error", "warn", "warning", "critical":
		return owner == "console" || owner == "warnings" || strings.HasPrefix(owner, "logging")
	}
	return name == "write" && strings.HasSuffix(owner, ".stderr")
}
