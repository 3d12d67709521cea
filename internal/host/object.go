package host

import (
	"strings"

	"trustwarden/internal/files/data"
)

// An object is a JSON object that keeps its order.
type object []member

type member struct {
	key   string
	value any
}

func (o object) with(key string, pairs map[string]string) object {
	if len(pairs) == 0 {
		return o
	}
	return append(o, member{key, pairs})
}

// MarshalJSON keeps the members in their order.
func (o object) MarshalJSON() ([]byte, error) {
	parts := make([]string, len(o))
	for i, m := range o {
		parts[i] = data.WriteJSON(m.key) + ":" + data.WriteJSON(m.value)
	}
	return []byte("{" + strings.Join(parts, ",") + "}"), nil
}

// block gives each member of an object its own line, so that a finding's line shows one key.
func block(o object) string {
	lines := make([]string, len(o))
	for i, m := range o {
		value, nested := m.value.(object)
		if lines[i] = "  " + data.WriteJSON(m.key) + ": "; nested {
			lines[i] += strings.ReplaceAll(block(value), "\n", "\n  ")
		} else {
			lines[i] += data.WriteJSON(m.value)
		}
	}
	return "{\n" + strings.Join(lines, ",\n") + "\n}"
}
