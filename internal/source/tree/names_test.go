package tree

import (
	"path"
	"strings"
	"testing"
)

func shipped(paths string) Tree {
	var files []File
	for i, p := range strings.Split(paths, "|") {
		f := File{Path: strings.TrimSuffix(p, "@"), Data: strings.Repeat("x", i)}
		if f.Path != p {
			f.Mode = Link
		}
		files = append(files, f)
	}
	return Shipped(files)
}

// Paths are parted by "|". One that ends in "@" is a link; "!" marks a gap.
var names = map[string]string{
	".github/a b|.gitignore|..x|日本語/é|...": "...|..x|.github/a b|.gitignore|日本語/é",
	"../x|a/./b|/abs":                     "%2E%2E/x!|%2F/abs!|a/%2E/b!",
	".git/config|a/GIT~1/x|.g\u200cit./x": "%2Egit/config!|%2Eg\u200cit%2E/x!|a/GIT%7E1/x!",
	`..\x|a` + "\n":                       "%2E%2E%5Cx!|a\n!",
	"Run.sh|run.sh|other":                 "Run.sh!|other|run.sh!",
	"caf\u00e9|cafe\u0301":                "cafe\u0301!|caf\u00e9!",
	"a|a|a.b":                             `a|a.b|a\2!`,
	"a@|a/b|a-z":                          `a-z|a/b|a\2!`,
	"A@|a/b|LICENSE|license/x":            "A!|LICENSE|a/b|license/x",
}

func TestShipped(t *testing.T) {
	for paths, want := range names {
		var got []string
		for _, f := range shipped(paths) {
			if f.Gap != "" {
				f.Path += "!"
			}
			got = append(got, f.Path)
		}
		if got := strings.Join(got, "|"); got != want {
			t.Errorf("%q: got %q, want %q", paths, got, want)
		}
	}
}

func TestEqualTwinsCannotHideAnything(t *testing.T) {
	for _, f := range OnDisk(FromMap(map[string]string{"README.md": "same", "readme.md": "same"})) {
		if f.Gap != "" {
			t.Errorf("%s: %s", f.Path, f.Gap)
		}
	}
}

func FuzzShipped(f *testing.F) {
	for paths := range names {
		f.Add(paths)
	}
	f.Fuzz(func(t *testing.T, paths string) {
		got := shipped(paths)
		if len(got) != strings.Count(paths, "|")+1 {
			t.Errorf("got %d rows", len(got))
		}
		for i, file := range got {
			if path.Clean("/"+file.Path) != "/"+file.Path || i > 0 && got[i-1].Path >= file.Path {
				t.Errorf("%q is unsafe, repeated or out of order", file.Path)
			}
		}
	})
}
