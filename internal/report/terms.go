package report

import (
	"strings"

	"trustwarden/internal/report/inert"
	"trustwarden/redflags"
	"trustwarden/terms"
)

// terms writes the terms of an install, each with its commands.
func (p *Page) terms(list []terms.Term) {
	if len(list) > 0 {
		p.Heading("Terms", "")
	}
	for _, term := range list {
		p.bullet(Strong.Of(term.ID+":"), Plain.Of(term.Text))
		p.Commands(6, term.Commands...)
	}
}

// gatewarden writes the rules as the list that gatewarden reads, and then as a
// fragment of settings.json.
func (p *Page) gatewarden(controls []terms.Control, findings []redflags.Finding) {
	if len(controls) == 0 {
		return
	}
	p.Heading("Rules for gatewarden", "")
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
