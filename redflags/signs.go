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
	"trustwarden/internal/syntax"
)

// What does harm through a gap has to come from somewhere: a download, or a string among the files. Following a
// value can lose it on the way, so these are looked for again. Where no value was followed, the words are all there is.

// signs keeps what each search has found, so that no file is searched twice.
type signs map[search]string

// A search is for a string that would do harm if it were run, or else for the words that have some powers.
type search struct {
	file   *files.File
	powers string
}

const anyPower = "connects runs decodes"

// around names what could be hidden in a gap, or returns "".
func (seen signs) around(s sighting) string {
	isCode := s.Kind == fact.Unclear && !s.Named
	// A request is no sign for a function that a library may have made, since a bundle always has one.
	if !s.Inferred && slices.ContainsFunc(s.run.Facts, func(f fact.Fact) bool {
		return f.Kind == fact.Request && (isCode || f.File == s.File) && !f.Client && slices.ContainsFunc(f.Hosts, isOutside)
	}) {
		return "a request"
	}
	file := s.e.Files.Get(s.File)
	if file == nil {
		return ""
	}
	var searches []search
	for _, reached := range s.run.Reached {
		searches = append(searches, search{file: reached})
	}
	switch {
	case s.Kind == fact.Unparsed:
		for _, reached := range append([]*files.File{file}, s.run.Reached...) {
			searches = append(searches, search{reached, anyPower})
		}
	case isCode && !s.Inferred: // it may pick out a file of data
		searches = append(searches, search{file, "lists"})
	case s.Kind == fact.Unclear && !s.Traced:
		if sign := powerIn(lineOf(file, s.Line), anyPower); sign != "" {
			return sign
		}
		searches = []search{{file: file}, {file, "decodes"}}
	}
	for _, next := range searches {
		sign, done := seen[next]
		if !done {
			sign = next.run()
			seen[next] = sign
		}
		if sign != "" {
			return sign + " in " + next.file.File
		}
	}
	return ""
}

func (s search) run() (sign string) {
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

func lineOf(file *files.File, number int) string {
	for line := range strings.Lines(file.Text) {
		if number--; number == 0 {
			return line
		}
	}
	return file.Text
}
