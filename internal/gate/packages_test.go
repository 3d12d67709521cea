package gate_test

import (
	"testing"
	"time"

	"trustwarden/internal/testutil"
)

func TestRecordedPackagesAreComparedWithTheirLatestRelease(t *testing.T) {
	p := newProject(t, files{policyFile: loose + "min_release_age = '7d'\n"})
	registries := testutil.NewRegistries(t)
	publish := func(name, version, date string) {
		registries.Publish(date, files{"package.json": `{"name": "` + name + `", "version": "` + version + `", "bin": "main.js"}`, "main.js": "console.log(1)\n"})
	}
	const old = "2020-01-02T03:04:05Z"
	publish("still", "1.0.0", old)
	publish("young", "1.0.0", old)
	registries.Upload("tool", "1.0", "", files{"tool.py": "print(1)\n"})
	for _, target := range []string{"npm:still", "npm:young", "pypi:tool"} {
		quietly(t, 0, "vet", target, "--record")
	}
	p.Commit(nil)
	if r := p.gate(0); r.Decided != 3 {
		t.Errorf("got %+v", r)
	}
	publish("young", "1.0.1", time.Now().Add(-72*time.Hour).UTC().Format(time.RFC3339))
	registries.Upload("tool", "1.1", "", files{"tool.py": "print(2)\n"})
	contains(t, quietly(t, 1, "revet", "--all", "--policy", policyFile, "--format", "markdown"),
		"of 3 pins, 1 up to date, 2 for you to look at", "policy.toml:3 holds it until", "unread-change")
	contains(t, quietly(t, 2, "revet", "--all", "--accept", "unread-change=fine"), "--accept is about one extension")
}
