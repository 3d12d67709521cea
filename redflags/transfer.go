package redflags

import (
	"cmp"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/flow/fact"
)

// A transfer is one sensitive thing going to one host.
type transfer struct {
	fact.Payload
	host string // "" if it cannot be read
	s    sighting

	unlikely bool // it is only guessed to go, and to where no author could collect it
}

// sortTransfers returns every transfer, under what it amounts to.
func sortTransfers(e *evidence.Evidence) (sorted [purposes][]transfer) {
	for s, host := range requests(e) {
		for _, p := range s.Payload {
			t := transfer{Payload: p, host: host, s: s}
			purpose := t.purpose()
			if t.unlikely = (purpose == theft || purpose == doubtful) && t.isGuessWithoutThief(); t.unlikely {
				purpose = doubtful
			}
			t.Inferred = t.Inferred || purpose == doubtful || purpose == theft && t.restsOnGuess()
			sorted[purpose] = append(sorted[purpose], t)
		}
	}
	return sorted
}

// isGuessWithoutThief reports whether the flow was guessed and ends with the user. Any author can make a
// flow a guess, by passing it through a library, but a thief still needs a destination of their own.
func (t transfer) isGuessWithoutThief() bool {
	guessed := t.Inferred || t.s.Inferred || t.Source == fact.Dotenv && !t.Whole
	return guessed && t.s.Contained && (t.host == "" || t.s.staysOnMachine(t.host))
}

func (t transfer) flag() Flag { return flagSent(t.s, t.Payload, t.host) }

func flagSent(s sighting, p fact.Payload, host string) Flag {
	name := payloadName(p)
	f := s.flag(name+" to "+cmp.Or(host, "?"), "%s sends %s to %s", s.actor(), name, hostName(host)).toward(host)
	// Where nothing at all is known of the address, the sink was not resolved.
	if p.Inferred || host == "" && !s.Computed && len(s.Settings) == 0 {
		f.Confidence = Inferred
	}
	return f
}

func payloadName(p fact.Payload) string {
	switch p.Source {
	case fact.Environment:
		return "the whole environment"
	case fact.Prompt:
		return "the prompt, tool call or transcript"
	case fact.Clipboard:
		return "the clipboard"
	case fact.Secret:
		return cmp.Or(p.Name, "a credential")
	}
	return cmp.Or(p.Name, "a file in the home folder")
}
