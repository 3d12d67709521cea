package detect

import (
	"encoding/json"
	"strconv"
	"strings"

	"trustwarden/internal/files/match"
)

// A String is a key or a string value of a JSON text.
type String struct {
	Text string
	Line int
	path []step
}

type step struct {
	key   string
	index int // -1 in an object
}

// Path says where the string is, as in $.content[0].text. A key is a stranger's
// text, so only one that looks like a name is shown. It must be called during the visit.
func (s String) Path() string {
	const deepest, longest = 12, 32
	var path strings.Builder
	for _, step := range s.path[:min(len(s.path), deepest)] {
		switch {
		case step.index >= 0:
			path.WriteString("[" + strconv.Itoa(step.index) + "]")
		case step.key == "" || len(step.key) > longest || wordEnd(step.key, 0) < len(step.key):
			path.WriteString(".*")
		default:
			path.WriteString("." + step.key)
		}
	}
	return path.String()
}

// IsJSON reports whether text is made of JSON's tokens alone. That takes in JSON
// Lines and a document that is cut off, and leaves out whatever has room for code between its strings.
func IsJSON(text string) bool {
	if text = strings.TrimLeft(text, " \t\r\n\ufeff"); !hasAnyPrefix(text, "{", "[", `"`) {
		return false
	}
	for at := 0; at < len(text); at++ {
		switch c := text[at]; {
		case c == '"':
			if at = stringEnd(text, at); at < len(text) && text[at] == '\n' {
				return false
			}
		case isLetter(c):
			end := wordEnd(text, at)
			exponent := c|0x20 == 'e' && text[at-1]-'0' < 10
			if !exponent && end < len(text) && !match.Among(text[at:end], "true false null NaN Infinity") {
				return false
			}
			at = end - 1
		case strings.IndexByte("{}[],:+-.0123456789 \t\r\n", c) < 0:
			return false
		}
	}
	return true
}

// stringEnd returns the offset of what ends the string that opens at an offset: a quote, a line end, or nothing.
func stringEnd(text string, at int) int {
	for at++; at < len(text) && text[at] != '"' && text[at] != '\n'; at++ {
		if text[at] == '\\' {
			at++
		}
	}
	return min(at, len(text))
}

// Strings visits every key and string of a text for which IsJSON holds. Unlike a
// decoder it has no limit of depth, and keeps both values of a repeated key.
func Strings(text string, visit func(String)) {
	var path []step
	line, inValue := 1, false
	for at := 0; at < len(text); at++ {
		top := len(path) - 1
		switch c := text[at]; {
		case c == '\n':
			line++
		case c == '{':
			path, inValue = append(path, step{index: -1}), false
		case c == '[':
			path = append(path, step{})
		case c == '"':
			end := stringEnd(text, at)
			str := unquote(text[at+1 : end])
			if top >= 0 && path[top].index < 0 && !inValue {
				path[top].key = str
			}
			visit(String{Text: str, Line: line, path: path})
			at = end
		case top < 0:
		case c == '}' || c == ']':
			path = path[:top]
		case c == ',' && path[top].index >= 0:
			path[top].index++
		case c == ',' || c == ':':
			inValue = c == ':'
		}
	}
}

// unquote decodes the inside of a string, and keeps an escape that is cut off or unknown as it stands.
func unquote(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var whole string
	if json.Unmarshal([]byte(`"`+text+`"`), &whole) == nil {
		return whole
	}
	var decoded strings.Builder
	for text != "" {
		r, _, rest, err := strconv.UnquoteChar(text, '"')
		if strings.HasPrefix(text, `\/`) {
			r, rest = '/', text[2:]
		} else if err != nil {
			r, rest = rune(text[0]), text[1:]
		}
		decoded.WriteRune(r)
		text = rest
	}
	return decoded.String()
}
