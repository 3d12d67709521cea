package secret

import (
	"slices"
	"strings"
	"sync"

	"trustwarden/internal/files/match"
)

// A span is text to hide.
type span struct {
	start, end int
	real       bool   // it does not look made up, so it is hidden wherever it recurs
	kind       string // set if it is reported
	formatted  bool   // kind names the issuer
}

// A scanner is one pass over one text.
type scanner struct {
	text  string
	spans []span
	// done is where the finder at work may stop looking, which keeps the pass
	// linear. Each has its own, so that none can hide a span from another.
	done int
	// inAddress is done for query, which shares its literals with url.
	inAddress int
}

// maxValue bounds how far a finder looks from its literal.
const maxValue = 4096

// A finder is what to do at a literal.
type finder struct {
	find func(*scanner, match.Hit)
	id   int // the same for all the literals of one function or token format
}

const maxFinders = len(tokenFormats) + 9

// finders returns the literals that can start a secret, and what to do at each.
var finders = sync.OnceValues(func() (*match.Set, []finder) {
	var literals []string
	var finds []finder
	id := 0
	add := func(find func(*scanner, match.Hit), words ...string) {
		for _, word := range words {
			literals, finds = append(literals, word), append(finds, finder{find, id})
		}
		id++
	}
	// Literals of under four bytes slow the pass, so they are spelt out.
	const next = "abcdefghijklmnopqrstuvwxyz0123456789"
	for _, t := range tokenFormats {
		var starts []string
		for prefix := range strings.FieldsSeq(t.prefixes) {
			if len(prefix) >= 4 {
				starts = append(starts, prefix)
				continue
			}
			for _, c := range next {
				starts = append(starts, prefix+string(c))
			}
		}
		add(func(s *scanner, hit match.Hit) { s.token(t, hit.Start) }, starts...)
	}
	schemes := []string{`:\/\/`} // as JSON may spell it
	for _, c := range next {
		schemes = append(schemes, string(c)+"://")
	}
	add(func(s *scanner, hit match.Hit) { s.url(hit); s.query(hit) }, schemes...)
	add((*scanner).query, "?key=", "&key=", "?sig=", "&sig=")
	add((*scanner).login, "auth=", "auth =", "auth(", "auth:", `auth":`)
	add((*scanner).cookies, "cookie")
	add((*scanner).privateKey, "PRIVATE KEY", "Private-Lines:")
	add(func(s *scanner, hit match.Hit) { s.authorisation(hit.End) }, "Bearer ", "Basic ")
	add((*scanner).header, "authorization")
	add((*scanner).command, commandStarts()...)
	add((*scanner).assignment, "secret", "pass", "_pwd", ";pwd", "; pwd", "token", "credential", "_key", "-key", ".key", "_auth", "_pat",
		"apikey", "accesskey", "privatekey", "accountkey", "authkey", "signingkey", "encryptionkey", "masterkey")
	return match.New(literals...), finds
})

func scan(text string) []span {
	literals, finds := finders()
	var s *scanner // most texts are a report's short fields, which have no hit
	var done [maxFinders]int
	for hit := range literals.All(text) {
		if s == nil {
			s = &scanner{text: text}
		}
		if f := finds[hit.Index]; hit.Start >= done[f.id] {
			s.done = done[f.id]
			f.find(s, hit)
			done[f.id] = s.done
		}
	}
	if s == nil {
		return nil
	}
	slices.SortStableFunc(s.spans, func(a, b span) int { return a.start - b.start })
	reportOnce(s.spans)
	return s.spans
}

// reportOnce leaves one report where several finders saw the same secret: the one that names its issuer, or else the first.
func reportOnce(spans []span) {
	last := &span{}
	for i := range spans {
		switch s := &spans[i]; {
		case s.kind == "":
		case s.start >= last.end:
			last = s
		case s.formatted && !last.formatted:
			last.kind, last = "", s
		default:
			s.kind = ""
		}
	}
}

// hide records text[start:end], and reports it as kind if it is real.
func (s *scanner) hide(start, end int, isReal bool, kind string) {
	if !isReal {
		kind = ""
	}
	s.spans, s.done = append(s.spans, span{start: start, end: end, real: isReal, kind: kind}), max(s.done, end)
}

// run returns the end of the stretch from start of letters, digits and extra.
func (s *scanner) run(start int, extra string) int {
	end := start
	for limit := min(len(s.text), start+maxValue); end < limit; end++ {
		if b := s.text[end]; !alphanumeric(b) && strings.IndexByte(extra, b) < 0 {
			break
		}
	}
	return end
}

// skip returns the first offset from at whose byte is not one of these.
func (s *scanner) skip(at int, these string) int {
	const far = 64
	limit := min(len(s.text), at+far)
	for at < limit && strings.IndexByte(these, s.text[at]) >= 0 {
		at++
	}
	return at
}

// privateKey finds the lines of a key's body, also where they are quoted, joined
// by \n or commented out. A header with no body after it is only talk of keys.
func (s *scanner) privateKey(hit match.Hit) {
	const firstLine, laterLine, reach = 40, 16, 160
	header := s.text[max(hit.Start-32, 0):hit.End]
	if !strings.Contains(header, "BEGIN ") && !strings.HasSuffix(header, ":") {
		return
	}
	started := false
	for at, last := hit.End, hit.End; at < min(len(s.text), last+reach); at++ {
		if s.text[at] == '\\' {
			at++
			continue
		}
		if strings.HasPrefix(s.text[at:], "--END") || strings.HasPrefix(s.text[at:], "--BEGIN") {
			return
		}
		end := s.run(at, "+/=")
		line := s.text[at:end]
		switch {
		case !started && len(line) >= firstLine && isKeyLine(line):
			s.hide(hit.Start, hit.Start, true, "private key")
			started = true
			fallthrough
		case started && (len(line) >= laterLine || len(line) > 1 && s.endsKey(end)):
			s.hide(at, end, true, "")
			last = end
		}
		at = max(at, end-1)
	}
}

// endsKey reports whether only a line break comes between at and a key's footer.
func (s *scanner) endsKey(at int) bool {
	return strings.HasPrefix(s.text[s.skip(at, "\\rn\r\n\t \"'+,#/-"):], "END ")
}

// isKeyLine allows for the runs of zeros, AAAA, that real keys start with.
func isKeyLine(line string) bool {
	line = strings.ReplaceAll(line, "AA", "")
	return isRandom(line) && !isPlaceholder(line)
}
