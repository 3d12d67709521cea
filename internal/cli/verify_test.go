package cli_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"trustwarden/internal/record"
	"trustwarden/internal/testutil"
)

func expect(t *testing.T, code int, command string, wants ...string) string {
	t.Helper()
	out, got := run(strings.Fields(command)...)
	for _, want := range wants {
		if !strings.Contains(strings.Join(strings.Fields(out), " "), want) {
			t.Errorf("%s does not say %q: %s", command, want, out)
		}
	}
	if got != code {
		t.Errorf("%s exits %d, want %d: %s", command, got, code, out)
	}
	return out
}

func TestNoSecretOfAnInstalledServerIsPrintedOrStored(t *testing.T) {
	for format := range secretFormats {
		t.Run(format, func(t *testing.T) {
			p := &planter{format, rand.New(rand.NewPCG(3, 4)), map[string]string{}}
			dir := ownHome(t)
			servers := testutil.Object{
				"values": testutil.Object{"command": "sums", "env": testutil.Object{"UNHEARD_OF": p.plant("§"), "DB": p.plant("postgres://me:§@db.test/a")}},
				"header": testutil.Object{"url": "https://m.test/mcp", "headers": testutil.Object{"X-Unheard-Of": p.plant("Custom §")}},
				"path":   testutil.Object{"url": p.plant("https://m.test/s/§/mcp")},
				"word":   testutil.Object{"command": "sums", "args": []string{p.plant("§")}},
				"oauth":  testutil.Object{"url": "https://m.test/mcp", "oauth": testutil.Object{"clientSecret": p.plant("§")}},
				"fails":  testutil.Object{"command": "sh", "args": []string{"-c", p.plant(inScripts["sh"][0])}},
			}
			for i, query := range inQueries {
				servers[fmt.Sprint("remote", i)] = testutil.Object{"url": p.plant("https://m.test/mcp" + query)}
			}
			for i, argument := range inArguments {
				servers[fmt.Sprint("local", i)] = testutil.Object{"command": "docker", "args": []string{"run", "-e", p.plant(argument), "img"}}
			}
			config, _ := json.Marshal(testutil.Object{"mcpServers": servers})
			testutil.WriteFiles(t, dir, map[string]string{".cursor/mcp.json": string(config), ".codex/config.toml": p.plant("key = §\n[§")})
			commands := []string{"verify -v", "verify --record --offline", "verify --json", "verify --format markdown", "verify --format cyclonedx"}
			for name := range servers {
				commands = append(commands, "vet "+name+" --offline --scanners none --json --snippets")
			}
			for _, command := range commands {
				p.check(t, command, expect(t, 1, command))
			}
			lock, _ := os.ReadFile(record.Name)
			if p.check(t, record.Name, string(lock)); strings.Count(string(lock), "unreviewed = true") != len(servers) {
				t.Errorf("not every server was recorded: %s", lock)
			}
		})
	}
}

func TestAnInstalledPackageIsAdoptedAndFollowed(t *testing.T) {
	registries := testutil.NewRegistries(t)
	t.Chdir(os.Getenv("HOME"))
	publish := func(version, code string) {
		registries.Publish("2020-01-01T00:00:00Z", map[string]string{
			"package.json": `{"name": "sums", "version": "` + version + `", "license": "MIT", "bin": "a.js"}`, "a.js": code,
		})
	}
	publish("1.0.0", "console.log(1)\n")
	testutil.WriteFiles(t, ".", map[string]string{".codex/config.toml": "[mcp_servers.adder]\ncommand = 'npx'\nargs = ['-y', 'sums@1.0.0']\n"})
	expect(t, 0, "verify --record --offline", "adder is recorded by its digest alone")
	expect(t, 0, "revet --all --scanners none", "skipped adder")
	expect(t, 2, "revet adder", "nothing says where it came from")
	expect(t, 0, "verify --record --json", `"recorded": "sums@1.0.0"`, `"unreviewed": true`, `"not_installed": []`)
	expect(t, 0, "verify --format cyclonedx", `"purl": "pkg:npm/sums@1.0.0"`, `"name": "trustwarden:host", "value": "codex"`)

	publish("1.1.0", "console.log(2)\n")
	expect(t, 1, "revet --all --scanners none", "HOLD sums", "revet --scanners=none sums --diff")
	expect(t, 0, "revet sums --scanners none --to 1.0.0 --fail-on hold", "identical")
	expect(t, 1, "revet sums --scanners none --diff", "console.log(2)")
	var now struct{ To string }
	if err := json.Unmarshal([]byte(expect(t, 1, "revet sums --scanners none --json", `"verdict": "HOLD"`)), &now); err != nil {
		t.Fatal(err)
	}
	expect(t, 0, "revet sums --scanners none --fail-on hold --record --accept unread-change=read --sha "+now.To)
	expect(t, 1, "verify", "it starts sums@1.0.0, and the pin is sums@1.1.0")
}
