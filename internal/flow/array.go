package flow

import (
	"slices"
	"strings"

	"trustwarden/internal/flow/value"
)

// A shell's array is often a command line, so taking words off its front decides which program runs.

// wordsFrom returns ${name[@]:offset}. Its length is not heeded, which can only leave more words.
func (f *frame) wordsFrom(name string, array *value.Value, offset string) *value.Value {
	words := f.elements(array)
	start, spelt := asIndex(offset)
	if name == "@" || name == "*" { // these count from $0
		start--
	}
	switch {
	case spelt && start <= 0:
		return array
	case spelt && start < len(words) && isCounted(array, words[:start]):
		return value.List(words[start:]...)
	}
	return f.anyFirst(words)
}

// unsetItems runs unset on its operands of the form name[index].
func (f *frame) unsetItems(c *command) {
	for _, word := range c.words {
		name, index, isItem := strings.Cut(strings.TrimSuffix(word, "]"), "[")
		_, array := f.scope.find(name)
		if !isItem || array == nil || !isList(array) {
			continue
		}
		words := f.elements(array)
		left := f.anyFirst(words)
		if i, spelt := asIndex(index); spelt && i >= 0 && i < len(words) && isCounted(array, words[:i+1]) {
			left = value.List(slices.Concat(words[:i], words[i+1:])...)
		}
		f.setVariable(name, f.unordered(left), false) // the others keep their numbers, which are now no positions
	}
}

// isCounted reports whether the first words of an array are sure to be those. One that is not spelt out may be split into several.
func isCounted(array *value.Value, first []*value.Value) bool {
	return len(array.Objs) == 1 && array.Objs[0].Rest == nil && !array.Objs[0].IsShifted(len(first)) &&
		!slices.ContainsFunc(first, func(word *value.Value) bool { return !isConstant(word) })
}

// anyFirst returns the words with any of them in the first place.
func (f *frame) anyFirst(words []*value.Value) *value.Value {
	all := value.List(words...)
	if len(words) < 2 {
		return all
	}
	return value.List(slices.Concat([]*value.Value{f.Any(all.Objs[0])}, words[1:])...)
}
