package data

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/BurntSushi/toml"
)

// The library copies a key's whole path for each of its parts and for each key
// below it, so both the parts and the bytes of all paths are bounded.
const (
	maxKeyParts = 64
	maxKeyCost  = 64 << 20
)

// parseTOML takes values from the library, and lines, which it does not give,
// from an outline that is made first and also enforces the limits.
func parseTOML(text string) (Document, error) {
	o := outliner{text: text, lines: lineCounter{text: text}}
	outline := o.document()
	if o.err != nil {
		return Document{}, o.err
	}
	var values map[string]any
	if _, err := toml.Decode(text, &values); err != nil {
		var at toml.ParseError
		errors.As(err, &at)
		return Document{}, invalid(TOML, at.Position.Line)
	}
	return Document{Root: fromTOML(values, outline, 1)}, nil
}

func fromTOML(value any, outline *Node, line int) *Node {
	n := &Node{line: cmp.Or(outline.Line(), line)}
	switch value := value.(type) {
	case map[string]any:
		n.kind = Map
		keys := slices.Sorted(maps.Keys(value))
		slices.SortStableFunc(keys, func(a, b string) int { return outline.find(a) - outline.find(b) })
		for _, key := range keys {
			at := outline.Field(key)
			n.set(Field{Key: key, Line: cmp.Or(at.Line, n.line), Value: fromTOML(value[key], at.Value, n.line)})
		}
	case []map[string]any:
		n.kind, n.items = List, fromTOMLList(value, outline.Items(), n.line)
	case []any:
		n.kind, n.items = List, fromTOMLList(value, outline.Items(), n.line)
	case string:
		n.kind, n.text = String, value
	case time.Time:
		n.kind, n.text = String, value.Format(time.RFC3339)
	case bool:
		n.kind, n.text = Bool, strconv.FormatBool(value)
	default:
		n.kind, n.text = Number, fmt.Sprint(value)
	}
	return n
}

func fromTOMLList[T any](values []T, outlines []*Node, line int) []*Node {
	items := make([]*Node, len(values))
	for i, value := range values {
		var outline *Node
		if i < len(outlines) {
			outline = outlines[i]
		}
		items[i] = fromTOML(value, outline, line)
	}
	return items
}
