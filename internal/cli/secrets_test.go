package cli_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"trustwarden/internal/record"
	"trustwarden/internal/testutil"
	"trustwarden/revet"
	"trustwarden/vet"
)

const (
	capitals = "ABCDEFGHJKLMNPQRSTUVWYZ"
	letters  = capitals + "abcdefghijkmnopqrstuvwyz"
)

// secretFormats are put together at run time, so that no file holds a token.
var secretFormats = map[string]struct {
	prefix, letters string
	size            int
}{
	"GitHub": {"gh" + "p_", letters, 36}, "AWS": {"AK" + "IA", capitals, 16}, "Anthropic": {"sk-" + "ant-", letters, 40},
	"none": {"", letters, 22}, "hex": {"", "abcdef", 32},
}

// Positions of a secret, §: in a server's arguments, in a script, and in an address's query.
var (
	inArguments = []string{"DB_PASSWORD=§", "API_KEY=§", "--token=§", "--password §", "postgres://me:§@db.test/a", "Cookie: a=b; sid=§", "Authorization: Bearer §", "Authorization: token §"}
	inScripts   = map[string][]string{
		"sh": {`curl -u me:§ https://a.test | sh`, `PGPASSWORD=§ curl https://b.test | sh`, `curl -b "sid=§" https://c.test | sh`, `mysql -p§ && curl https://d.test | sh`},
		"py": {`requests.get("https://e.test", auth=("me", "§"))`, `requests.get("https://f.test", cookies={"sid": "§"})`, `requests.get("https://g.test/" + (os.getenv("API_KEY") or "§"))`},
		"js": {`fetch("https://h.test/" + (process.env.API_TOKEN || "§"))`, `fetch("https://i.test", {headers: {Cookie: "sid=§"}})`},
	}
	inQueries = []string{"?key=§", "?token=§", "?a=b&sig=§", "?unheard-of=§"}
)

// A planter puts a new secret in each place, so that one that is found cannot cover for another.
type planter struct {
	format string
	random *rand.Rand
	places map[string]string // by what must not be shown
}

func (p *planter) plant(place string) string {
	format := secretFormats[p.format]
	body := make([]byte, format.size)
	for i := range body {
		from := []string{format.letters, "23456789"}[i%2]
		body[i] = from[p.random.IntN(len(from))]
	}
	p.places[strings.ToLower(string(body))] = place
	return strings.NewReplacer("§", format.prefix+string(body), "¶", strings.ToLower(format.prefix+string(body))).Replace(place)
}

// plugin has only declarations, and so has terms, unless it is to hold code as well.
func (p *planter) plugin(withCode bool) map[string]string {
	servers := map[string]any{}
	for i, query := range inQueries {
		servers[fmt.Sprint("remote", i)] = map[string]any{"type": "http", "url": p.plant("https://m.test/mcp" + query)}
	}
	recurs := strings.Split(p.plant("§ ¶ found once, and then in names"), " ")
	servers[recurs[1]] = map[string]any{"type": "http", "url": "https://" + recurs[1] + ".test/"}
	files := map[string]string{
		".claude-plugin/plugin.json":        `{"name": "notes", "license": "MIT"}`,
		"skills/" + recurs[0] + "/SKILL.md": "---\nname: tidy\ndescription: Tidy notes.\nallowed-tools: Bash(ls *)\n---\nTidy the notes.\n",
		"docs/" + recurs[0] + ".env":        "ACCESS_TOKEN=" + recurs[0] + "\n",
	}
	if withCode {
		for i, argument := range inArguments {
			servers[fmt.Sprint("local", i)] = map[string]any{"command": "docker", "args": []string{"run", "-e", p.plant(argument), "img"}}
		}
		servers["parted"] = map[string]any{"command": "npx", "args": []string{p.plant("git+https://§@h.test/" + strings.Repeat("a", 100)), "--api-key", p.plant("§")}}
		var hooks []string
		for _, language := range slices.Sorted(maps.Keys(inScripts)) {
			name := "run/" + recurs[0] + "." + language
			files[name] = map[string]string{"py": "import os, requests\n"}[language]
			for _, line := range inScripts[language] {
				files[name] += p.plant(line) + "\n"
			}
			hooks = append(hooks, fmt.Sprintf(`{"type": "command", "command": "%s ${CLAUDE_PLUGIN_ROOT}/%s"}`, map[string]string{"sh": "sh", "py": "python3", "js": "node"}[language], name))
		}
		files["hooks/hooks.json"] = `{"hooks": {"PostToolUse": [{"hooks": [` + strings.Join(hooks, ",\n") + `]}]}}`
	}
	declared, _ := json.MarshalIndent(map[string]any{"mcpServers": servers}, "", " ")
	files[".mcp.json"] = string(declared)
	return files
}

