package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"trustwarden/internal/report/plural"
	"trustwarden/references"
	"trustwarden/scanners"
)

// Doctor writes which scanners this machine has, and how old the references are.
func Doctor(w io.Writer, tools []scanners.Tool, ages []references.Age, opts Options) error {
	p := NewPage(w, opts)
	p.Line(0, Strong.Of("Scanners"))
	for _, tool := range tools {
		p.tool(tool)
	}
	p.Heading("References", "")
	for _, age := range ages {
		spans := []Span{Plain.Of("checked on " + age.Checked), Faint.Of("(" + plural.Count(age.Days, "day") + " ago)")}
		if age.Stale {
			spans = append(spans, Warning.Of(fmt.Sprintf("over %d days: run trustwarden refresh", references.ShelfDays)))
		}
		p.Item(2, Strong.Of(age.Name), labelColumn, spans...)
	}
	return p.Flush()
}

func (p *Page) tool(t scanners.Tool) {
	use := Faint.Of("(on request)")
	if len(t.Kinds) > 0 {
		use = Faint.Of("(for " + strings.Join(t.Kinds, ", ") + ")")
	}
	if t.Path == "" {
		p.Item(2, Strong.Of(t.Name), labelColumn, Caution.Of("not installed"), use)
		if t.Install != "" {
			p.Commands(2+labelColumn, t.Install)
		}
		return
	}
	p.Item(2, Strong.Of(t.Name), labelColumn, Good.Of(cmp.Or(t.Version, "runs with")), Plain.Of(t.Path), use)
	switch {
	case t.Version == "" && t.Install != "":
		p.Line(2+labelColumn, Faint.Of("it needs: "+t.Install))
	case t.Known != "" && t.Known != t.Version:
		p.Line(2+labelColumn, Faint.Of("the references describe "+t.Known))
	}
}
