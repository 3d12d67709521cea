package data

import (
	"strings"

	"github.com/tailscale/hujson"

	"trustwarden/internal/source/tree"
)

func parseJSON(text string) (Document, error) {
	if strings.TrimSpace(text) == "" {
		return Document{}, nil
	}
	if err := measureJSON(text); err != nil {
		return Document{}, err
	}
	// The library wants a line break after a closing comment.
	value, err := hujson.Parse(append(append(make([]byte, 0, len(text)+1), text...), '\n'))
	if err != nil {
		return Document{}, invalid(JSON, min(lineIn(err), strings.Count(strings.TrimSpace(text), "\n")+1))
	}
	r := jsonReader{lines: lineCounter{text: text}}
	root := r.node(&value)
	return Document{Root: root, Duplicates: r.duplicates}, nil
}

// measureJSON refuses what would overflow the library's stack or fill memory.
func measureJSON(text string) error {
	depth, values := 0, 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '/':
			i += commentLength(text[i:]) - 1
		case '[', '{':
			values++
			if depth++; depth > tree.MaxNesting {
				return tooDeep(strings.Count(text[:i], "\n") + 1)
			}
		case ']', '}':
			depth--
		case ',':
			values++
		}
	}
	if values > maxValues {
		return tooMany()
	}
	return nil
}

func commentLength(text string) int {
	var end string
	switch {
	case strings.HasPrefix(text, "//"):
		end = "\n"
	case strings.HasPrefix(text, "/*"):
		end = "*/"
	default:
		return 1
	}
	if i := strings.Index(text[2:], end); i >= 0 {
		return 2 + i + len(end)
	}
	return len(text)
}

type jsonReader struct {
	lines      lineCounter
	duplicates []Field
}

func (r *jsonReader) node(v *hujson.Value) *Node {
	n := &Node{line: r.lines.at(v.StartOffset)}
	switch value := v.Value.(type) {
	case *hujson.Object:
		n.kind, n.fields = Map, make([]Field, 0, len(value.Members))
		for i := range value.Members {
			member := &value.Members[i]
			f := Field{Key: r.unquote(&member.Name), Line: r.lines.at(member.Name.StartOffset)}
			f.Value = r.node(&member.Value)
			if n.set(f) {
				r.duplicates = append(r.duplicates, f)
			}
		}
	case *hujson.Array:
		n.kind, n.items = List, make([]*Node, len(value.Elements))
		for i := range value.Elements {
			n.items[i] = r.node(&value.Elements[i])
		}
	case hujson.Literal:
		switch value.Kind() {
		case '"':
			n.kind, n.text = String, r.unquote(v)
		case 'n':
			n.kind = Null
		case 't', 'f':
			n.kind, n.text = Bool, r.lines.text[v.StartOffset:v.EndOffset]
		default:
			n.kind, n.text = Number, r.lines.text[v.StartOffset:v.EndOffset]
		}
	}
	return n
}

// unquote shares the file's memory unless the string has an escape.
func (r *jsonReader) unquote(v *hujson.Value) string {
	text := r.lines.text[v.StartOffset+1 : v.EndOffset-1]
	if literal, ok := v.Value.(hujson.Literal); ok && strings.Contains(text, `\`) {
		return literal.String()
	}
	return text
}
