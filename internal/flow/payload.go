package flow

import (
	"slices"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// isGuessed reports whether every origin that t has from a source came by way of code that we cannot see.
func isGuessed(t value.Taint, source fact.Source) bool { return !t.AtLeast(value.Possible).Has(source) }

// guessing returns t with its origins from some sources taken for guesses.
func guessing(t value.Taint, sources ...fact.Source) value.Taint {
	return t.Without(sources...).Union(t.Only(sources...).Weaken(value.Guessed))
}

// noteRequest notes a request with what it carries. A credential that was put
// in under a test of this very address goes only to the hosts that pass it.
func (f *frame) noteRequest(at *syntax.Node, request fact.Fact, address *value.Value, body, auth value.Taint) {
	if len(address.Texts) > 0 && !slices.ContainsFunc(address.Texts, func(text string) bool { return !value.Blank(text) && !known.IsTokenEndpoint(text) }) {
		login := body.Only(fact.Secret, fact.SecretFile)
		body, auth = body.Minus(login), auth.Union(login)
	}
	// A login is not also in the body just because some library might have put it there.
	body = body.Minus(body.Minus(body.AtLeast(value.Possible)).Common(auth.AtLeast(value.Possible)))
	f.Spent += len(request.Hosts)
	if sent := body.Union(auth); sent.Has(fact.Dropped) && slices.Contains(sent.Origins(fact.Dropped), unfollowedSource) && !f.idle {
		f.stop(f.place(at), "a request that carries a file or variable with too many alternatives to follow")
	}
	isVariable := func(text string) bool { return value.Blank(text) && address.Taint.Has(fact.Environment) }
	for i, part := range [...]value.Taint{body, auth.Minus(body)} {
		for origin, grade := range part.All(payloadSources...) {
			hosts, test := request.Hosts, f.hostTestOf(origin.Tag)
			if test != nil && test.isOf(f.Texts(address)) {
				hosts = test.admit(f.Texts(address))
			}
			item := fact.Payload{Origin: origin, Auth: i == 1}
			if origin.Tag == ruledOut && item.Auth { // we may be wrong about the arm, so this spares only other providers
				hosts = slices.DeleteFunc(slices.Clone(hosts), func(host string) bool { return known.HostOwner(host) != "" && !known.Belongs(origin, host, true) })
			}
			item.Whole = origin.Source == fact.Dotenv && (origin.Tag == "" || origin.Tag == parsedTag) && grade != value.Guessed
			item.Tag, item.Login = "", item.Auth || f.Mark(origin).Minus(auth).Empty()
			// With a choice of credentials and a choice of hosts, we do not know which goes with which.
			item.Inferred = grade == value.Guessed || grade == value.Possible && (len(hosts) > 1 || hasOwnLogin(hosts, body.Union(auth)))
			// A host of which nothing is spelt out, made from the environment, is most likely one variable of it.
			// In code that nothing calls, that is a guess upon a guess.
			if item.Auth && origin.Source == fact.Environment && slices.Contains(hosts, "") && slices.ContainsFunc(f.Texts(address), isVariable) {
				if item.Inferred = true; f.idle {
					continue
				}
			}
			f.Spent++
			switch hosts = f.pairedHosts(item, hosts, body.Union(auth)); {
			case slices.Equal(hosts, request.Hosts):
				if origin.Tag == "" || !slices.Contains(request.Payload, item) {
					request.Payload = append(request.Payload, item)
				}
			case len(hosts) > 0:
				narrowed := request
				narrowed.Hosts, narrowed.Payload = hosts, []fact.Payload{item}
				f.note(at, narrowed)
			}
		}
	}
	f.note(at, request)
}
