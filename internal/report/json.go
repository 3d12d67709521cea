// Package report renders results: for a terminal, as JSON, as SARIF and as
// Markdown. Whatever it is given may be a candidate's text, so all of it passes
// through package inert on the way out.
package report

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"

	"trustwarden/internal/report/inert"
	"trustwarden/redflags"
	"trustwarden/vet"
)

// JSON writes v as an indented document that is safe to show in a terminal or a CI log.
func JSON(w io.Writer, v any) error {
	doc, err := encode(v, "")
	if err != nil {
		return err
	}
	var indented bytes.Buffer // an encoder would grow a large one step by step, which sets a vet's peak of memory
	if err := json.Indent(&indented, []byte(doc), "", "  "); err != nil {
		return err
	}
	_, err = indented.WriteTo(w)
	return err
}

func encode(v any, indent string) (string, error) {
	var doc strings.Builder
	encoder := json.NewEncoder(&doc)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(v)
	return inert.JSON(doc.String()), err
}

// Unquoted returns a copy of r without its description or snippets.
func Unquoted(r *vet.Report) *vet.Report {
	bare := *r
	bare.Description, bare.Findings = nil, WithoutSnippets(r.Findings)
	return &bare
}

// WithoutSnippets returns a copy of findings that quotes nothing of the
// candidate's. An agent reads our JSON, and should not meet a stranger's prose there unasked.
func WithoutSnippets(findings []redflags.Finding) []redflags.Finding {
	bare := make([]redflags.Finding, len(findings))
	for i, f := range findings {
		f.Snippet = nil
		bare[i] = f
	}
	return bare
}
