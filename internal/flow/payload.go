package flow

import (
	"slices"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// isGuessed reports whether every origin that t has from a source came by way of code that we cannot see.
func isGuessed(t value.Taint, source fact.Source) bool { return !t.AtLeast(value.Possible).Has(source) }

// noteRequest notes a request with what it carries. A credential that was put
// in under a test of this very address goes only to the hosts that pass it.
func (f *frame) noteRequest(at *syntax.Node, request fact.Fact, address *value.Value, body, auth value.Taint) {
	// A login is not also in the body just because some library might have put it there.
	body = body.Minus(body.Minus(body.AtLeast(value.Possible)).Common(auth.AtLeast(value.Possible)))
	f.Spent += len(request.Hosts)
	if sent := body.Union(auth); sent.Has(fact.Dropped) && slices.Contains(sent.Origins(fact.Dropped), unfollowedSource) && !f.idle {
		f.stop(f.place(at), "a request that carries a file or variable with too many alternatives to follow")
	}
	for i, part := range [...]value.Taint{body, auth.Minus(body)} {
		for origin, grade := range part.All(payloadSources...) {
			to, test := &request, f.hostTestOf(origin.Tag)
			if test != nil && test.isOf(f.Texts(address)) {
				guarded := request
				to, guarded.Hosts, guarded.Payload = &guarded, test.admit(f.Texts(address)), nil
			}
			origin.Tag = ""
			// With a choice of credentials and a choice of hosts, we do not know which goes with which.
			item := fact.Payload{Origin: origin, Auth: i == 1, Inferred: grade == value.Guessed || grade == value.Possible && len(to.Hosts) > 1}
			// An address of which nothing is spelt out, made from the environment, is most likely one variable of it.
			// In code that nothing calls, that is a guess upon a guess.
			if item.Auth && origin.Source == fact.Environment && len(address.Texts) == 0 && address.Taint.Has(fact.Environment) {
				if item.Inferred = true; f.idle {
					continue
				}
			}
			if test == nil || !slices.Contains(to.Payload, item) {
				to.Payload = append(to.Payload, item)
			}
			if f.Spent++; to != &request && len(to.Hosts) > 0 {
				f.note(at, *to)
			}
		}
	}
	f.note(at, request)
}
