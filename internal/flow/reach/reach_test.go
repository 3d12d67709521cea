package reach

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"trustwarden/internal/files"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/surface"
	"trustwarden/internal/surface/deps"
	"trustwarden/internal/testutil/fixture"
)

// TestRoles wants each expectation of a case among what was observed of it.
func TestRoles(t *testing.T) {
	for _, c := range fixture.Load(t, "testdata/*.txtar") {
		t.Run(c.Name, func(t *testing.T) {
			observed := observe(t, files.Read(c.Candidate(t).Files))
			for _, want := range c.Expect {
				if !slices.Contains(observed, want) {
					t.Errorf("want %q among\n%s", want, strings.Join(observed, "\n"))
				}
			}
		})
	}
}

func observe(t *testing.T, set *files.Set) []string {
	surfaces := surface.Find(set, "")
	packages := deps.Find(set, nil)
	m := Follow(t.Context(), set, surfaces, packages)
	observed := []string{"kind " + m.Kind, fmt.Sprint("extension ", m.HasExtension)}
	for _, file := range set.Files {
		role := string(file.Role)
		if file.Project {
			role = "project"
		}
		observed = append(observed, role+" "+file.File)
	}
	for _, issue := range packages.Issues {
		observed = append(observed, fmt.Sprintf("issue %s %s role=%s", issue.File, issue.Subject, issue.Role))
	}
	for _, run := range m.Runs {
		for _, f := range run.Facts {
			if f.Kind == fact.Missing {
				observed = append(observed, fmt.Sprintf("missing %s elsewhere=%t from=%s", f.Subject, f.Elsewhere, f.BuiltFrom))
			}
		}
	}
	return observed
}
