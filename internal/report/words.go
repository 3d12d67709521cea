package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"trustwarden/internal/report/plural"
	"trustwarden/internal/source/tree"
	"trustwarden/ledger"
	"trustwarden/redflags"
	"trustwarden/vet"
)

// What the formats have in common: their wording.

// meaning explains a verdict to someone who has not met it before.
func meaning(v vet.Verdict) string {
	return [...]string{
		"Nothing found stands in the way. Install it pinned.",
		"Install it only on the terms below.",
		"Do not install it yet: some things need a look first.",
		"Do not install it.",
	}[v.Rank()]
}

// Place writes a location as file:line. Line 0 is the whole file.
func Place(file string, line int) string {
	if file == "" || line <= 0 {
		return file
	}
	return file + ":" + strconv.Itoa(line)
}

func byRule(findings []redflags.Finding) [][]redflags.Finding {
	return groupBy(findings, func(f redflags.Finding) string { return string(f.Severity) + " " + f.Rule })
}

// steps is the way from the entry point to a finding, or nil if that is no way at all.
func steps(f redflags.Finding) []redflags.Location {
	way := slices.Compact(append(slices.Clone(f.Chain), redflags.Location{File: f.File, Line: f.Line}))
	if len(way) < 2 {
		return nil
	}
	return way
}

func chain(f redflags.Finding, quote func(string) string) string {
	var places []string
	for _, at := range steps(f) {
		places = append(places, quote(Place(at.File, at.Line)))
	}
	return strings.Join(places, " -> ")
}

// Chain writes the way from the entry point to a finding, or "" if there is none.
func Chain(f redflags.Finding) string { return chain(f, asIs) }

// aside puts the notes that are not empty in brackets.
func aside(notes ...string) Span {
	if notes = distinct(notes, asIs); len(notes) == 0 {
		return Span{}
	}
	return Faint.Of("(" + strings.Join(notes, ", ") + ")")
}

func kindNoun(r *vet.Report) string {
	if r.Kind == "plugin" && slices.ContainsFunc(r.Coverage, func(row ledger.Row) bool { return row.File == ".claude-plugin/plugin.json" }) {
		return "a Claude Code plugin"
	}
	return cmp.Or(map[string]string{"mcp": "an MCP server", "action": "a GitHub Action"}[r.Kind], "a "+r.Kind)
}

func shortPin(sha string) string {
	return cmp.Or(fmt.Sprintf("%.7s", tree.Hex(sha)), "no commit")
}

// guess says why a finding may be wrong, or is "" for an exact one.
func guess(f redflags.Finding) string {
	return map[redflags.Confidence]string{
		redflags.Inferred: "a guess: not every step could be followed",
		redflags.Wording:  "a guess from its wording",
	}[f.Confidence]
}

// Guess marks a finding that is not exact.
func Guess(f redflags.Finding) Span { return aside(guess(f)) }

// tally sums a ledger up, and returns its UNREAD rows, the heaviest roles first.
func tally(rows []ledger.Row) (summary string, unread []ledger.Row) {
	parsed := 0
	for _, row := range rows {
		if row.Status != ledger.Read {
			unread = append(unread, row)
		} else if row.Depth == ledger.Parsed {
			parsed++
		}
	}
	slices.SortStableFunc(unread, func(a, b ledger.Row) int {
		switch {
		case a.Role.Outweighs(b.Role):
			return -1
		case b.Role.Outweighs(a.Role):
			return 1
		}
		return 0
	})
	read := len(rows) - len(unread)
	return fmt.Sprintf("%d of %s read: %d parsed, %d as text", read, plural.Count(len(rows), "file"), parsed, read-parsed), unread
}

func pinLabel(sha string) string {
	if tree.IsDigest(sha) {
		return "digest"
	}
	return "commit"
}
