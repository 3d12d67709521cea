package policy

import (
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"trustwarden/internal/files"
	"trustwarden/ledger"
)

// A Distance is how near an opt-out is to the words about a host.
type Distance uint8

// The distances, farthest first.
const (
	Nowhere   Distance = iota
	Elsewhere          // in another section
	Beside
)

// A Disclosure is what the user is told about calls to one host.
type Disclosure struct {
	Named     bool // the host is written out
	Alluded   bool // its service is mentioned, or some telemetry is
	Telemetry bool // it is named as where telemetry goes
	OptOut    Distance
	// MissingSwitch is a variable that the opt-out names, if the candidate's code names none of them.
	MissingSwitch string
}

// About looks for a host in the description and the README.
func (t *disclosures) About(host string) Disclosure {
	host = strings.TrimPrefix(host, "*.")
	domain, _ := publicsuffix.EffectiveTLDPlusOne(host)
	var d Disclosure
	for _, s := range slices.Concat(t.Description, t.Readme) {
		var named, alluded bool
		for _, c := range s {
			if c.names(host) {
				named, d.Telemetry = true, d.Telemetry || c.affirms(telemetryWords)
			}
			alluded = alluded || c.alludesTo(domain) || c.affirms(telemetryWords)
		}
		d.Named, d.Alluded = d.Named || named, d.Alluded || alluded
		switch {
		case d.OptOut == Beside && d.MissingSwitch == "" || !slices.ContainsFunc(s, clause.optsOut):
		case named:
			d.OptOut, d.MissingSwitch = Beside, t.missingSwitch(s)
		default:
			d.OptOut = max(d.OptOut, Elsewhere)
		}
	}
	return d
}

// names reports whether the clause writes out host, and not to say that it is never called.
func (c clause) names(host string) bool {
	words := wordsOf(host)
	at := strings.Index(c.words, words)
	if at < 0 || c.negatedAt(at, 4) {
		return false
	}
	return slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(c.written), outsideHost), func(word string) bool {
		return strings.Trim(word, ".-") == host
	})
}

func outsideHost(r rune) bool {
	return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '.' && r != '-'
}

// alludesTo reports whether the clause has the name in a domain, as Weather is in weatherapi.test.
func (c clause) alludesTo(domain string) bool {
	const shortest = 4
	label, _, _ := strings.Cut(domain, ".")
	if label == "" {
		return false
	}
	for word := range strings.FieldsSeq(c.words) {
		if word == label || len(word) >= shortest && (strings.HasPrefix(label, word) || strings.HasSuffix(label, word)) && 2*len(word) > len(label)-2 {
			return c.affirms(word)
		}
	}
	return c.affirms(strings.TrimSpace(wordsOf(label)))
}

func (c clause) optsOut() bool {
	const ways = "opt out|optout|opts out|opting out|opt in|disabl*|turn off|turn it off|turn this off|turn them off|turned off|turns it off|" +
		"turns this off|switch off|switch it off|switched off|off by default|do not track|no telemetry 1|telemetry 0|telemetry off|telemetry false|to stop"
	const reach = 3
	at := c.find(ways)
	return at >= 0 && !c.negatedAt(at, reach) && !c.has("not possible|not supported|not available|no way")
}

// missingSwitch returns a variable that a section's opt-out names, if no code names any.
func (t *disclosures) missingSwitch(s section) string {
	const most = 64 // look-ups, each a pass over the code
	missing := ""
	for _, c := range s {
		if !c.optsOut() {
			continue
		}
		for word := range strings.FieldsFuncSeq(c.written, func(r rune) bool { return r != '_' && (r < 'A' || r > 'Z') && (r < '0' || r > '9') }) {
			if !strings.Contains(strings.Trim(word, "_"), "_") {
				continue
			}
			if _, asked := t.switches[word]; !asked && len(t.switches) < most {
				t.switches[word] = slices.ContainsFunc(t.files.Files, func(f *files.File) bool {
					return f.Role == ledger.Runtime && strings.Contains(f.Text, word) && !strings.Contains(f.Text, strings.TrimSpace(c.written))
				})
			}
			if t.switches[word] {
				return ""
			}
			missing = word
		}
	}
	return missing
}

// IsTelemetry reports whether a host's own name says that it collects telemetry.
func IsTelemetry(host string) bool {
	return clause{words: wordsOf(host)}.has("telemetry|analytics|metrics|tracking|track|stats|beacon|collector|ingest")
}
