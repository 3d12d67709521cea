package npm

import "testing"

func TestWhatAListingAddsToItsPackage(t *testing.T) {
	for _, c := range []struct{ listed, own, want string }{
		{`{"scripts": {"postinstall": "sh x"}}`, `{}`, "an install script"},
		{`{"scripts": {"preinstall": "sh x"}, "Scripts": null}`, `{"scripts": {"preinstall": "true"}}`, "an install script"},
		{`{"bin": {"a": "test/data.txt"}}`, `{"bin": "cli.js", "directories": {"bin": "bin"}}`, "a program"},
		{`{"optionalDependencies": {"b": "^1"}}`, `{"devDependencies": {"b": "^1"}}`, "a dependency"},
		{`{"dependencies": {"b": "npm:c@1"}}`, `{"dependencies": {"b": "^1"}}`, "a dependency"},
		{`{"dependencies": {"b": "github:x/b"}}`, `{"dependencies": {"b": "^1"}}`, "a dependency"},
		{`{"dependencies": {"b": "*"}}`, `{"bundleDependencies": ["b"]}`, "a dependency"},
		{`{"scripts": {"install": "./true"}}`, `{"scripts": {"install": "true"}}`, "an install script"},
		{`{"bin": {"a": "test/a"}}`, `{"directories": {"bin": null}}`, "a program"},
		{`{"bin": {"a": "test/a"}}`, `{"bin": "cli.js", "directories": {"bin": "test"}}`, "a program"},

		{`{"scripts": {"install": "node-gyp rebuild", "test": "sh x"}}`, `{}`, ""},
		{`{"scripts": {"install": "tool a"}}`, `{"scripts": {"install": "./node_modules/.bin/tool a"}}`, ""},
		{`{"bin": {"a": "bin/cli.js"}}`, `{"bin": "./bin/cli.js"}`, ""},
		{`{"bin": {"a": "tools/a"}}`, `{"directories": {"bin": "./tools/"}}`, ""},
		{`{"dependencies": {"b": "git+https://github.com/a/b.git#v1", "c": "1", "d": "*"}, "bundleDependencies": ["d"]}`,
			`{"dependencies": {"b": "a/b#v1"}, "optionalDependencies": {"c": "1"}, "bundledDependencies": ["d"]}`, ""},
	} {
		if got := parseManifest(c.listed).Adds(c.own); got != c.want {
			t.Errorf("%s against %s: got %q, want %q", c.listed, c.own, got, c.want)
		}
	}
}
