package source

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"trustwarden/internal/testutil"
)

func TestLinksBringInFilesOfTheSameCommit(t *testing.T) {
	for name, c := range map[string]struct {
		links set
		want  string
	}{
		"a file":              {set{"p/x": "../lib/a"}, "p=P x=A"},
		"a folder":            {set{"p/x": "../lib/"}, "p=P x/a=A x/sub/b=B"},
		"a chain":             {set{"p/x": "../hop/../a", "hop": "lib/sub"}, "p=P x=A"},
		"a link behind one":   {set{"p/x": "../lib/sub", "lib/sub/c": "../a"}, "p=P x/b=B x/c=A"},
		"one that stays":      {set{"p/x": "../lib/a", "p/y": "p"}, "p=P x=A y=p"},
		"only out":            {set{"p/x": "../../lib/a", "p/y": "/lib/a"}, "p=P x=../../lib/a y=/lib/a"},
		"out from behind one": {set{"p/d/e/x": "../../../lib/sub", "lib/sub/c": "../../../p"}, "d/e/x/b=B d/e/x/c! p=P"},
		"a loop":              {set{"p/x": "../lib/sub", "lib/sub/up": "../../p", "p/top": ".."}, "p=P top! x/b=B x/up!"},
		"nothing":             {set{"p/x": "../lib/a", "p/y": "../LIB/../lib/a", "p/z": "../.git/config"}, "p=P x=A y! z!"},
	} {
		t.Run(name, func(t *testing.T) {
			repo := testutil.NewRepo(t)
			repo.Link(c.links)
			repo.Commit(set{"p/p": "P", "lib/a": "A", "lib/sub/b": "B"})
			committed := mustFetch(t, repo.Dir, Options{Ref: "HEAD", Path: "p"})
			for _, got := range []*Candidate{committed, mustFetch(t, repo.Dir, Options{Path: "p"}), mustFetch(t, repo.Dir, Options{}).Narrowed("p")} {
				equal(t, list(got.Files), c.want)
				equal(t, got.Tree, committed.Tree)
				equal(t, slices.Equal(got.Loans, committed.Loans), true)
				wantDirty(t, got)
			}
		})
	}
}

func TestAChangeBehindALinkIsAChange(t *testing.T) {
	repo := testutil.NewRepo(t)
	repo.Link(set{"p/x": "../lib", "p/env": "../.env"})
	repo.Commit(set{"lib/a": "A"})
	folder := filepath.Join(repo.Dir, "p")
	before := mustFetch(t, folder, Options{})

	repo.Write(set{"lib/a": "new", "lib/b": "B"})
	for _, c := range []*Candidate{mustFetch(t, folder, Options{}), mustFetch(t, repo.Dir, Options{}).Narrowed("p")} {
		equal(t, list(c.Files), "env! x/a=new x/b=B")
		wantDirty(t, c, Change{"x/a", "modified"}, Change{"x/b", "untracked"})
	}
	repo.Write(set{".env": "mine"})
	equal(t, list(mustFetch(t, folder, Options{}).Files), "env! x/a=new x/b=B")
	repo.Git("commit", "-qam", "Change")
	equal(t, mustFetch(t, folder, Options{Ref: "HEAD"}).Tree == before.Tree, false)
	equal(t, list(mustFetch(t, folder, Options{KeepLinks: true}).Files), "env=../.env x=../lib")
}

func TestLinksThatMultiplyStayLinks(t *testing.T) {
	repo, links := testutil.NewRepo(t), set{"p/x": "../0"}
	for i := range 100 {
		links[fmt.Sprintf("%d/%d", i/10, i%10)] = fmt.Sprint("../", i/10+1)
	}
	repo.Link(links)
	repo.Commit(set{"10/a": "A"})
	equal(t, list(mustFetch(t, repo.Dir, Options{Ref: "HEAD", Path: "p"}).Files), "x=../0")
}
