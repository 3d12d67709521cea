package report

import (
	"fmt"
	"slices"
	"strings"

	"trustwarden/internal/report/inert"
	"trustwarden/terms"
	"trustwarden/vet"
)

// worstFirst keeps the order of items that have one verdict.
func worstFirst(items []vet.Item) []vet.Item {
	return slices.SortedStableFunc(slices.Values(items), func(a, b vet.Item) int { return b.Verdict.Rank() - a.Verdict.Rank() })
}

func (p *Page) items(r *vet.Report) {
	if len(r.Items) > 0 {
		p.Heading("Items", choice(r))
	}
	for _, item := range worstFirst(r.Items) {
		p.Item(2, VerdictTone(item.Verdict).Of(string(item.Verdict)), severityColumn, Plain.Of(item.Name), aside(item.Reason))
	}
}

// choice is not offered under a FAIL, where it would be a way round, unless the items are a marketplace's own candidates.
func choice(r *vet.Report) string {
	if r.Verdict == vet.Fail && r.Kind != "marketplace" {
		return ""
	}
	return "choose one with --skill or --plugin"
}

// itemRows names what a collection holds, by verdict where they differ.
func (p *Page) itemRows(r *vet.Report) {
	groups := groupBy(worstFirst(r.Items), func(item vet.Item) string { return string(item.Verdict) })
	clauses := distinct(groups, func(alike []vet.Item) string {
		return p.oneLine(fmt.Sprintf("%d %s: ", len(alike), alike[0].Verdict), distinct(alike, func(item vet.Item) string { return item.Name }), "")
	})
	switch {
	case len(groups) > 1:
		clauses = append(clauses, choice(r))
	case len(groups) == 1 && groups[0][0].Verdict != r.Verdict:
		return // what decides lies outside them all
	case len(groups) == 1:
		clauses = []string{p.oneLine("", distinct(r.Items, func(item vet.Item) string { return item.Name }), "")}
	}
	p.row("Items", 4, clauses...)
}

// endsWithInstall says whether the user gave a line or named a host, and so is owed a line back.
func endsWithInstall(r *vet.Report) bool {
	return len(r.Install) > 0 && (r.Origin.Pasted != nil || r.Origin.Host != "")
}

// termsBeforeInstall leaves out the commands that the report ends with.
func termsBeforeInstall(r *vet.Report) []terms.Term {
	list := slices.Clone(r.Terms)
	if endsWithInstall(r) && strings.Join(list[0].Commands, " && ") == r.Install[0].Command {
		list[0].Commands = nil
	}
	return list
}

// installing writes the install line, or the command that gives it where it takes several that nobody asked for.
func installing(r *vet.Report) func(*Page) {
	if !endsWithInstall(r) && (len(r.Install) != 1 || strings.Contains(r.Install[0].Command, " && ")) {
		return Running("trustwarden terms")
	}
	return func(p *Page) {
		for _, line := range r.Install {
			switch pin := r.Terms[0].Commands; {
			case line.File != "":
				p.Line(2, Faint.Of("In "+line.File+":"))
				for row := range strings.SplitSeq(line.Command, "\n") {
					p.verbatim(2, Code, inert.Terminal(row))
				}
			case line.Command == strings.Join(pin, " && "):
				p.Commands(2, pin...)
			default:
				p.Commands(2, line.Command)
			}
		}
	}
}

func (d *Document) items(items []vet.Item) {
	if len(items) == 0 {
		return
	}
	d.Block("### Items")
	items = worstFirst(items)
	d.Table([]string{"Verdict", "Name", "Why"}, len(items), func(i int) []string {
		return []string{string(items[i].Verdict), inert.MarkdownCode(items[i].Name), inert.Markdown(items[i].Reason)}
	})
}

func (d *Document) install(r *vet.Report) {
	if !endsWithInstall(r) {
		return
	}
	d.Block("### Install")
	for _, line := range r.Install {
		if line.File != "" {
			d.Block("In %s:", inert.Markdown(line.File))
		}
		d.Block("%s", inert.MarkdownBlock("", line.Command))
	}
}
