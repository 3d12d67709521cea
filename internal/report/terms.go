package report

import (
	"strings"

	"trustwarden/internal/report/inert"
	"trustwarden/redflags"
	"trustwarden/terms"
)

// screen is the number of lines that a report tries to stay within.
const screen = 45

// Terms writes the terms of an install: spelt out if the screen has room, and
// otherwise by name. None is ever left out.
func (p *Page) Terms(list []terms.Term) {
	if len(list) == 0 {
		return
	}
	const after = 6 // lines that the sections below take
	trial := &Page{Options: p.Options, styles: p.styles}
	trial.speltTerms(list)
	if !p.Verbose && p.lines()+trial.lines()+after > screen {
		p.namedTerms(list)
		return
	}
	p.text.WriteString(trial.text.String())
}

func (p *Page) speltTerms(list []terms.Term) {
	p.Heading("Terms", "")
	for _, term := range list {
		if !p.Verbose {
			term.Text, _, _ = strings.Cut(term.Text, " It applies to ") // the findings have just said to what
		}
		p.bullet(Strong.Of(term.ID+":"), Plain.Of(term.Text))
		p.Commands(6, term.Commands...)
	}
}

func (p *Page) namedTerms(list []terms.Term) {
	p.Heading("Terms", `run "trustwarden terms" for each in full, and how to install it`)
	pin := list[0]
	if sentence, _, more := strings.Cut(pin.Text, ". "); more && len(pin.Commands) > 0 {
		pin.Text = sentence + "."
	}
	p.Hanging(2, Strong.Of(pin.ID+":"), Plain.Of(pin.Text))
	if others := distinct(list[1:], func(t terms.Term) string { return t.ID }); len(others) > 0 {
		p.Hanging(2, Plain.Of("Also:"), Strong.Of(strings.Join(others, ", ")))
	}
}

// Gatewarden writes the rules as the list that gatewarden reads, and then as a
// fragment of settings.json. Without Verbose it only says that there are some.
func (p *Page) Gatewarden(controls []terms.Control, findings []redflags.Finding) {
	const title = "Rules for gatewarden"
	if len(controls) == 0 {
		return
	}
	if !p.Verbose {
		p.Hanging(2, Strong.Of(title), Plain.Of("(a separate tool): "+Count(len(controls), "setting")+" that can block these"))
		p.capped = true
		return
	}
	p.Heading(title, "")
	p.Line(2, Faint.Of("Each blocks something that you have yet to approve. None is applied: "+
		"add them yourself, or give them to gatewarden, a separate tool that edits settings."))
	answered := answers(findings)
	for _, c := range controls {
		p.jsonRows("- "+c.Setting+":", c.Value, "("+answered(c)+")")
	}
	for _, limits := range distinct(controls, func(c terms.Control) string { return c.Setting + ": " + c.Limits }) {
		p.Hanging(2, Faint.Of("About "+limits))
	}
	p.Line(2, Faint.Of("The same, for settings.json:"))
	for _, row := range pack(jsonWords(terms.Settings(controls)), p.Width-4) {
		p.verbatim(4, Code, row)
	}
}

// jsonRows writes a value between two notes. It breaks lines only where JSON allows white space.
func (p *Page) jsonRows(before string, value any, after string) {
	words := append([]string{before}, jsonWords(value)...)
	for i, row := range pack(append(words, strings.Fields(after)...), p.Width-4) {
		p.verbatim(2+2*min(i, 1), Plain, inert.Terminal(row))
	}
}

// jsonWords writes value as pieces that white space may come between.
func jsonWords(value any) []string {
	doc, err := encode(value, "\t")
	if err != nil {
		return []string{err.Error()}
	}
	// Inside a string, both a line break and a tab are escaped.
	tight := strings.NewReplacer("[\n", "[", "{\n", "{", "\n]", "]", "\n}", "}").Replace(strings.ReplaceAll(doc, "\t", ""))
	return strings.Split(strings.TrimSpace(tight), "\n")
}

// answers returns a function that names the finding behind a control, and where it is.
func answers(findings []redflags.Finding) func(terms.Control) string {
	places := make(map[string]string, len(findings))
	for _, f := range findings {
		places[f.ID] = Place(f.File, f.Line)
	}
	return func(c terms.Control) string {
		if place := places[c.Finding]; place != "" {
			return c.Finding + " in " + place
		}
		return c.Finding
	}
}
