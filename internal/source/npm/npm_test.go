package npm

import (
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"trustwarden/internal/testutil"
)

// user gives the test a home of its own, with npmrc as the user's settings.
func user(t *testing.T, npmrc string) string {
	dir := t.TempDir()
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(strings.ToLower(name), "npm_config_") {
			t.Setenv(name, "")
		}
	}
	for _, name := range []string{"HOME", "USERPROFILE", "XDG_CACHE_HOME"} {
		t.Setenv(name, dir)
	}
	testutil.WriteFiles(t, dir, map[string]string{".npmrc": npmrc})
	last.answer = answer{}
	return dir
}

func wantRegistry(t *testing.T, want string) {
	t.Helper()
	if got, err := Registry(t.Context()); got != want {
		t.Errorf("got %q, %v, want %q", got, err, want)
	}
}

func TestNpmIgnoresTheFoldersAroundUs(t *testing.T) {
	if _, err := exec.LookPath("npm"); err != nil {
		t.Skip("npm is not installed")
	}
	dir := user(t, "")
	testutil.WriteFiles(t, dir, map[string]string{
		"global":                 "registry=https://registry.example.test/own",
		"candidate/.npmrc":       "registry=https://stranger.test/",
		"candidate/package.json": `{"workspaces": ["*"]}`,
	})
	t.Setenv("npm_config_globalconfig", filepath.Join(dir, "global"))
	t.Setenv("TMPDIR", filepath.Join(dir, "candidate"))
	t.Chdir(filepath.Join(dir, "candidate"))
	wantRegistry(t, "https://registry.example.test/own/")
}

func TestNpmIsAskedOnceUntilSettingsChange(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for npm is a shell script")
	}
	dir := user(t, "")
	t.Setenv("PATH", dir)
	if _, err := Registry(t.Context()); err == nil {
		t.Error("got a registry without npm")
	}
	script := "#!/bin/sh\necho >>\"$HOME/calls\"\necho https://registry.example.test/\n"
	if err := os.WriteFile(filepath.Join(dir, "npm"), []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	wantCalls := func(want int) {
		t.Helper()
		last.answer = answer{} // as in a new process
		wantRegistry(t, "https://registry.example.test/")
		if calls, _ := os.ReadFile(filepath.Join(dir, "calls")); len(calls) != want {
			t.Errorf("npm ran %d times, want %d", len(calls), want)
		}
	}
	wantCalls(1)
	wantCalls(1)
	testutil.WriteFiles(t, dir, map[string]string{".npmrc": "fund=false"})
	wantCalls(2)
}

func TestTheUsersOwnSettings(t *testing.T) {
	user(t, "\ufeffregistry=https://old.test\r\nregistry = \"https://me:word@registry.example.test/all\"\r\n"+
		"@team:registry=https://registry.example.test/a/team ; ours\n//registry.example.test/a/:_authToken=${WORD}\n[x]\nregistry=https://no.test")
	t.Setenv("WORD", "word")
	wantRegistry(t, "https://registry.example.test/all/")
	for name, want := range map[string]string{"@team/x": "/a/team/ Bearer word", "@other/x": "/all/ "} {
		u, err := userSettings().registryFor(t.Context(), name)
		if err != nil || u.Path+" "+userSettings().authorisation(u) != want {
			t.Errorf("%s: got %v, %v, want %q", name, u, err, want)
		}
	}
	t.Setenv("npm_config_registry", "https://first.test")
	wantRegistry(t, "https://first.test/")
}

func TestMirrorServesItsUpstreamsTarballs(t *testing.T) {
	mirror, _ := url.Parse("https://registry.example.test/mirror/")
	for listed, want := range map[string]string{
		"https://upstream.test/demo/-/demo-1.tgz": "https://registry.example.test/mirror/demo/-/demo-1.tgz",
		"https://files.test/blob/1":               "https://files.test/blob/1",
	} {
		if got, err := tarballAt(mirror, "demo", listed); err != nil || got.String() != want {
			t.Errorf("got %v, %v, want %s", got, err, want)
		}
	}
}

var (
	published = versions(map[string]testutil.Object{
		"0.0.3": {}, "0.0.4": {}, "0.2.1": {}, "0.3.0": {}, "1.2.3": {}, "1.2.10": {"deprecated": false}, "1.9.0": {}, "1.10.0": {"deprecated": "broken"},
		"2.0.0": {}, "2.1.0": {}, "3.0.0-beta.2": {}, "3.0.0-beta.10": {},
	})
	// What npm-pick-manifest chooses among them, with 2.0.0 as the latest.
	ranges = map[string]string{
		"^1.2.0": "1.9.0", "~1.2.3": "1.2.10", "1.2": "1.2.10", "1.x": "1.9.0", "^0.2.0": "0.2.1", "^0.0.3": "0.0.3", "*": "2.0.0",
		">2.0": "2.1.0", ">=1.0.0 <1.9": "1.2.10", "^0.3 || ^5": "0.3.0", "v1.2.3": "1.2.3", "^3": "", "next": "", "1 - 2": "2.0.0",
		"1.2.3 - 1.8": "1.2.10", ">= 2.1": "2.1.0", "^3.0.0-beta.1": "3.0.0-beta.10", ">2.1.0": "", "~1.10": "1.10.0", "!=1.2.3": "", "^9 ||": "2.0.0",
	}
)

