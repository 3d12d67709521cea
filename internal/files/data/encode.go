package data

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"github.com/BurntSushi/toml"
)

// WriteTOML encodes a value of ours so that every character can be seen. People
// review these files as diffs, and the library leaves bidi and invisible ones raw.
func WriteTOML(v any) string {
	var raw, seen strings.Builder
	encoder := toml.NewEncoder(&raw)
	encoder.Indent = ""
	if err := encoder.Encode(v); err != nil {
		panic(err) // only a type that TOML cannot hold, which no input chooses
	}
	for _, r := range raw.String() {
		switch {
		case r == '\n' || unicode.IsPrint(r):
			seen.WriteRune(r)
		case r <= 0xffff:
			fmt.Fprintf(&seen, `\u%04x`, r)
		default:
			fmt.Fprintf(&seen, `\U%08x`, r)
		}
	}
	return seen.String()
}

// WriteJSON encodes maps, lists and scalars on one line, with the keys sorted and <, > and & as they are.
func WriteJSON(v any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v) // those cannot fail
	return strings.TrimSuffix(text.String(), "\n")
}
