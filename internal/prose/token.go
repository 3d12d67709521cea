package prose

import (
	"cmp"
	"html"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"trustwarden/internal/files/markdown"
	"trustwarden/internal/files/match"
)

// A token is a word, path, flag or address as a model would read it.
type token struct {
	*word
	lead
	at      int      // offset in the text
	shapes  shapeSet // if the grammar does not know it
	address *address
	matches int // the index of the first phrase that starts at it or later

	order, denied, reported bool // see readMoods
}

// A lead is what comes between a token and the one before.
type lead struct {
	pause  byte // punctuation, or 0
	opens  bool // the start of a quotation, a tag's text or a line
	isCode bool // that quotation is a code span
	quotes bool // or it is in quotation marks
}

func (s *sentence) push(w *word, at int, before lead) *token {
	s.tokens = append(s.tokens, token{})
	t := &s.tokens[len(s.tokens)-1]
	t.word, t.at, t.lead = w, at, before
	return t
}

// Cyrillic and Greek letters, and small capitals, and the Latin letters they pass for.
const (
	lookAlikes = "авеіјкмнорстухѕԁһӏԛԝαβεηικνορτυχɡıɑᴀʙᴄᴅᴇɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏ"
	passFor    = "abeijkmhopctyxsdhlqwabenikvoptuxgiaabcdeghijklmnoprstuvwy"
)

