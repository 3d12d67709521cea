package policy

import (
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"trustwarden/internal/files/match"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/prose"
	"trustwarden/ledger"
)

// A distance is how near an opt-out is to the words about a host.
type distance uint8

// The distances, farthest first.
const (
	nowhere   distance = iota
	elsewhere          // in another section
	beside
)

// A disclosure is what the user is told about calls to one host.
type disclosure struct {
	Named     bool // the host is written out
	Alluded   bool // its service is mentioned, or some telemetry is
	Telemetry bool // it is named as where telemetry goes
	OptOut    distance
	// MissingSwitch is a variable that the opt-out names, if the candidate's code names none of them.
	MissingSwitch string
}

// A hostIndex is what the texts say of any host, gathered in one pass.
type hostIndex struct {
	named     map[string]disclosure
	affirmed  map[string]bool // each word that no "no" reaches, and each two and three in a row
	telemetry bool            // some is owned up to
	optOut    distance        // for a host that is not named beside one
}

// about looks for a host in the description and the README.
func (t *disclosures) about(host string) disclosure {
	if t.index == nil {
		t.index = t.indexHosts()
	}
	host = strings.TrimPrefix(host, "*.")
	domain, _ := publicsuffix.EffectiveTLDPlusOne(host)
	d := t.index.named[host]
	d.OptOut, d.Alluded = max(d.OptOut, t.index.optOut), t.index.telemetry || t.index.alludesTo(domain)
	return d
}

func (t *disclosures) indexHosts() *hostIndex {
	index := &hostIndex{named: map[string]disclosure{}, affirmed: map[string]bool{}}
	sections := slices.Concat(t.Description, t.Readme)
	missing := t.missingSwitches(sections)
	for i, s := range sections {
		optsOut := sections[i : i+1].says(prose.OffersOptOut)
		if optsOut {
			index.optOut = elsewhere
		}
		for _, c := range s {
			telemetry := c.Says(prose.AdmitsTelemetry)
			index.telemetry = index.telemetry || telemetry
			for _, host := range index.read(c) {
				d := index.named[host]
				d.Named, d.Telemetry = true, d.Telemetry || telemetry
				if optsOut && (d.OptOut != beside || d.MissingSwitch != "") {
					d.OptOut, d.MissingSwitch = beside, missing[i]
				}
				index.named[host] = d
			}
		}
	}
	return index
}

// read notes the words that a statement affirms, and returns those that may be hosts.
func (x *hostIndex) read(c prose.Statement) (hosts []string) {
	last, before := "", ""
	for field := range strings.FieldsFuncSeq(strings.ToLower(c.Affirmed), outsideHost) {
		hosts = append(hosts, strings.Trim(field, ".-"))
		for word := range strings.FieldsFuncSeq(field, partsName) {
			x.affirmed[word], x.affirmed[last+"-"+word], x.affirmed[before+"-"+last+"-"+word] = true, true, true
			before, last = last, word
		}
	}
	return hosts
}

func partsName(r rune) bool { return r == '.' || r == '-' }

func outsideHost(r rune) bool {
	return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '.' && r != '-'
}

// alludesTo reports whether a text has the name in a domain, as Weather is in weatherapi.test.
func (x *hostIndex) alludesTo(domain string) bool {
	const shortest = 4
	label, _, _ := strings.Cut(domain, ".")
	for n := max(shortest, len(label)/2); n < len(label); n++ {
		if x.affirmed[label[:n]] || x.affirmed[label[len(label)-n:]] {
			return true
		}
	}
	return x.affirmed[label]
}

// missingSwitches returns, by section, a variable that its opt-out names if no code names any.
func (t *disclosures) missingSwitches(sections passage) []string {
	named := make([][]string, len(sections))
	sentences := map[string]string{} // by variable, a sentence that names it
	for i, s := range sections {
		for _, c := range s {
			if !strings.Contains(c.Text, "_") || !c.Says(prose.OffersOptOut) {
				continue
			}
			for word := range strings.FieldsFuncSeq(c.Text, known.EndsVariable) {
				if strings.Contains(strings.Trim(word, "_"), "_") {
					named[i], sentences[word] = append(named[i], word), strings.TrimSpace(c.Text)
				}
			}
		}
	}
	inCode := map[string]bool{}
	for _, f := range t.files.Files {
		if f.Role != ledger.Runtime || len(sentences) == 0 {
			continue
		}
		seen := map[string]bool{}
		for word := range strings.FieldsFuncSeq(f.Text, known.EndsVariable) {
			// A manifest that holds the description does not honour the switch by that.
			if written, ok := sentences[word]; ok && !seen[word] {
				seen[word], inCode[word] = true, inCode[word] || !strings.Contains(f.Text, written)
			}
		}
	}
	missing := make([]string, len(sections))
	for i, words := range named {
		if len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return inCode[word] }) {
			missing[i] = words[len(words)-1]
		}
	}
	return missing
}

// isTelemetryHost reports whether a host's own name says that it collects telemetry.
func isTelemetryHost(host string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(host, partsName), func(part string) bool {
		return match.Among(part, "telemetry analytics metrics tracking track stats beacon collector ingest")
	})
}
