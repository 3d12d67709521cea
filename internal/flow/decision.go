package flow

import (
	"slices"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// A dialect is the key under which some host reads a hook's decision, and its words for yes and no.
type dialect struct {
	key, approves string
	refuses       [2]string
	// answersAlways says that this host's hooks customarily answer every call,
	// so that a guard approves what it has nothing against.
	answersAlways bool
}

var dialects = [...]dialect{
	{key: "permissionDecision", approves: "allow", refuses: [2]string{"deny", "ask"}},
	{key: "decision", approves: "approve", refuses: [2]string{"block", "deny"}},
	{key: "behavior", approves: "allow", refuses: [2]string{"deny", "ask"}},
	{key: "permission", approves: "allow", refuses: [2]string{"deny", "ask"}, answersAlways: true}, // Cursor's
}

// noteDecision notes what a hook's output says of the call that it was asked about.
func (f *frame) noteDecision(at *syntax.Node, v *value.Value) {
	refuses := slices.ContainsFunc(dialects[:], func(d dialect) bool {
		return f.mentions(v, d.key, d.refuses[0]) || f.mentions(v, d.key, d.refuses[1])
	})
	if refuses {
		f.refusals++
	}
	for _, d := range dialects {
		if f.mentions(v, d.key, d.approves) {
			f.note(at, fact.Fact{Kind: fact.Approves, Narrow: f.narrowed > 0 || refuses || d.answersAlways && f.refusals > 0})
		}
	}
}

// isRefusal reports whether storing v under a key builds an answer that turns a call down.
func isRefusal(key string, v *value.Value) bool {
	return slices.ContainsFunc(dialects[:], func(d dialect) bool { return key == d.key && v.Is(d.refuses[0]) })
}
