package report

import (
	"cmp"
	"strings"

	"trustwarden/internal/report/inert"
	"trustwarden/internal/report/plural"
	"trustwarden/vet"
)

func (p *Page) provenance(facts *vet.Provenance) {
	if facts == nil {
		return
	}
	p.Heading("Provenance", "read from "+facts.Host+" on "+facts.Read)
	for _, row := range provenanceRows(facts) {
		p.Item(2, Plain.Of(row[0]), labelColumn, Plain.Of(row[1]))
	}
}

func (d *Document) provenance(facts *vet.Provenance) {
	if facts == nil {
		return
	}
	rows := provenanceRows(facts)
	d.Block("### Provenance")
	d.Table([]string{"Of", inert.Markdown("Read from " + facts.Host + " on " + facts.Read)}, len(rows), func(i int) []string {
		return []string{rows[i][0], inert.Markdown(rows[i][1])}
	})
}

// standing is what the host says of the repository and the commit, on one line.
func standing(facts *vet.Provenance) string {
	if facts == nil {
		return ""
	}
	return strings.Join(distinct(provenanceRows(facts), func(row [2]string) string {
		return map[string]string{"repository": row[1], "commit": "commit " + row[1]}[row[0]]
	}), "; ")
}

// provenanceRows leaves out what is not known; the list of what nobody has checked says why.
func provenanceRows(f *vet.Provenance) [][2]string {
	var rows [][2]string
	row := func(label string, parts ...string) {
		if text := strings.Join(distinct(parts, asIs), ", "); text != "" {
			rows = append(rows, [2]string{label, text})
		}
	}
	when := func(holds bool, text string) string {
		if !holds {
			return ""
		}
		return text
	}

	row("repository", f.Repository, when(f.Archived, "archived"), led("a fork of ", f.ForkOf),
		led("created ", f.Created), led("last pushed ", f.Pushed), plural.Count(f.Stars, "star"))
	row("owner", led(map[bool]string{true: "an organisation", false: "an account"}[f.OwnerKind == "Organization"]+" since ", f.OwnerCreated))
	row("commit", map[string]string{"verified": "signed", "unsigned": "not signed", "unverified": "signature not verified"}[f.Signature],
		when(f.Ref != f.Release, led("on ", f.Ref)), when(f.Foreign, "on no branch of this repository"),
		led("in release ", f.Release), when(f.Unreleased, "unreleased"))
	row("licence", cmp.Or(map[string]string{"NONE": "none found", "NOASSERTION": "terms that it cannot name"}[f.Licence], f.Licence))
	return rows
}
