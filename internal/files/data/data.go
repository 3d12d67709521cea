// Package data reads JSON, YAML and TOML into one tree that knows its line
// numbers. It reads as the hosts do, not as encoding/json does: keys are
// case-sensitive, and of two equal keys the later wins. Time and memory are
// bounded on hostile input, and an error never quotes the input.
package data

import (
	"fmt"
	"path"
	"strings"

	"trustwarden/internal/source/tree"
)

// maxValues bounds the values in a document, with its aliases expanded. A
// lockfile of the largest size that is parsed at all has about half as many.
const maxValues = 1 << 20

// A Format is a syntax for data.
type Format string

// The formats.
const (
	JSON Format = "JSON" // with comments and trailing commas
	YAML Format = "YAML"
	TOML Format = "TOML"
)

// FormatOf returns the format that a file's extension stands for, or "".
func FormatOf(file string) Format {
	switch strings.ToLower(path.Ext(file)) {
	case ".json", ".jsonc", ".json5", ".code-workspace":
		return JSON
	case ".yaml", ".yml":
		return YAML
	case ".toml":
		return TOML
	}
	return ""
}

// A Document is a parsed file.
type Document struct {
	Root *Node   // nil if the file holds no value
	More []*Node // the further documents of a YAML stream
	// Duplicates lists each key that replaced an earlier one in the same map.
	Duplicates []Field
}

// An Error says why a text could not be parsed.
type Error struct {
	Line   int    // 0 if unknown
	Reason string // completes "the file ...", in our words
}

func (e *Error) Error() string {
	if e.Line > 0 {
		return fmt.Sprintf("%s (line %d)", e.Reason, e.Line)
	}
	return e.Reason
}

// Parse reads text in the given format. An error is an [*Error], and comes with
// an empty Document.
func Parse(format Format, text string) (Document, error) {
	if len(text) > tree.MaxParsed {
		return Document{}, &Error{Reason: fmt.Sprintf("is over the %d MiB that are parsed", tree.MaxParsed>>20)}
	}
	text = strings.TrimPrefix(text, "\ufeff")
	switch format {
	case JSON:
		return parseJSON(text)
	case YAML:
		return parseYAML(text)
	case TOML:
		return parseTOML(text)
	}
	return Document{}, &Error{Reason: "is in no known data format"}
}

func invalid(format Format, line int) *Error {
	return &Error{Line: line, Reason: "is not valid " + string(format)}
}

func tooDeep(line int) *Error {
	return &Error{Line: line, Reason: fmt.Sprintf("is nested more than %d deep", tree.MaxNesting)}
}

func tooMany() *Error {
	return &Error{Reason: fmt.Sprintf("holds more than %d values", maxValues)}
}

// lineIn returns the number after the first "line " in a library's error.
func lineIn(err error) int {
	_, rest, _ := strings.Cut(err.Error(), "line ")
	line := 0
	for i := 0; i < min(len(rest), 9) && '0' <= rest[i] && rest[i] <= '9'; i++ {
		line = line*10 + int(rest[i]-'0')
	}
	return line
}

// A lineCounter turns offsets into lines, in linear time if they never fall.
type lineCounter struct {
	text           string
	offset, breaks int
}

func (c *lineCounter) at(offset int) int {
	offset = min(offset, len(c.text))
	c.breaks += strings.Count(c.text[c.offset:offset], "\n")
	c.offset = offset
	return c.breaks + 1
}
