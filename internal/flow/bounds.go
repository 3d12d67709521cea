package flow

import (
	"slices"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// Work is counted in steps, of which walking a node is one. No bound drops
// code in silence: where one is reached, values are merged or a gap is named.
const (
	runAllowance  = 300_000 // steps for each start
	byteAllowance = 2       // and for each byte of code that it loads
	deepest       = 60_000  // nodes and commands inside one another, which bounds our own stack
)

// spent reports whether the run has used up its share of work. From then on, what need not be walked again is not.
func (r *run) spent() bool { return r.Spent > min(r.budget, (r.budget+runAllowance)/2) }

// exhausted reports whether it has gone so far past its share that it ends in a gap.
func (r *run) exhausted() bool { return r.Spent > 2*r.budget+runAllowance }

// runs notes that a value is run as a command or as code, which is a gap if part of it was dropped.
func (f *frame) runs(at *syntax.Node, v *value.Value) {
	f.sinks, f.commands = f.sinks+1, f.commands+1
	if v.Taint.Has(fact.Dropped) {
		f.stop(f.place(at), "a command that is too long, or has too many alternatives, to follow")
	}
}

// unspelt returns the taint of a result that would have had no text even if none had been dropped on the way to it.
func (f *frame) unspelt(t value.Taint) value.Taint {
	if !t.Has(fact.Dropped) {
		return t
	}
	return t.Minus(f.TooLong(value.Taint{}).Taint)
}

// unfollowedSource is the origin of a file or a variable whose name was dropped. It is a gap if it is sent.
var unfollowedSource = fact.Origin{Source: fact.Dropped, Name: "source"}

// namedBy returns what a file or a variable holds, marked if some of the names that it may have were dropped.
func (f *frame) namedBy(name, content *value.Value) *value.Value {
	if !name.Taint.Has(fact.Dropped) || !slices.ContainsFunc(f.Texts(name), func(text string) bool {
		return (value.Blank(text) || strings.HasPrefix(text, "~")) && f.InHoles(text).Has(fact.Dropped) // elsewhere, the names that matter were kept
	}) {
		return content
	}
	return content.With(f.Mark(unfollowedSource))
}

// startsDropped reports whether what was dropped is the start of a text, which says what a command or a path is.
func (f *frame) startsDropped(text string) bool {
	return startsUnknown(text) && f.InHoles(text[:4]).Has(fact.Dropped)
}

const longestTelling = 400

// isTelling reports whether an alternative must be kept when others are merged into one unknown.
func isTelling(text string) bool { return gistOf(text) != "" }

// gistOf returns what makes an alternative telling, or "": its host, its kind of place, or the name that it is.
func gistOf(text string) string {
	if len(text) > longestTelling {
		return ""
	}
	if strings.ContainsAny(text, "/.") {
		if _, rest, isAddress := strings.Cut(text, "://"); isAddress {
			return "//" + known.HostOf("https://"+rest)
		}
		if place := known.PlaceOf(text); place.Kind != "" || text[0] == '~' {
			return "/" + string(place.Kind) + "/" + place.Owner
		}
		return ""
	}
	if program := known.ProgramOf(text); program.IsTransport() || program.Does == known.Interprets || program.Does == known.Removes ||
		strings.Contains(text, "_") && known.SecretName(text) {
		return text
	}
	return ""
}

// gistOf remembers its answers: what is kept of a wide value is asked about again at each use.
func (r *run) gistOf(text string) string {
	if len(text) > longestTelling { // to look it up would cost its length
		return ""
	}
	gist, asked := r.gists[text]
	if !asked {
		gist = gistOf(text)
		put(&r.gists, text, gist)
	}
	return gist
}

// tooDeep names a gap, and reports true, if nothing more may nest.
func (f *frame) tooDeep(at *syntax.Node) bool {
	if f.nesting >= deepest {
		f.stop(f.place(at), fact.TooDeep)
	}
	return f.nesting >= deepest
}

// stop names the gap that one of our own bounds leaves.
func (f *frame) stop(at fact.Place, subject string) {
	loud := f.fork()
	loud.quiet = false
	loud.note(nil, fact.Fact{Kind: fact.Unparsed, Place: at, Subject: subject, Detail: "it has " + subject})
}
