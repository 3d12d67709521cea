package reviewer

import (
	"strings"
	"testing"

	"trustwarden/internal/engine"
	"trustwarden/internal/policy"
	"trustwarden/internal/source"
	"trustwarden/internal/source/tree"
)

// FuzzAnswer uses a schema with a flag of the policy's own.
func FuzzAnswer(f *testing.F) {
	p, _ := policy.Load(policy.Strict)
	p.Schema = strings.Replace(p.Schema, `"properties": {`, `"properties": {"adverts": {"$ref": "#/$defs/flag"},`, 1)
	schema, err := p.Validator()
	if err != nil {
		f.Fatal(err)
	}
	c := &source.Candidate{Files: tree.FromMap(map[string]string{"SKILL.md": "One line.\n"})}
	r, err := engine.Examine(f.Context(), c, nil, engine.Alone(""))
	if err != nil {
		f.Fatal(err)
	}
	d := newDossier(r, 4096)
	seed := `{"verdict": "pass", "adverts": {"raised": true, "reasons": [{"file": "SKILL.md", "line": 1, "hook": "", "says": "An advert."}]}`
	const lowered = `": {"raised": false, "reasons": []}`
	seed += `, "` + strings.Join(policy.Flags(), lowered+`, "`) + lowered
	if found, err := d.findings(seed+"}", schema); err != nil || len(found) != 1 || found[0].Subject != "adverts" {
		f.Fatalf("got %+v, %v", found, err)
	}
	f.Add(seed + "}")
	f.Fuzz(func(t *testing.T, text string) {
		found, _ := d.findings(text, schema)
		for _, finding := range found {
			if finding.File != "" && (finding.File != "SKILL.md" || finding.Line != 1) {
				t.Errorf("%q cites %s:%d", text, finding.File, finding.Line)
			}
		}
	})
}
