package report

import (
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

// items gives a row to each reason to stop, and one to all those that share a better verdict.
func (p *Page) items(items []vet.Item) {
	if len(items) == 0 {
		return
	}
	p.Heading("Items", "choose one with --skill or --plugin")
	rows := groupBy(worstFirst(items), func(item vet.Item) string {
		switch {
		case p.Verbose:
			return item.Name + "\x00" + item.Path
		case item.Verdict.Rank() >= vet.Hold.Rank():
			return string(item.Verdict) + item.Reason
		}
		return string(item.Verdict)
	})
	stopped := slices.IndexFunc(rows, func(row []vet.Item) bool { return row[0].Verdict.Rank() < vet.Hold.Rank() })
	if stopped < 0 {
		stopped = len(rows)
	}
	const column = len("CONDITIONAL  ")
	row := func(i int) {
		item, names := rows[i][0], distinct(rows[i], func(item vet.Item) string { return item.Name })
		spans := []Span{Plain.Of(p.fit(names, p.Width-3-column))}
		if i < stopped || p.Verbose {
			spans = append(spans, aside(item.Reason))
		}
		p.Item(2, VerdictTone(item.Verdict).Of(string(item.Verdict)), column, spans...)
	}
	p.Capped(2+column, stopped, 4, row)
	for i := stopped; i < len(rows); i++ {
		row(i)
	}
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

func (p *Page) install(r *vet.Report) {
	if !endsWithInstall(r) {
		return
	}
	p.Heading("Install", "pinned to what was read; yours to run")
	for _, line := range r.Install {
		if line.File == "" {
			p.Commands(2, line.Command)
			continue
		}
		p.Line(2, Faint.Of("In "+line.File+":"))
		for row := range strings.SplitSeq(line.Command, "\n") {
			p.verbatim(2, Code, inert.Terminal(row))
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