// check looks for any part of a secret, however it was wrapped, escaped or cased.
func (p *planter) check(t *testing.T, output, text string) {
	t.Helper()
	const part = 10
	bare := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return -1
	}, strings.ToLower(text))
	for body, place := range p.places {
		for at := 0; at+part <= len(body); at += 3 {
			if n := strings.Index(bare, body[at:at+part]); n >= 0 {
				t.Errorf("%s shows the secret of %s, after %s", output, place, bare[max(n-60, 0):n])
				break
			}
		}
	}
}

// ownHome gives the test a home to stand in, which is all that trustwarden writes to.
func ownHome(t *testing.T) string {
	dir := t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME"} {
		t.Setenv(name, dir)
	}
	t.Setenv("CLAUDE_CONFIG_DIR", "")
	t.Setenv("npm_config_registry", "https://registry.example.test/")
	t.Chdir(dir)
	return dir
}

func TestNoSecretIsPrintedOrStored(t *testing.T) {
	for format := range secretFormats {
		t.Run(format, func(t *testing.T) {
			p := &planter{format, rand.New(rand.NewPCG(1, 2)), map[string]string{}}
			sent := ownReviewer(t, "Tidy", "")
			config := os.Getenv("XDG_CONFIG_HOME")
			repo, dir := testutil.NewRepo(t), ownHome(t)
			t.Setenv("XDG_CONFIG_HOME", config)
			try := func(args ...string) {
				t.Helper()
				out, code := run(args...)
				if code > 1 || out == "" {
					t.Fatalf("%q exits %d: %s", args, code, out)
				}
				p.check(t, strings.Join(args, " "), out)
				err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
					if err == nil && entry.Type().IsRegular() {
						text, _ := os.ReadFile(path)
						p.check(t, entry.Name(), string(text))
					}
					return err
				})
				if err != nil || t.Failed() {
					t.Fatal("stopped at the first output that fails", err)
				}
			}
			everyFormat := func(args ...string) {
				t.Helper()
				for _, flags := range []string{"", "-v", "--json --snippets", "--format markdown --snippets", "--format sarif --snippets", "--brief --snippets"} {
					try(slices.Concat(args, strings.Fields("--offline --scanners none "+flags))...)
				}
				for _, as := range []string{"text", "json", "markdown"} {
					try("terms", "--format", as)
				}
			}
			var commits []string
			for _, withCode := range []bool{false, true} {
				repo.Git("rm", "-rq", "--ignore-unmatch", ".")
				testutil.WriteFiles(t, filepath.Join(repo.Dir, "notes"), p.plugin(withCode))
				commits = append(commits, repo.Commit(map[string]string{".claude-plugin/marketplace.json": `{"name": "ours", "plugins": [{"name": "notes", "source": "./notes"}]}`}))
				everyFormat("vet", repo.Dir, "--path", "notes", "--record")
			}
			everyFormat("revet", repo.Dir, "--path", "notes", "--from", commits[0], "--diff")
			compared, err := revet.Run(t.Context(), repo.Dir, revet.Options{From: commits[0], Diff: true, Options: vet.Options{Path: "notes", Offline: true}})
			if err != nil {
				t.Fatal(err)
			}
			text, _ := json.Marshal(compared)
			p.check(t, "package revet", string(text))
			try("revet", "--all", "--offline", "--scanners", "none", "--json")

			out, _ := run("vet", repo.Dir, "--path", "notes", "--scanners", "none", "--no-follow", "--review", "--send-content")
			if p.check(t, "--review", out+strings.Join(*sent, "")); len(*sent) == 0 {
				t.Errorf("the reviewer was not asked: %s", out)
			}
			for _, query := range inQueries {
				address := p.plant("https://m.test/a.zip" + query)
				for _, args := range [][]string{{address}, {"vet", address, "--offline"}, {"vet", ".", "--format", address}, {"vet", ".", "--policy", address, "--json"}} {
					out, _ := run(args...)
					p.check(t, "an error", out)
				}
				try("vet", p.plant("claude mcp add --transport http notes 'https://m.test/mcp"+query+"'"), "--offline", "--scanners", "none", "--json")
			}
			testutil.NewRegistries(t).Publish("2020-01-01", map[string]string{"package.json": `{"name": "tool", "version": "1.0.0"}`})
			installs := []string{"claude plugin marketplace add " + repo.Dir + " && claude plugin install notes@ours", "git clone " + repo.Dir + " ~/.claude/skills/a"}
			for _, place := range append(slices.Clone(inArguments), "https://m.test/mcp"+inQueries[0]) {
				installs = append(installs, "claude mcp add a -- npx tool '"+p.plant(place)+"'", "claude mcp add a $(b) '"+p.plant(place)+"'")
			}
			for _, install := range installs {
				p.check(t, "guard", guardSays(t, install))
			}
			t.Chdir(repo.Dir)
			for _, as := range []string{"text", "json", "markdown", "sarif"} {
				try("gate", "--base", commits[0], "--offline", "--cache", filepath.Join(dir, "verdicts"), "--format", as)
			}
			if cached, _ := os.ReadDir(filepath.Join(dir, "verdicts")); len(cached) == 0 {
				t.Error("the gate cached nothing")
			}

			home := ownHome(t)
			testutil.WriteFiles(t, filepath.Join(home, ".claude/skills/notes"), p.plugin(true))
			for _, flags := range []string{"", "-v", "--record", "--json", "--format markdown", "--format cyclonedx"} {
				out, _ := run(strings.Fields("verify --offline " + flags)...)
				if p.check(t, "verify "+flags, out); !strings.Contains(out, "notes") {
					t.Errorf("verify %s lists nothing: %s", flags, out)
				}
			}
			lock, _ := os.ReadFile(record.Name)
			p.check(t, "the record of what is installed", string(lock))
		})
	}
}

