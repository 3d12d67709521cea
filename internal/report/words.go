package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"trustwarden/internal/report/inert"
	"trustwarden/internal/report/plural"
	"trustwarden/internal/source/tree"
	"trustwarden/ledger"
	"trustwarden/redflags"
	"trustwarden/vet"
)

// What the formats have in common: the wording, and how things are grouped.

// meaning explains a verdict to someone who has not met it before.
func meaning(v vet.Verdict) string {
	return [...]string{
		"Nothing found stands in the way. Install it pinned.",
		"Install it only on the terms below.",
		"Do not install it yet: some things need a look first.",
		"Do not install it.",
	}[v.Rank()]
}

// VerdictTone is the tone in which a verdict is set.
func VerdictTone(v vet.Verdict) Tone { return [...]Tone{Good, Caution, Warning, Danger}[v.Rank()] }

func severityTone(s redflags.Severity) Tone {
	return [...]Tone{Faint, Caution, Warning, Danger}[s.Rank()]
}

// Place writes a location as file:line. Line 0 is the whole file.
func Place(file string, line int) string {
	if file == "" || line <= 0 {
		return file
	}
	return file + ":" + strconv.Itoa(line)
}

// groupBy gathers items by key, in the order that each key first appears.
func groupBy[T any](items []T, key func(T) string) [][]T {
	var groups [][]T
	index := map[string]int{}
	for _, item := range items {
		k := key(item)
		i, ok := index[k]
		if !ok {
			i, index[k] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}

// distinct lists the different names that items have, in order, leaving out "".
func distinct[T any](items []T, name func(T) string) []string {
	var names []string
	seen := map[string]bool{"": true}
	for _, item := range items {
		if n := name(item); !seen[n] {
			seen[n] = true
			names = append(names, n)
		}
	}
	return names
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

func asIs(s string) string { return s }

// led puts lead before text, unless there is none.
func led(lead, text string) string {
	if text == "" {
		return ""
	}
	return lead + text
}

// only returns the items that keep accepts, in a new slice.
func only[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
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

// ReasonPlaceholder stands where the user's own words go in the command that accepts a hold.
const ReasonPlaceholder = "REASON"

// acceptCommand is the command that accepts the held findings, or "" if none can be.
func acceptCommand(rerun []string, sha string, findings []redflags.Finding) string {
	if len(rerun) == 0 || sha == "" || !slices.ContainsFunc(findings, vet.Readable) {
		return ""
	}
	words := []string{Pinned(rerun, sha)}
	for _, f := range findings {
		if vet.Readable(f) {
			words = append(words, "--accept="+inert.ShellWord(f.ID)+"='"+ReasonPlaceholder+"'")
		}
	}
	return strings.Join(words, " ")
}

// Pinned is the command rerun, for the commit sha and no other.
func Pinned(rerun []string, sha string) string {
	return inert.ShellLine(rerun) + " --sha=" + inert.ShellWord(sha)
}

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

// An ability is all the capabilities of one kind, under a plain name.
type ability struct {
	kind, label string
	subjects    []string
}

// abilities puts first what a reader most needs to know.
func abilities(capabilities []vet.Capability) []ability {
	order := []string{"network", "listen", "credential", "unpinned", "permission", "write", "exec", "opaque"}
	labels := []string{"connect to", "listen on", "use secrets", "fetch code", "act unasked", "write to", "run", "not followed"}
	groups := groupBy(capabilities, func(c vet.Capability) string { return c.Kind })
	slices.SortStableFunc(groups, func(a, b []vet.Capability) int {
		return slices.Index(order, a[0].Kind) - slices.Index(order, b[0].Kind)
	})
	var list []ability
	for _, group := range groups {
		label := group[0].Kind
		if i := slices.Index(order, label); i >= 0 {
			label = labels[i]
		}
		list = append(list, ability{group[0].Kind, label, distinct(group, subjectOf)})
	}
	return list
}

// subjectOf says what a bare name is, where the label does not.
func subjectOf(c vet.Capability) string {
	if c.Kind == "unpinned" && c.Subject != "" && !strings.ContainsAny(c.Subject, " :") {
		return "the package " + c.Subject
	}
	return c.Subject
}

func pinLabel(sha string) string {
	if tree.IsDigest(sha) {
		return "digest"
	}
	return "commit"
}
