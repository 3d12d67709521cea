package flow

import (
	"slices"
	"strings"

	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
)

// A shell's array is often a command line, so taking words off its front decides which program runs.
// Whether they are gone is seldom sure: a word may be several, and unset may fail. So an array keeps
// them, and a command that it starts is followed both with and without them.

// takenOff marks an array, and counts the words at its start that may be gone.
type takenOff int

// without returns a copy of an array that may lack its first words.
func (f *frame) without(array *value.Value, count int) *value.Value {
	marked := value.List(f.elements(array)...)
	marked.Objs[0].Native = takenOff(count)
	return marked
}

func goneFrom(v *value.Value) int {
	if !isList(v) {
		return 0
	}
	count, _ := v.Objs[0].Native.(takenOff)
	return int(count)
}

// wordsFrom returns ${name[@]:offset}.
func (f *frame) wordsFrom(name string, array *value.Value, offset string) *value.Value {
	start, _ := asIndex(offset)
	if name == "@" || name == "*" { // these count from $0
		start--
	}
	if start <= 0 {
		return array
	}
	return f.without(array, start)
}

// unsetItems runs unset on those of its operands that name the first word left in an array.
func (f *frame) unsetItems(c *command) {
	for _, word := range c.words {
		name, index, _ := strings.Cut(strings.TrimSuffix(word, "]"), "[")
		i, spelt := asIndex(index)
		if _, array := f.scope.find(name); spelt && array != nil && isList(array) && i == goneFrom(array) {
			for _, o := range array.Objs {
				o.Native = takenOff(i + 1)
			}
		}
	}
}

// shortened returns a command line less some words from a position on, or nil if that does not change its program.
func (f *frame) shortened(words []*value.Value, at, count int) []*value.Value {
	if count == 0 || at+count >= len(words) {
		return nil
	}
	if does := known.ProgramOf(f.word(words[0])).Does; at > 0 && does != known.Wraps && does != known.WrapsEnv && does != known.Replaces {
		return nil
	}
	return slices.Concat(words[:at], words[at+count:])
}
