package data

import (
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decoding reads the user's own input as UTF-8, or as the UTF-16 that its byte
// order mark declares: Windows editors and PowerShell's redirection write that.
// A candidate's files are decoded by package files.
func Decoding(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Decode is [Decoding] for a whole text.
func Decode(text string) string {
	decoded, _ := io.ReadAll(Decoding(strings.NewReader(text))) // neither the reader nor the decoder can fail
	return string(decoded)
}

// SyntaxHint names what copying from a page, a merge or an editor may have put
// in a file of the user's that does not parse.
func SyntaxHint(text string) string {
	switch {
	case !utf8.ValidString(text) || strings.Contains(text, "\x00"):
		return "save it as UTF-8"
	case strings.HasPrefix(strings.TrimSpace(text), "```"):
		return "remove the Markdown fence round it"
	case strings.Contains(text, "\n<<<<<<< "):
		return "settle the merge conflict in it"
	case strings.Contains(text, "\u00a0"):
		return "it holds no-break spaces; type them again as plain ones"
	case strings.Contains(text, "\r") && !strings.Contains(text, "\n"):
		return "its lines end in CR alone; save it with LF or CRLF"
	case strings.Contains(text, "\n\t"):
		return "check the quotes there, and indent with spaces, not tabs"
	}
	return "check the indentation and quotes there: straight ones, and single round a pattern; give each key once"
}
