package reviewer

import (
	"strings"
	"testing"

	"trustwarden/internal/engine"
	"trustwarden/internal/policy"
	"trustwarden/internal/source"
	"trustwarden/internal/source/tree"
	"trustwarden/redflags"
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
	findings := func(text string) ([]redflags.Finding, error) {
		answer, err := parse(text, schema)
		if err != nil {
			return nil, err
		}
		return d.findings(answer)
	}
	if found, err := findings(seed + "}"); err != nil || len(found) != 1 || found[0].Subject != "adverts" {
		f.Fatalf("got %+v, %v", found, err)
	}
	f.Add(seed + "}")
	f.Fuzz(func(t *testing.T, text string) {
		found, _ := findings(text)
		for _, finding := range found {
			if finding.File != "" && (finding.File != "SKILL.md" || finding.Line != 1) {
				t.Errorf("%q cites %s:%d", text, finding.File, finding.Line)
			}
		}
	})
}
