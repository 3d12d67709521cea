package source

import (
	"path/filepath"
	"strings"
	"testing"

	"trustwarden/internal/testutil"
)

var addresses = map[string]address{
	"team/demo":                             {scheme: remoteGit, location: gitHub + "team/demo.git"},
	"team/demo.js#release/2":                {scheme: remoteGit, location: gitHub + "team/demo.js.git", ref: "release/2"},
	"team/demo/set/up@v4":                   {scheme: remoteGit, location: gitHub + "team/demo.git", ref: "v4", dir: "set/up"},
	"github:team/demo.git":                  {scheme: remoteGit, location: gitHub + "team/demo.git"},
	"github.com/team/demo/":                 {scheme: remoteGit, location: gitHub + "team/demo"},
	gitHub + "team/demo?tab=a#readme":       {scheme: remoteGit, location: gitHub + "team/demo"},
	gitHub + "team/demo/blob/a/b/c.zip#L3":  {scheme: remoteGit, location: gitHub + "team/demo", page: "a/b/c.zip"},
	gitHub + "team/demo/releases/tag/v1":    {scheme: remoteGit, location: gitHub + "team/demo", page: "v1"},
	gitHub + "team/demo/archive/v1.tar.gz":  {scheme: archiveURL, location: gitHub + "team/demo/archive/v1.tar.gz"},
	"https://code.test/a/b/c/-/tree/main/x": {scheme: remoteGit, location: "https://code.test/a/b/c", page: "main/x"},
	"git+ssh://git@code.test:22/a/b.git#v1": {scheme: remoteGit, location: "ssh://git@code.test:22/a/b.git", ref: "v1"},
	"git@code.test:a/b.git#v1":              {scheme: remoteGit, location: "git@code.test:a/b.git", ref: "v1"},
	"https://files.test/x.MCPB?sig=1":       {scheme: archiveURL, location: "https://files.test/x.MCPB?sig=1"},
	"file:///srv/a%20b#v1":                  {scheme: localGit, location: filepath.FromSlash("/srv/a b"), ref: "v1"},
	"npm:@team/demo@1.0.0":                  {scheme: inRegistry, location: "npm:@team/demo@1.0.0"},
	"notes@market":                          {scheme: pluginEntry, location: "notes@market"},
	"here/skill":                            {location: "here/skill"},
	"here/typo":                             {location: "here/typo"},
	"here#v1":                               {scheme: localGit, location: "here", ref: "v1"},
	"copy@2":                                {location: "copy@2"},
	"./team/demo":                           {location: "./team/demo"},
	"../demo":                               {location: "../demo"},

	"https://raw.githubusercontent.com/team/demo/refs/heads/main/SKILL.md": {scheme: remoteGit, location: gitHub + "team/demo", page: "refs/heads/main/SKILL.md"},
}

func TestParse(t *testing.T) {
	t.Chdir(t.TempDir())
	testutil.WriteFiles(t, ".", set{"here/skill/SKILL.md": "", "copy@2/SKILL.md": ""})
	for target, want := range addresses {
		if got, err := parse(target, false); err != nil || got != want {
			t.Errorf("%s: got %+v, %v, want %+v", target, got, err, want)
		}
	}
	if got, _ := parse("here/skill", true); got.scheme != remoteGit {
		t.Errorf("a stranger's owner/repo was taken for a local folder: %+v", got)
	}
}

func FuzzParse(f *testing.F) {
	for target := range addresses {
		f.Add(target)
	}
	f.Fuzz(func(t *testing.T, target string) {
		a, err := parse(target, true)
		if err == nil {
			a, err = a.within(Options{})
		}
		if err == nil && strings.Contains("/"+a.dir+"/", "/../") {
			t.Errorf("%q leads to %q", target, a.dir)
		}
	})
}
