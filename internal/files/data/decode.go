package data

import (
	"io"
	"strings"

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
