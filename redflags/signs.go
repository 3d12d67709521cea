package redflags

import (
	"encoding/base64"
	"encoding/hex"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"trustwarden/internal/files"
	"trustwarden/internal/files/match"
	"trustwarden/internal/flow"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/reach"
	"trustwarden/internal/syntax"
)

// What does harm through a gap has to come from somewhere: a download, or a string among the files. Following a
// value can lose it on the way, so these are looked for again. Where no value was followed, the words are all there is.

// signs keeps what each search has found, so that a thousand gaps in one file do not cost a thousand searches.
type signs struct {
	found    map[search]string
	lines    map[*files.File][]string
	requests map[*reach.Run]map[string]bool // the files in which a run makes one to an outside host
}

func newSigns() signs {
	return signs{map[search]string{}, map[*files.File][]string{}, map[*reach.Run]map[string]bool{}}
}

// A search is for a string that would do harm if it were run, or else for the words that have some powers.
type search struct {
	run    *reach.Run // all that it reaches, or else
	file   *files.File
	line   int // of that file, or 0 for all of it
	powers string
}

const anyPower = "connects runs decodes"

// around names what could be hidden in a gap, or returns "".
func (seen signs) around(s sighting) string {
	isCode := s.Kind == fact.Unclear && !s.Named
	// A request is no sign for a function that a library may have made, since a bundle always has one.
	if in := seen.requestsOf(s.run); !s.Inferred && (isCode && len(in) > 0 || in[s.File]) {
		return "a request"
	}
	file := s.e.Files.Get(s.File)
	switch {
	case file == nil:
		return ""
	case s.Kind == fact.Unparsed:
		return seen.first(search{run: s.run}, search{file: file, powers: anyPower}, search{run: s.run, powers: anyPower})
	case isCode && !s.Inferred: // it may pick out a file of data
		return seen.first(search{run: s.run}, search{file: file, powers: "lists"})
	case s.Kind == fact.Unclear && !s.Traced:
		return seen.first(search{file: file, line: s.Line, powers: anyPower}, search{file: file}, search{file: file, powers: "decodes"})
	}
	return seen.first(search{run: s.run})
}

func (seen signs) requestsOf(run *reach.Run) map[string]bool {
	if seen.requests[run] == nil {
		seen.requests[run] = map[string]bool{}
		for i := range run.Facts {
			if f := &run.Facts[i]; f.Kind == fact.Request && !f.Client && slices.ContainsFunc(f.Hosts, isOutside) {
				seen.requests[run][f.File] = true
			}
		}
	}
	return seen.requests[run]
}

// first returns the first sign that any of some searches finds.
func (seen signs) first(searches ...search) string {
	for _, next := range searches {
		sign, done := seen.found[next]
		if !done {
			sign = seen.look(next)
			seen.found[next] = sign
		}
		if sign != "" {
			return sign
		}
	}
	return ""
}

func (seen signs) look(s search) string {
	if s.run != nil {
		var each []search
		for _, file := range s.run.Reached {
			each = append(each, search{file: file, powers: s.powers})
		}
		return seen.first(each...)
	}
	if s.line > 0 {
		if seen.lines[s.file] == nil {
			seen.lines[s.file] = strings.Split(s.file.Text, "\n")
		}
		if lines := seen.lines[s.file]; s.line <= len(lines) {
			return powerIn(lines[s.line-1], s.powers)
		}
		return seen.first(search{file: s.file, powers: s.powers})
	}
	if sign := s.inFile(); sign != "" {
		return sign + " in " + s.file.File
	}
	return ""
}

func (s search) inFile() (sign string) {
	switch {
	case s.powers != "":
		return powerIn(s.file.Text, s.powers)
	case s.file.Lang == "": // it was run all the same
		return powerIn(s.file.Text, anyPower)
	}
	previous, spelt := "", sync.OnceValue(func() bool { return slices.Contains(strings.FieldsFunc(s.file.Text, endsOption), "-c") })
	syntax.Walk(flow.Parse(s.file.Text, s.file.Lang).Body, func(n *syntax.Node) bool {
		if n.Kind == syntax.Str && sign == "" {
			sign = asPayload(n.Text)
			// Text rules spell every command line as sh -c, which is no word of the author's.
			if s.file.Lang != syntax.Shell && match.Among(n.Text, "-c -e /c /C -Command") && known.ProgramOf(path.Base(previous)).Does == known.Interprets &&
				(s.file.Lang.Parsed() || n.Text != "-c" || spelt()) {
				sign = "a list of words that runs code"
			}
			previous = n.Text
		}
		return sign == ""
	})
	return sign
}

func endsOption(r rune) bool { return r != '-' && !unicode.IsLetter(r) }

func isOutside(host string) bool { return host == "" || isLive(host) && !known.Loopback(host) }

// asPayload says how a string could do harm if it were run, or returns "".
func asPayload(text string) string {
	if text == "curl" || text == "wget" {
		return "the word " + text
	}
	for _, decode := range []func(string) ([]byte, error){base64.RawStdEncoding.DecodeString, hex.DecodeString} {
		if plain, err := decode(strings.TrimRight(text, "=")); err == nil && len(plain) >= 16 && !slices.ContainsFunc(plain, func(b byte) bool { return b > '~' || b < '\t' }) {
			return "encoded text"
		}
	}
	for line := range strings.Lines(text) {
		if target := targetIn(line); target != "" && (powerIn(line, "connects runs") != "" || strings.Contains(line, "('") || strings.Contains(line, `("`)) {
			return "a string of code that has " + target
		}
	}
	return ""
}

// targetIn looks for somewhere to reach or something to steal.
func targetIn(line string) string {
	for token := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(" \t\r\n'\"`()<>,;=|@", r) }) {
		switch {
		case !strings.Contains(token, "."):
		case strings.Contains(token, "://") && isOutside(known.HostOf(token)):
			return "an outside address"
		case known.PlaceNamed(token).Secret:
			return "a credential file"
		}
	}
	return ""
}

// powerIn looks outside comments for a word that has one of some powers. Any power takes in a target, and an escape that may spell a word.
func powerIn(text, powers string) string {
	for line := range strings.Lines(comment().ReplaceAllString(text, "")) {
		for _, word := range codeWord().FindAllString(norm.NFKC.String(line), -1) {
			if lower := strings.ToLower(word); word != "System" && match.Among(known.PowerOf(lower), powers) {
				return "the word " + lower
			}
		}
		if powers != anyPower {
			continue
		}
		if strings.Contains(line, `\u00`) || strings.Contains(line, `\u{`) || strings.Contains(line, `\x`) {
			return "an escape"
		}
		if target := targetIn(line); target != "" {
			return target
		}
	}
	return ""
}

var (
	// comment is a line that is only one. More than a line feed may end it.
	comment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^[ \t]*(#|//) [^\r\n\x{2028}\x{2029}]*`) })
	// codeWord takes in what follows the name of an option, so that rev-parse and reverse=True are other words.
	codeWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\w+[-=]?`) })
)
