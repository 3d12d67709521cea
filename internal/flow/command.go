package flow

import (
	"slices"
	"strings"

	"trustwarden/internal/files/match"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// A command is a program and its arguments.
type command struct {
	*known.Program
	at    *syntax.Node
	name  string // without folder, version or .exe
	spelt string // the name with Python's version, where that is known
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

// switched reports whether any switch in a list is given, by itself or in a cluster.
func (c *command) switched(list string) bool {
	for flag := range strings.FieldsSeq(list) {
		if len(flag) == 2 && c.hasLetter(flag[1:]) || c.has(flag) {
			return true
		}
	}
	return false
}

// option returns the value of any option in a list, or nil. That of a short one may be joined to it.
func (c *command) option(list string) *value.Value {
	if v := c.valueOf(strings.Fields(list)...); v != nil {
		return v
	}
	for i, w := range c.words {
		if len(w) > 2 && match.Among(w[:2], list) {
			return &value.Value{Texts: []string{w[2:]}, Taint: c.args[i].Taint}
		}
	}
	return nil
}

// nested returns where the words of another command start among c's, or their number if none do.
func (c *command) nested() int {
	if c.Operands == 0 || c.Nests != "" && c.word(0)+" "+c.word(1) != c.Nests {
		return len(c.words)
	}
	if operands := c.operands(c.Valued); len(operands) > c.Operands {
		return operands[c.Operands]
	}
	return len(c.words)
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
		case match.Among(w, valued):
			i++
		}
	}
	return positions
}