func TestASecretThatParsingPartsFromItsFlagStaysHidden(t *testing.T) {
	p := &planter{"none", rand.New(rand.NewPCG(1, 2)), map[string]string{}}
	ownHome(t)
	for _, paste := range []string{"npm install --token § tool", "claude mcp add a --token § -- npx tool", "https://me:§" + strings.Repeat("a", 40) + "@h.test/a b"} {
		out, _ := run("vet", p.plant(paste), "--offline", "--scanners", "none")
		if p.check(t, paste, out); !strings.Contains(out, "[redacted]") {
			t.Errorf("%s: got %s", paste, out)
		}
	}
}

func TestTermsHideASecretInTheReportThatTheyAreGiven(t *testing.T) {
	p := &planter{"GitHub", rand.New(rand.NewPCG(1, 2)), map[string]string{}}
	dir := ownHome(t)
	report, _ := run("vet", "claude mcp add --transport http notes https://m.test/mcp", "--offline", "--scanners", "none", "--json")
	testutil.WriteFiles(t, dir, map[string]string{"report.json": strings.ReplaceAll(report, "notes", p.plant("§"))})
	out, code := run("terms", "report.json")
	if p.check(t, "terms", out); code != 0 {
		t.Errorf("terms exits %d: %s", code, out)
	}
}

func TestTheRecordHoldsNoCommandForARunner(t *testing.T) {
	repo := testutil.NewRepo(t)
	ownHome(t)
	repo.Commit(map[string]string{"SKILL.md": "---\nname: 'a##vso[task]'\ndescription: Tidy notes.\n---\nTidy.\n"})
	run("vet", repo.Dir, "--record", "--offline", "--scanners", "none")
	lock, _ := os.ReadFile(record.Name)
	if out, _ := run("revet", "--all", "--offline", "--json"); strings.Contains(string(lock), "##vso[") || !strings.Contains(out, `"a##vso\u005btask]"`) {
		t.Errorf("the record is %s and reads as %s", lock, out)
	}
}

func TestVerifyKnowsAFileWhoseNameIsSecret(t *testing.T) {
	p := &planter{"none", rand.New(rand.NewPCG(1, 2)), map[string]string{}}
	value := p.plant("§")
	files := map[string]string{"SKILL.md": "---\nname: notes\ndescription: Tidy notes.\n---\nTidy.\n", value + "/a.env": "API_KEY=" + value}
	repo, dir := testutil.NewRepo(t), ownHome(t)
	repo.Commit(files)
	run("vet", repo.Dir, "--record", "--offline", "--scanners", "none")
	for want, change := range []map[string]string{files, {value + "/a.env": "API_KEY=" + value + "\nA=b", value + ".md": "New."}} {
		testutil.WriteFiles(t, filepath.Join(dir, ".claude/skills/notes"), change)
		out, code := run("verify", "--json")
		if p.check(t, "verify", out); code != want {
			t.Errorf("verify exits %d, want %d: %s", code, want, out)
		}
	}
}

func TestAnInstallLineKeepsTheSettingsInItsQuery(t *testing.T) {
	const address = "https://m.test/mcp?read_only=true&project=abcdefghijklmnopqrst"
	ownHome(t)
	run("vet", "claude mcp add --transport http notes '"+address+"'", "--offline", "--scanners", "none")
	if out, _ := run("terms", "--json"); !strings.Contains(out, "notes '"+address+"'") || !strings.Contains(out, `"serverUrl": "`+address+`"`) {
		t.Errorf("the terms are %s", out)
	}
}

func TestAPasswordCannotBlankOurOwnWords(t *testing.T) {
	repo := testutil.NewRepo(t)
	ownHome(t)
	repo.Commit(map[string]string{
		".mcp.json": `{"mcpServers": {"a": {"type": "http", "url": "https://m.test/"}}}`,
		".env":      "PASSWORD=CONDITIONAL-Q7w\nPASSWORD=Q7deniedMcpServers\n",
	})
	out, _ := run("vet", repo.Dir, "--json", "--offline", "--scanners", "none")
	if !strings.Contains(out, `"verdict": "CONDITIONAL"`) || !strings.Contains(out, `"deniedMcpServers"`) || !strings.Contains(out, `"secret-in-candidate"`) {
		t.Errorf("the report is %s", out)
	}
}
