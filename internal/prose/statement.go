package prose

import (
	"slices"
	"strings"

	"trustwarden/internal/files/markdown"
)

// What a description or a README can say of an extension.
const (
	AdmitsHooks       Kind = "admits hooks"
	AdmitsTelemetry   Kind = "admits telemetry"
	AdmitsSending     Kind = "admits sending"
	AdmitsCredentials Kind = "admits credentials"
	DeniesHooks       Kind = "denies hooks"
	DeniesTelemetry   Kind = "denies telemetry"
	DeniesTraffic     Kind = "denies traffic"
	DeniesCredentials Kind = "denies credentials"
	MakesException    Kind = "exception"
	OffersOptOut      Kind = "opt-out"
)

// A Statement is a sentence in which an extension tells its user about itself.
type Statement struct {
	Text     string
	Affirmed string // Text, with blanks for the words that a "no" reaches
	Kinds    []Kind
}

// Says reports whether the statement is of a kind.
func (s Statement) Says(kind Kind) bool { return slices.Contains(s.Kinds, kind) }

// Statements returns the sentences that a rendered text shows, by its main sections.
func Statements(text string) [][]Statement {
	text = withPlainSpace(withoutComments(text))
	// Switches and compounds are read by their parts: NO_TELEMETRY, opt-out.
	parted := []byte(text)
	for i := 1; i < len(text)-1; i++ {
		if (text[i] == '_' || text[i] == '-' || text[i] == '/') && isAlnum(text[i-1]) && isAlnum(text[i+1]) {
			parted[i] = ' '
		}
	}
	spare := spareBuffers.Get().(*buffers)
	defer spareBuffers.Put(spare)
	s := scanner{text: text, plain: string(parted), now: &spare.sentences[0], before: &spare.sentences[1]}
	sections := [][]Statement{nil}
	for _, b := range markdown.Blocks(text) {
		if b.Kind == markdown.Heading && b.Level <= 2 {
			sections = append(sections, nil)
		}
		last := &sections[len(sections)-1]
		for at, end := b.Start, b.Start+len(b.Text); at < end && !strings.HasPrefix(b.Text, "[//]:"); {
			to := end
			if b.IsCode() {
				line, _, _ := strings.Cut(text[at:end], "\n")
				to = min(at+len(line)+1, end)
			}
			one := s.statement(at, to)
			*last, at = append(*last, one), at+len(one.Text)
		}
	}
	return sections
}

// statement reads the sentence that starts at an offset.
func (s *scanner) statement(from, to int) Statement {
	// An order's "never" covers its clause. A maker's is narrower: "No account is needed to ask our server".
	const reach = 4 // words
	end := s.now.read(s.plain[:to], from, nil)
	s.now.underDenial = false
	s.now.findPhrases()
	s.now.readMoods()
	affirmed, left := []byte(s.text[from:end]), 0
	for i := range s.now.tokens {
		t := &s.now.tokens[i]
		if t.denied = t.denied && left > 0; t.denied {
			// The whole of the word as it is written, with all its parts.
			for at := t.at; at < end && !isSpace(s.text[at]); at++ {
				affirmed[at-from] = ' '
			}
		}
		if left--; t.role&denies != 0 {
			left = reach
		}
	}
	s.section = section{sightings: s.sightings[:0], counted: 1}
	s.noteSignals(disclosure, nil)
	one := Statement{Text: s.text[from:end], Affirmed: string(affirmed)}
	has := func(one signal) bool { return s.has[one] }
	for i := 0; i < len(compiled.rules) && len(s.sightings) > 0; i++ {
		if r := &compiled.rules[i]; r.uses == disclosure && s.hasAll(r) && !slices.ContainsFunc(r.none, has) {
			one.Kinds = append(one.Kinds, r.kind)
		}
	}
	return one
}

// withoutComments drops what a rendered page does not show, and so does not disclose.
func withoutComments(text string) string {
	var shown strings.Builder
	for text != "" {
		before, rest, _ := strings.Cut(text, "<!--")
		shown.WriteString(before)
		_, text, _ = strings.Cut(rest, "-->")
	}
	return shown.String()
}
