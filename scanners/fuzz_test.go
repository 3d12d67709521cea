package scanners

import (
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/source"
	"trustwarden/internal/source/tree"
)

// FuzzReports checks that no report, to any adapter, can name a file that the scanner was not given.
func FuzzReports(f *testing.F) {
	captured, err := txtar.ParseFile("testdata/captured.txtar")
	if err != nil {
		f.Fatal(err)
	}
	for _, file := range captured.Files {
		f.Add(string(file.Data))
	}
	e := evidence.Gather(f.Context(), &source.Candidate{Files: tree.FromMap(map[string]string{"SKILL.md": "Sort.\n", "action.yml": "name: x\n"})}, "", nil)
	all := []*adapter{skillSpector(), skillScanner(), zizmor(), pinact(), claude(), scorecard(), agentScan(), declared(userScanner{Command: []string{"x"}})}
	f.Fuzz(func(t *testing.T, report string) {
		for _, a := range all {
			j := &job{adapter: a, e: e, scratch: "/", staged: []string{"SKILL.md"}, report: report, stderr: report}
			found, _ := a.parse(j)
			j.takeHits(found.hits)
			j.takeCoverage(found)
			for _, h := range j.opinion.Hits {
				if h.File != "" && h.File != "SKILL.md" || h.Line < 0 {
					t.Errorf("%s placed a hit at %s:%d", a.name, h.File, h.Line)
				}
			}
			if delete(j.opinion.Read, "SKILL.md"); len(j.opinion.Read) > 0 {
				t.Errorf("%s is credited with %v", a.name, j.opinion.Read)
			}
		}
	})
}
