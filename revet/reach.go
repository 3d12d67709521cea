package revet

import (
	"strings"

	"trustwarden/internal/engine"
	"trustwarden/internal/files"
	"trustwarden/ledger"
	"trustwarden/redflags"
)

// reachBeyond returns the files that e runs and its twin does not, except those
// that are made of lines which the twin ran from elsewhere.
func (p *profile) reachBeyond(e, twin *entry, other *profile) []Ability {
	reached := map[string]bool{}
	var texts []string
	for _, point := range twin.points {
		for _, file := range append([]string{point.File}, point.Reaches...) {
			if f := engine.EvidenceOf(other.Report).Files.Get(file); f != nil && !reached[file] {
				reached[file], texts = true, append(texts, f.Text)
			}
		}
	}
	var found []Ability
	var ran map[string]bool
	for _, point := range e.points {
		for _, file := range point.Reaches {
			if reached[p.there(file)] {
				continue
			}
			if ran == nil {
				ran = linesOf(texts...)
			}
			if !madeOf(engine.EvidenceOf(p.Report).Files.Get(file), ran) {
				found = append(found, ability("reach", file, redflags.Location{File: point.File, Line: point.Line}, redflags.Location{File: file}))
			}
		}
	}
	return found
}

func madeOf(f *files.File, lines map[string]bool) bool {
	if f == nil || f.Status != ledger.Read {
		return false
	}
	comment := "#"
	if f.Lang.IsJS() {
		comment = "//"
	}
	for line := range linesOf(f.Text) {
		if !lines[line] && !strings.HasPrefix(line, comment) && !isWrapping(line) {
			return false
		}
	}
	return true
}

// isWrapping reports whether a line only opens, closes or exports a function,
// as it takes to move code into a library.
func isWrapping(line string) bool {
	line = strings.TrimPrefix(strings.TrimPrefix(line, "export "), "async ")
	head, _, _ := strings.Cut(line, " ")
	switch {
	case head == "def":
		return strings.HasSuffix(line, ":")
	case head == "function" || strings.HasSuffix(head, "()"):
		return strings.HasSuffix(line, "{") && strings.Count(line, "{") == 1
	case head == "module.exports":
		return !strings.ContainsAny(line, "(`")
	}
	return strings.Trim(line, "});") == ""
}
