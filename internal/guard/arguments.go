package guard

import (
	"cmp"
	"slices"
	"strings"

	"trustwarden/internal/files/match"
)

// arguments are those of a program whose flags may be run together, as in -fsSLo FILE.
type arguments struct {
	operands []string
	flags    map[string]string
}

func split(words []string, valued string) arguments {
	a := arguments{flags: map[string]string{}}
	for ; len(words) > 0; words = words[1:] {
		flag, value, joined := strings.Cut(words[0], "=")
		switch {
		case flag == "--":
			a.operands = append(a.operands, words[1:]...)
			return a
		case len(flag) < 2 || flag[0] != '-':
			a.operands = append(a.operands, words[0])
			continue
		case flag[1] != '-':
			for rest := words[0][1:]; rest != ""; rest = rest[1:] {
				flag, value, joined = "-"+rest[:1], rest[1:], len(rest) > 1
				if a.flags[flag] = ""; match.Among(flag, valued) {
					break
				}
			}
		}
		if !joined && match.Among(flag, valued) && len(words) > 1 {
			words = words[1:]
			value = words[0]
		}
		a.flags[flag] = value
	}
	return a
}

func (a arguments) operand(i int) string {
	if i < len(a.operands) {
		return a.operands[i]
	}
	return ""
}

func (a arguments) has(flags string) bool {
	return slices.ContainsFunc(strings.Fields(flags), func(flag string) bool { _, ok := a.flags[flag]; return ok })
}

func (a arguments) value(flags string) (value string) {
	for flag := range strings.FieldsSeq(flags) {
		value = cmp.Or(value, a.flags[flag])
	}
	return value
}
