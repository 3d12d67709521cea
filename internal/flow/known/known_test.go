package known

import (
	"strings"
	"testing"

	"trustwarden/internal/testutil"
)

func TestTablesAreCurrent(t *testing.T) {
	fresh, err := compile()
	if err != nil {
		t.Fatal(err)
	}
	testutil.CheckGenerated(t, "tables_gen.go", "table", fresh)
}

// The index must find what trying every pattern in turn would.
func TestTheFirstPlaceThatMatchesWins(t *testing.T) {
	for _, outer := range table.places {
		for _, inner := range table.places {
			file := strings.ReplaceAll(strings.Join(outer.parts, "/")+"/"+strings.Join(inner.parts, "/"), "*", "x")
			var want Place
			for _, p := range table.places {
				if p.within(pathParts(file)) {
					want = p.Place
					break
				}
			}
			if got := PlaceOf(file); got != want && (want.Kind != "plain" || got != Place{}) {
				t.Fatalf("%s is %v, want %v", file, got, want)
			}
		}
	}
}

func TestHostOf(t *testing.T) {
	const hole = "\U000F0001"
	for address, want := range map[string]string{
		"https://API.notes.test./x":        "api.notes.test",
		"https://a.test:8443?x=//b.test":   "a.test",
		"https://a.test@b.test/":           "b.test",
		`https://a.test\@b.test/`:          "a.test",
		"http://[::1]:80/":                 "::1",
		"me@box.test:/srv":                 "box.test",
		"https://a.test" + hole:            "a.test",
		"https://" + hole + ".a.test/x":    "*.a.test",
		"https://api." + hole + "/x":       "",
		hole + "/x":                        "",
		"h2":                               "",
		"https:":                           "",
		"me@box":                           "box",
		"http://box/":                      "box",
		"https://%61.test":                 "a.test",
		"v1/notes":                         "",
		"localhost:" + hole + "/x":         "localhost",
		"a.test/r?to=https://b.test/other": "a.test",
	} {
		if got := HostOf(address); got != want {
			t.Errorf("%q: got %q, want %q", address, got, want)
		}
	}
}

func TestWhichNamedPathsAreSecret(t *testing.T) {
	for text, want := range map[string]bool{
		"$HOME/.aws": true, `%USERPROFILE%\.npmrc`: true, ".kube/config": true, "app/.env.local": true, "/home/a/.claude.json": true,
		"~/.ssh/id_rsa.pub": false, ".env.local.example": false, "process.env": false, "~/.bashrc": false, "notes.ssh": false,
	} {
		if got := PlaceNamed(text).Secret; got != want {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}

func TestListens(t *testing.T) {
	for call, want := range map[[2]string]bool{
		{"app", "listen"}: true, {"uvicorn", "run"}: true, {"hypercorn.asyncio", "serve"}: true, {"subprocess", "run"}: false, {"", "serve"}: false,
	} {
		if Listens(call[0], call[1]) != want {
			t.Errorf("%v: want %v", call, want)
		}
	}
}
