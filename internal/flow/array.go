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

func goneFrom(array *value.Value) int {
	count, _ := array.Objs[0].Native.(takenOff)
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
	marked := value.List(f.elements(array)...)
	marked.Objs[0].Native = takenOff(start)
	return marked
}

// unsetItems runs unset on those of its operands that name the first word left in an array.
func (f *frame) unsetItems(c *command) {
	for _, word := range c.words {
		name, index, _ := strings.Cut(strings.TrimSuffix(word, "]"), "[")
		i, spelt := asIndex(index)
		if !spelt {
			continue
		}
		if _, array := f.scope.find(name); array != nil && isList(array) && i == goneFrom(array) {
			for _, o := range array.Objs {
				o.Native = takenOff(i + 1)
			}
		}
	}
}

// shortened returns a command line less some words from a position on, or nil if that does not change its program.
func (f *frame) shortened(words []*value.Value, at, count int) []*value.Value {
	if count == 0 || at+count >= len(words) || at > 0 && !known.ProgramOf(f.word(words[0])).IsWrapper() {
		return nil
	}
	return slices.Concat(words[:at], words[at+count:])
}
