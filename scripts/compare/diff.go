package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
)

// A report is the part of vet's JSON that is compared. It shares no type with
// the product, since the two binaries may be of any release.
type report struct {
	Verdict  string
	Findings []finding
}

type finding struct {
	ID, Rule, Severity, File, Subject, Message, Evidence string
	Line                                                 int
}

func (f finding) String() string {
	return fmt.Sprintf("%s %s %s:%d %q %q", f.Rule, f.Severity, f.File, f.Line, f.Subject, f.Message)
}

// changesTo says what differs in g, which has the same id, and so the same rule, file and subject.
func (f finding) changesTo(g finding) []string {
	var changes []string
	if f.Severity != g.Severity {
		changes = append(changes, "now "+g.Severity)
	}
	if f.Line != g.Line {
		changes = append(changes, fmt.Sprintf("now at line %d", g.Line))
	}
	if f.Message != g.Message {
		changes = append(changes, fmt.Sprintf("now %q", g.Message))
	}
	if f.Evidence != "" && g.Evidence != "" && f.Evidence != g.Evidence {
		changes = append(changes, "other evidence, so a reading would lapse")
	}
	return changes
}

type pair struct {
	id            string
	before, after report
	err           error
}

type difference struct{ sign, rule, text string }

func differences(before, after []finding) []difference {
	var found []difference
	added := slices.Clone(after)
	for _, f := range before {
		at := slices.IndexFunc(added, func(g finding) bool { return g.ID == f.ID })
		if at < 0 {
			found = append(found, difference{"-", f.Rule, f.String()})
			continue
		}
		if changes := f.changesTo(added[at]); changes != nil {
			found = append(found, difference{"~", f.Rule, f.String() + ": " + strings.Join(changes, "; ")})
		}
		added = slices.Delete(added, at, at+1)
	}
	for _, f := range added {
		found = append(found, difference{"+", f.Rule, f.String()})
	}
	return found
}

// show prints the rows that differ and the counts, and returns the exit code.
func show(w io.Writer, pairs []pair) int {
	var differing, moved, failed int
	counts := map[string]map[string]int{} // by rule, then by sign
	for _, p := range pairs {
		if p.err != nil {
			failed++
			fmt.Fprintf(w, "%s: not compared: %v\n", p.id, p.err)
			continue
		}
		found, verdict := differences(p.before.Findings, p.after.Findings), p.before.Verdict
		if p.after.Verdict != verdict {
			moved++
			verdict += " -> " + p.after.Verdict
		} else if found == nil {
			continue
		}
		differing++
		fmt.Fprintf(w, "%s: %s\n", p.id, verdict)
		for _, d := range found {
			fmt.Fprintf(w, "  %s %s\n", d.sign, d.text)
			if counts[d.rule] == nil {
				counts[d.rule] = map[string]int{}
			}
			counts[d.rule][d.sign]++
		}
	}
	if len(counts) > 0 {
		table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "\nrule\tgone\tnew\tchanged")
		for _, rule := range slices.Sorted(maps.Keys(counts)) {
			fmt.Fprintf(table, "%s\t%d\t%d\t%d\n", rule, counts[rule]["-"], counts[rule]["+"], counts[rule]["~"])
		}
		table.Flush()
	}
	fmt.Fprintf(w, "%d of %d differ, %d in verdict; %d not compared\n", differing, len(pairs)-failed, moved, failed)
	if failed > 0 {
		return 2
	}
	return min(differing, 1)
}
