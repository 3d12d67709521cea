package flow

import (
	"slices"
	"strings"

	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// A command is a program and its arguments.
type command struct {
	at    *syntax.Node
	name  string // without folder, version or .exe
	args  []*value.Value
	words []string // the first text of each argument
}

// after returns the command that is made of c's arguments from a position on.
func (c *command) after(i int) []*value.Value { return c.args[min(i, len(c.args)):] }

func (c *command) word(i int) string {
	if i < 0 || i >= len(c.words) {
		return ""
	}
	return c.words[i]
}

func (c *command) has(flags ...string) bool {
	return slices.ContainsFunc(c.words, func(w string) bool { return slices.Contains(flags, w) })
}

// hasLetter reports whether a cluster of short options, such as -rf, holds any of letters.
func (c *command) hasLetter(letters string) bool {
	return slices.ContainsFunc(c.words, func(w string) bool {
		return len(w) > 1 && w[0] == '-' && w[1] != '-' && strings.ContainsAny(w[1:], letters)
	})
}

// valueOf returns the argument that follows one of the flags, or nil.
func (c *command) valueOf(flags ...string) *value.Value {
	for i, w := range c.words {
		if slices.Contains(flags, w) && i+1 < len(c.args) {
			return c.args[i+1]
		}
		if name, text, ok := strings.Cut(w, "="); ok && slices.Contains(flags, name) {
			return &value.Value{Texts: []string{text}, Taint: c.args[i].Taint}
		}
	}
	return nil
}

// operands returns the positions of the arguments that are neither options nor
// the value of one of the options that valued lists.
func (c *command) operands(valued string) []int {
	var positions []int
	for i := 0; i < len(c.words); i++ {
		switch w := c.words[i]; {
		case len(w) < 2 || w[0] != '-':
			positions = append(positions, i)
		case strings.Contains(valued+" ", " "+w+" "):
			i++
		}
	}
	return positions
}