func versions(manifests map[string]testutil.Object) map[string]json.RawMessage {
	listed := map[string]json.RawMessage{}
	for version, m := range manifests {
		listed[version], _ = json.Marshal(m)
	}
	return listed
}

func best(wanted string) string {
	return picker{tag: "latest"}.pick(&listing{Tags: map[string]string{"latest": "2.0.0"}, Versions: published}, wanted)
}

func TestBest(t *testing.T) {
	for wanted, want := range ranges {
		if got := best(wanted); got != want {
			t.Errorf("%s: got %q, want %q", wanted, got, want)
		}
	}
}

func FuzzSpec(f *testing.F) {
	for wanted := range ranges {
		f.Add("@team/demo@" + wanted)
	}
	f.Fuzz(func(t *testing.T, text string) {
		spec, err := ParseSpec(text)
		if err == nil && (strings.ContainsAny(spec.Name, "?#% ") || strings.Contains("/"+spec.Name, "/.")) {
			t.Errorf("%q could change the address that is asked", spec.Name)
		}
		if got := best(spec.Version); strings.Contains(got, "-") && !strings.Contains(spec.Version, "-") {
			t.Errorf("a range chose the pre-release %s", got)
		}
	})
}

// The registry is read from an npmrc in two ways, and npm is not asked when the stricter one is sure.
func FuzzNpmrc(f *testing.F) {
	for _, text := range []string{"registry=https://a.test/\n", "; note\r\nregistry = \"https://${HOST?}/\" # note\r\n", "[a]\nregistry=b"} {
		f.Add(text)
	}
	file := filepath.Join(f.TempDir(), "npmrc")
	f.Setenv("npm_config_userconfig", file)
	f.Setenv("npm_config_registry", "")
	f.Setenv("NPM_CONFIG_REGISTRY", "")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if strict, sure := registryIn(file); userSettings().get("registry") != strict && sure {
			t.Errorf("it is read as %q and as %q", strict, userSettings().get("registry"))
		}
	})
}

func TestTheVersionThatNpmPicks(t *testing.T) {
	l := &listing{Tags: map[string]string{"latest": "4.0.0", "next": "5.0.0-rc.1"}, Versions: versions(map[string]testutil.Object{
		"1.0.0": {}, "1.1.0": {"engines": map[string]string{"npm": ">=99"}},
		"2.0.0": {"deprecated": "old"}, "2.1.0": {"engines": map[string]string{"node": ">=22"}},
		"3.0.0": {"engines": map[string]string{"node": "^18 || >=20.1"}}, "3.1.0": {"deprecated": "broken"},
		"4.0.0": {"engines": map[string]string{"node": ">=22"}}, "5.0.0-rc.1": {},
	}), Time: map[string]string{"3.0.0": "2021-01-01T00:00:00Z", "3.1.0": "2021-01-01T00:00:00Z", "4.0.0": "2022-01-01T00:00:00Z"}}
	installed := func(program string) string { return map[string]string{"node": "v20.5.0", "npm": "10.0.0"}[program] }
	user(t, "")
	for asked, want := range map[[2]string]string{
		{"", ""}: "3.0.0", {"", "latest"}: "4.0.0", {"", "next"}: "5.0.0-rc.1", {"", "1"}: "1.0.0", {"", "2"}: "2.0.0", {"", "=3.1.0"}: "3.1.0", {"", "4.x"}: "4.0.0",
		{"tag=next", ""}: "5.0.0-rc.1", {"before=2020-06-01", "latest"}: "1.0.0", {"before=2020-06-01", "4.0.0"}: "", {"min-release-age=36500", "3"}: "",
	} {
		if got := (settings{asked[0]}).picker(installed).pick(l, asked[1]); got != want {
			t.Errorf("%q: got %q, want %q", asked, got, want)
		}
	}
}

func TestAScopeAndItsLoginInTheGlobalFile(t *testing.T) {
	dir := user(t, "registry=https://public.test/\nprefix=~/own\n//private.test/npm:username=me")
	testutil.WriteFiles(t, dir, map[string]string{"own/etc/npmrc": "registry=https://no.test/\n@team:registry=https://private.test/npm/\n//private.test/npm:_password=\"d29yZA==\"\n"})
	s := allSettings(t.Context())
	for spec, want := range map[Spec]string{
		{Name: "@team/x"}: "private.test Basic bWU6d29yZA==", {Name: "@team/x", Registry: "https://named.test"}: "private.test Basic bWU6d29yZA==",
		{Name: "x"}: "public.test ", {Name: "x", Registry: "https://named.test"}: "named.test ",
	} {
		if at, own, err := s.registryOf(t.Context(), spec); err != nil || at.Host+" "+s.authorisation(at) != want || own == (at.Host == "named.test") {
			t.Errorf("%v: got %v, %v, %v, want %q", spec, at, own, err, want)
		}
	}
}