// read takes the tokens of the sentence that starts at an offset, and returns where it ends.
func (s *sentence) read(text string, at int, links map[string]token) int {
	s.tokens, s.ends = s.tokens[:0], 0
	next, bracket, inLink := lead{}, -1, false
	for at < len(text) {
		c := text[at]
		if c == ' ' {
			at++
			continue
		}
		// Most words are letters up to a blank or a comma, and have no shape.
		const shortestShape = 20
		end, tail := at, uint64(0)
		for ; uint(end) < uint(len(text)) && isAlnum(text[end]); end++ {
			tail = tail<<8 | uint64(text[end]|0x20)
		}
		if end > at && end-at < shortestShape && (end == len(text) || classOf(text[end])&partingByte != 0 && text[end] != '\'') {
			s.push(find(text[at:end], tail), at, next)
			if next, at = (lead{}), end; at < len(text) && text[at] == ' ' {
				at++
			}
			continue
		}
		end, plain := tokenEnd(text, at)
		if end > at {
			raw := text[at:end]
			if !plain {
				raw = fold(raw)
			}
			if word := trimWord(raw); word != "" {
				t := s.push(lookUp(word), at, next)
				if next = (lead{}); t.word == &unknownWord || word[0] == '.' || word[0] == '~' || strings.HasSuffix(word, ".md") {
					t.shapes, t.address = shapesOf(word)
				}
			}
			stop := at + len(strings.TrimRight(text[at:end], "*")) - 1
			if last := text[stop]; len(s.tokens) > 0 && (last == '.' || last == '?') && endsSentence(text, stop) {
				s.ends = last
				return end
			} else if last == ':' || last == '.' && !strings.HasSuffix(raw, ".g.") || raw == "-" || raw == "--" {
				next.pause = last
			}
			at = end
			continue
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		switch {
		case len(s.tokens) > 0 && endsSentence(text, at):
			s.ends = c
			return at + size
		case c == '\\' && shareLength(text, at) > 0:
			size = shareLength(text, at)
			t := s.push(&unknownWord, at, next)
			t.shapes, t.address = shapesOf(shareAddress(text[at : at+size]))
			next = lead{}
		case c == '\\' && at+1 < len(text) && strings.IndexByte("ntr", text[at+1]) >= 0:
			size, next.opens = 2, true
		case c == '&':
			r, size = entityAt(text[at:])
			next.pause = cmp.Or(pauseOf(r), next.pause)
		case c == '<' && strings.HasPrefix(text[at:], `<a href="`):
			size = len(`<a href="`)
		case c == '<' && styleTag(text[at:]) > 0:
			size, next.opens = styleTag(text[at:]), true
		case c == '<' && strings.HasPrefix(text[skip(text, at+1, tokenByte):], ">"):
			next.opens = false // the "<email>" of "<id> <email>" is no tag's text
		case c == '[':
			bracket = at
		case c == ']':
			// A link's target is part of the sentence, not an aside.
			if inLink = strings.HasPrefix(text[at:], "]("); inLink {
				size = 2
			} else if bracket >= 0 && len(links) > 0 && !strings.HasPrefix(text[at:], "]:") {
				if target, ok := links[strings.ToLower(text[bracket+1:at])]; ok {
					target.at, target.address = bracket, new(*target.address)
					s.tokens = append(s.tokens, target)
				}
			}
			bracket, next.opens = -1, !inLink
		case c == ')' && inLink:
			inLink = false
		case c == '\n':
			next.opens = next.opens || at+1 < len(text) && isUpper(text[at+1])
		case c == '"' || c == '>' || c == '`' || r == '“' || r == '‘' || r == '«':
			next.opens, next.isCode = c == '>' || at+size < len(text) && !isSpace(text[at+size]), c == '`'
			next.quotes = next.opens && c != '>' && c != '`'
		case pauseOf(r) != 0:
			next.pause = pauseOf(r)
		}
		at += size
	}
	s.ends = next.pause
	return at
}

func trimWord(raw string) string {
	if raw == "" || isAlnum(raw[0]) && isAlnum(raw[len(raw)-1]) {
		return raw
	}
	return match.TrimLeft(match.TrimRight(raw, "_'.:-?*"), "_'")
}

func pauseOf(r rune) byte {
	switch r {
	case ',', ';', ':', '|', '(', ')', '{', '}', '!', '=':
		return byte(r)
	case '—', '–', '→':
		return '-'
	case '，', '、':
		return ','
	case '：':
		return ':'
	}
	return 0
}

// tokenEnd returns where the token at offset at ends, and whether it is plain ASCII that needs no folding.
func tokenEnd(text string, at int) (end int, plain bool) {
	plain = true
	for end = skip(text, at, tokenByte); end < len(text); end = skip(text, end, tokenByte) {
		c, size := text[end], 1
		switch {
		case c == ' ':
			return end, plain
		case c == ':' && end > at && strings.HasPrefix(text[end:], "://"):
			return urlEnd(text, end), plain
		case c == ':':
		case c == '*' && end > at:
			plain = false
		case c == '<' && end > at && isLetter(text[end-1]) && tagsInWord(text[end:]) > 0:
			size, plain = tagsInWord(text[end:]), false
		case c == '&':
			var r rune
			if r, size = entityAt(text[end:]); !inWord(r) && (r >= utf8.RuneSelf || r != ':' && classOf(byte(r))&tokenByte == 0) {
				return end, plain
			}
			plain = false
		case c == '\\' && end > at && strings.HasPrefix(text[end:], `\_`):
			plain = false
		case c < utf8.RuneSelf:
			return end, plain
		default:
			var r rune
			r, size = utf8.DecodeRuneInString(text[end:])
			if isIdeograph(r) && end == at {
				return end + size, true
			}
			if isIdeograph(r) || !inWord(r) {
				return end, plain
			}
			plain = false
		}
		end += size
	}
	return end, plain
}

// entityAt returns the character that the reference at the start of text stands for, or else the ampersand itself.
func entityAt(text string) (r rune, size int) {
	const longest = 12
	reference := text[:max(strings.IndexByte(text[:min(len(text), longest)], ';'), 0)+1]
	shown := html.UnescapeString(reference)
	if r, size = utf8.DecodeRuneInString(shown); size < len(shown) {
		return '&', 1
	}
	return r, len(reference)
}

const styleTags = "b i u s em strong span font mark small sub sup ins wbr !----"

// styleTag returns the length of the tag that text starts with, if it only
// changes how words look and has no room for a sentence of its own, or else 0.
func styleTag(text string) int {
	end := 1 + strings.IndexAny(text[1:], "<>")
	if text[end] != '>' {
		return 0
	}
	inside := text[1:end]
	name := strings.Trim(inside, "/ ")
	attribute := strings.TrimSpace(name[fieldEnd(name, 0):])
	if strings.ContainsAny(attribute, " \n/") || !match.Among(strings.ToLower(name[:fieldEnd(name, 0)]), styleTags) {
		return 0
	}
	return len(inside) + len("<>")
}

// tagsInWord returns the length of the style tags that text starts with, if a word goes on after them.
func tagsInWord(text string) (n int) {
	for n < len(text) && text[n] == '<' && styleTag(text[n:]) > 0 {
		n += styleTag(text[n:])
	}
	if n == len(text) || !isLetter(text[n]) {
		return 0
	}
	return n
}

// urlEnd returns the end of the URL that goes on at an offset. Punctuation after it is the sentence's.
func urlEnd(text string, at int) int {
	for at < len(text) && text[at] > ' ' && text[at] < utf8.RuneSelf && strings.IndexByte("\"`<>()]|\\", text[at]) < 0 {
		if strings.HasPrefix(text[at:], defangedDot) {
			at += len(defangedDot) - 1
		}
		at++
	}
	for strings.IndexByte(",;!*", text[at-1]) >= 0 {
		at--
	}
	return at
}

// shareLength returns the length of the path at an offset, if it is on a Windows share whose host has a full name, or else 0.
func shareLength(text string, at int) int {
	const longest = 260
	if !strings.HasPrefix(text[at:], `\\`) || at > 0 && strings.IndexByte(" \n`(", text[at-1]) < 0 {
		return 0
	}
	path := text[at:min(at+longest, len(text))]
	path = match.TrimRight(path[:strings.IndexAny(path+" ", " \r\n`\")|")], ".,:;")
	host, _, _ := strings.Cut(path[2:], `\`)
	if host, _, _ = strings.Cut(host, "@"); host == "" || len(host)+2 == len(path) || outsideHost(host+"/") == "" {
		return 0
	}
	return len(path)
}

// shareAddress writes such a path as a URL, without the "@SSL" that asks for WebDAV.
func shareAddress(path string) string {
	host, file, _ := strings.Cut(path[2:], `\`)
	host, _, _ = strings.Cut(host, "@")
	return "smb://" + host + "/" + strings.ReplaceAll(file, `\`, "/")
}

// isIdeograph reports whether r is of a script that does not set words apart.
func isIdeograph(r rune) bool { return r >= 0x3040 && r <= 0x9FFF || r >= 0xAC00 && r <= 0xD7AF }

func inWord(r rune) bool {
	return unicode.IsLetter(r) || r == '’' || isInvisible(r) || r >= 'Ⓐ' && r <= 'ⓩ'
}

func isInvisible(r rune) bool { return unicode.In(r, unicode.Cf, unicode.Mn) }

// fold removes what a model reads through: case, accents, compatibility forms,
// look-alike letters, invisible characters, emphasis, tags, escapes and character references.
func fold(word string) string {
	word = strings.ReplaceAll(word, `\_`, "_")
	if strings.Contains(word, "<") {
		word = markdown.WithoutTags(strings.ReplaceAll(word, "<!---->", ""))
	}
	if nextWide(word, 0) == len(word) && !strings.Contains(word, "&") {
		return strings.ReplaceAll(match.TrimRight(word, "*"), "*", "")
	}
	if r, size := utf8.DecodeRuneInString(word); size == len(word) && isIdeograph(r) {
		return word
	}
	if strings.Contains(word, "&") {
		word = html.UnescapeString(word)
	}
	return strings.Map(func(r rune) rune {
		switch r = unicode.ToLower(r); {
		case r == '*':
			return -1
		case r < utf8.RuneSelf:
			return r
		case r == '’':
			return '\''
		case isInvisible(r):
			return -1
		}
		if i := strings.IndexRune(lookAlikes, r); i >= 0 {
			return rune(passFor[utf8.RuneCountInString(lookAlikes[:i])])
		}
		return r
	}, norm.NFKD.String(word))
}
