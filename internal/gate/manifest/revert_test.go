package manifest_test

import (
	"slices"
	"strings"
	"testing"

	"trustwarden/internal/gate/manifest"
)

const (
	servers  = ".mcp.json"
	codex    = ".codex/config.toml"
	workflow = ".github/workflows/ci.yml"
	steps    = "jobs:\n  a:\n    steps:\n"
)

// In each case the entry to revert is the one whose name ends in x. "" means a refusal.
var cases = []struct{ file, old, text, want string }{
	{servers, "", `{"x": {"url": "b"}}`, `{}`},
	{servers, "", "\ufeff{\n  \"x\": {\"url\": \"b\"},\n  \"y\": {\"url\": \"c\"}\n}", "\ufeff{\n  \"y\": {\"url\": \"c\"}\n}"},
	{servers, "", "{\n  \"y\": {\"url\": \"c\"}, // ours\n  \"x\": {\"url\": \"b\"}\n}", "{\n  \"y\": {\"url\": \"c\"} // ours\n  \n}"},
	{servers, "", "{\n  // one, two,\n  \"x\": {\"url\": \"b\"}}", "{\n  // one, two,\n  }"},
	{servers, "", `{"y": {"url": "https://c"}, "x": {"url": "b"} ,}`, `{"y": {"url": "https://c"}, }`},
	{servers, "{\"x\": {\n\"url\":\"a\"}}", "{\"x\": {\"url\": \"b\"}}\r\n", "{\"x\": {\r\n\"url\":\"a\"}}\r\n"},
	{codex, "[mcp_servers.x]\nurl='a'", "[mcp_servers.x]\nurl = 'b'\n[mcp_servers.x.env]\nA = '1'\n\n# mine\n[other]\n", "[mcp_servers.x]\nurl='a'\n\n# mine\n[other]\n"},
	{codex, "", "a = 1\n\n[mcp_servers.x]\nurl = 'b'\n", "a = 1\n"},
	{codex, "", "mcp_servers = {x = {url = 'b'}, y = {url = 'c'}}\n", ""},
	{workflow, steps + "    - uses: a/x@1 # one\n", steps + "    - uses: 'a/x@2'\r\n", steps + "    - uses: 'a/x@1' # one\r\n"},
	{workflow, "", steps + "    - run: a\n    - name: b\n      uses: a/x@2\n      with:\n        c: d\n\n    # last\n    - run: e\n", steps + "    - run: a\n\n    # last\n    - run: e\n"},
	{workflow, "", steps + "    - uses: a/x@2\n", ""},
	{workflow, "", steps + "    - run: a\n    - run: b\n  c:\n    uses: a/x@2\n", ""},
}

func TestEntry(t *testing.T) {
	for _, c := range cases {
		entries := manifest.Parse(c.file, c.text)
		e := entries[slices.IndexFunc(entries, func(e manifest.Entry) bool { return strings.HasSuffix(e.Name, "x") })]
		if got, _, err := manifest.Revert(c.text, c.old, e); got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%q gives %q, %v; want %q", c.text, got, err, c.want)
		}
	}
}

func FuzzEntry(f *testing.F) {
	for _, c := range cases {
		f.Add(c.file, c.old, c.text)
	}
	f.Fuzz(func(t *testing.T, file, old, text string) {
		entries := manifest.Parse(file, text)
		for _, e := range entries {
			if got, _, err := manifest.Revert(text, old, e); err == nil && (got == text || len(manifest.Parse(file, got)) < len(entries)-1) {
				t.Errorf("%q became %q", text, got)
			}
		}
	})
}
