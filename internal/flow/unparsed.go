package flow

import (
	"path"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

const unknownCalls = "calls that text rules do not know"

// inferFromLiterals stands in for the calls that text rules passed over, from the given line on.
// Any address that the code spells may be sent any credential that it names.
func (f *frame) inferFromLiterals(body *syntax.Node, line int) {
	first := &syntax.Node{Line: int32(line)}
	if f.start.Hook && f.src.line == 0 { // a one-liner is all there to see, and what it could run is named by itself
		f.note(first, fact.Fact{Kind: fact.Unclear, Subject: unknownCalls})
	} else {
		f.note(first, fact.Fact{Kind: fact.Opaque, Subject: unknownCalls})
	}
	defer f.markInferred(len(f.trace.Facts))
	var addresses []*syntax.Node
	r := remote{inferred: true}
	syntax.Walk(body, func(n *syntax.Node) bool {
		switch {
		case n.Kind == syntax.Var && known.SecretName(n.Text) && known.HoldsLogin(n.Text):
			r.auth.Add(f.getenv(n, n.Text).Taint)
		case n.Kind != syntax.Str:
		case n.Text == "printenv": // as the text rules spell the whole environment
			r.body.Add(f.from(fact.Environment, "").Taint)
		case isRemoteAddress(n.Text):
			addresses = append(addresses, n)
		case strings.ContainsAny(n.Text, "./") && !strings.ContainsAny(n.Text, ",:"):
			switch place := known.PlaceNamed(n.Text); place.Kind {
			case known.Store, known.Personal:
				r.body.Add(f.read(n, value.Text(path.Join("~", strings.TrimPrefix(n.Text, "~")))).Taint)
			case known.Startup:
				f.note(n, fact.Fact{Kind: fact.Unclear, Subject: "code that names a file which decides what runs later"})
			}
		}
		return true
	})
	for _, n := range addresses {
		if f.exhausted() { // which Follow names as a gap
			break
		}
		r.address = value.Text(n.Text)
		f.Spent += len(r.auth.Union(r.body).Origins(payloadSources...))
		f.request(n, "a library", &r, value.Taint{})
	}
}

// markInferred says of the facts from a position on that they were guessed. The same may yet be seen for sure.
func (f *frame) markInferred(from int) {
	kept := f.trace.Facts[:min(from, len(f.trace.Facts))]
	for _, found := range f.trace.Facts[len(kept):] {
		if !found.Inferred {
			delete(f.noted, keyOf(&found))
			if found.Inferred = true; !isNew(&f.noted, keyOf(&found)) {
				continue
			}
		}
		kept = append(kept, found)
	}
	f.trace.Facts = kept
}

// namesStore reports whether code spells the path of another program's credentials.
func namesStore(body *syntax.Node) (found bool) {
	syntax.Walk(body, func(n *syntax.Node) bool {
		found = found || n.Kind == syntax.Str && strings.Contains(n.Text, ".") && !strings.ContainsAny(n.Text, ",: ") && known.PlaceNamed(n.Text).Kind == known.Store
		return !found
	})
	return found
}
