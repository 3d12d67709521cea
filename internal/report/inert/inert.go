// Package inert keeps a candidate's text as text, wherever it is printed. What
// a reader could not see is shown escaped, never dropped.
package inert

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Terminal returns s as one line in which every character can be seen: control,
// bidi and invisible characters become \n, \x1b or \u{202e}. Applying it twice
// changes nothing more.
func Terminal(s string) string {
	return replaceUnseen(s, func(b *strings.Builder, r rune, raw string) {
		switch {
		case r == '\n':
			b.WriteString(`\n`)
		case r == '\r':
			b.WriteString(`\r`)
		case r == '\t':
			b.WriteString(`\t`)
		case len(raw) == 1:
			fmt.Fprintf(b, `\x%02x`, raw[0])
		default:
			fmt.Fprintf(b, `\u{%x}`, r)
		}
	})
}

// JSON returns the same JSON document with every unseen character written as a
// \u escape. encoding/json leaves bidi and C1 controls raw, and a CI runner
// obeys "##[" even inside a string.
func JSON(doc string) string {
	doc = replaceUnseen(doc, func(b *strings.Builder, r rune, raw string) {
		if r == '\n' || r == '\t' || r == '\r' { // layout: inside a string they are already escaped
			b.WriteString(raw)
			return
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(b, `\u%04x`, unit)
		}
	})
	return disarm(doc, `\u005b`)
}

// ShellWord returns s as one word of a POSIX shell, with nothing expanded. A
// word that may begin with "-" still needs a "--" before it.
func ShellWord(s string) string {
	switch {
	case s != "" && s[0] != '=' && strings.IndexFunc(s, needsQuotes) < 0: // zsh expands a leading "="
		return s
	case Terminal(s) == s:
		return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
	}
	// With no quote inside, a shell too old for $'...' reads a wrong word but runs nothing.
	var b strings.Builder
	for _, c := range []byte(s) {
		if needsQuotes(rune(c)) {
			fmt.Fprintf(&b, `\%03o`, c)
		} else {
			b.WriteByte(c)
		}
	}
	return "$'" + b.String() + "'"
}

// ShellLine returns words as one command line, each as by [ShellWord].
func ShellLine(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = ShellWord(word)
	}
	return strings.Join(quoted, " ")
}

func needsQuotes(r rune) bool {
	return r >= utf8.RuneSelf || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./:@+,=", r)
}

// replaceUnseen copies s, with write standing in for each unseen character or
// stray byte. Nearly all text has none, and is returned as it is.
func replaceUnseen(s string, write func(b *strings.Builder, r rune, raw string)) string {
	var b strings.Builder
	copied := 0
	for i := 0; i < len(s); {
		if c := s[i]; c >= ' ' && c < 0x7f {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		if size == 1 || unseen(r) {
			if copied == 0 {
				b.Grow(len(s) + utf8.UTFMax)
			}
			b.WriteString(s[copied:i])
			write(&b, r, s[i:i+size])
			copied = i + size
		}
		i += size
	}
	if copied == 0 {
		return s
	}
	b.WriteString(s[copied:])
	return b.String()
}

// unseen covers all that is not printable, and the letters, marks and symbols
// that draw nothing: fillers, variation selectors and the blank braille cell.
func unseen(r rune) bool {
	return !unicode.IsPrint(r) || r == '\u2800' ||
		unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}
