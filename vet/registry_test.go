package vet_test

import (
	"slices"
	"testing"

	"trustwarden/internal/engine"
	"trustwarden/internal/source"
	"trustwarden/internal/source/tree"
)

func TestPrepareRunsFromGitButNotFromARegistry(t *testing.T) {
	const manifest = `{"name": "tool", "scripts": {"prepare": "echo built", "postinstall": "echo installed"}}`
	for npm, want := range map[string][]string{"": {"postinstall", "prepare"}, "tool@1.0.0": {"postinstall"}} {
		files := tree.Tree{{Path: "package.json", Data: manifest, Size: int64(len(manifest))}}
		r, err := engine.Examine(t.Context(), &source.Candidate{Files: files, NPM: npm}, nil, engine.Alone(""))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, f := range r.Findings {
			if f.Rule == "install-scripts" {
				got = append(got, f.Subject)
			}
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("from %q: install scripts %q, want %q", npm, got, want)
		}
	}
}
