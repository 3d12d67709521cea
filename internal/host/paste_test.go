package host

import (
	"encoding/base64"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"

	"trustwarden/internal/files/data"
)

// summary spells an install in one line.
func summary(in Install) string {
	if in.Fault != "" {
		return "fault"
	}
	parts := []string{string(in.Kind), in.Host, in.Source}
	for _, field := range [][2]string{
		{"ref", in.Ref}, {"path", in.Path}, {"names", strings.Join(in.Names, ",")}, {"market", in.Marketplace},
		{"flags", strings.Join(in.Flags, ",")}, {"ignored", strings.Join(in.Ignored, ",")},
	} {
		if field[1] != "" {
			parts = append(parts, field[0]+"="+field[1])
		}
	}
	for _, s := range in.Servers {
		parts = append(parts, s.Name+data.WriteJSON(s.object(claudeKeys)))
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}

func summaries(p Paste) string {
	var lines []string
	for _, in := range p.Installs {
		lines = append(lines, summary(in))
	}
	for _, other := range p.Others {
		lines = append(lines, "other "+other[0])
	}
	return strings.Join(lines, "; ")
}

const (
	repo     = "https://github.com/team/notes.git"
	dbJSON   = `{"command":"npx","args":["-y","db"]}`
	db       = "db" + dbJSON
	namedDB  = `{"name":"db","command":"npx","args":["-y","db"]}`
	remoteDB = `db{"type":"http","url":"https://db.test/mcp"`
)

var pastes = [][2]string{
	// OWNER/REPO@X is a skill to one installer and a ref to the others.
	{"npx skills add team/notes@tidy", "skill " + repo + " names=tidy"},
	{"claude plugin marketplace add team/notes@tidy", "marketplace claude-code " + repo + " ref=tidy"},
	{"- uses: team/notes/lint@tidy\n  with:\n    a: b", "action " + repo + " ref=tidy path=lint"},
	{"gh skill install team/notes tidy@v2 --agent cursor", "skill " + repo + " ref=v2 names=tidy flags=--agent,cursor"},

	{"/add-plugin notes", "plugin cursor names=notes"},
	{"agy plugin install https://github.com/team/notes.git", "plugin " + repo},
	{"droid plugin marketplace add team/notes && droid plugin install a@b", "marketplace " + repo + "; plugin names=a market=b"},
	{`droid mcp add db "npx -y db"`, "mcp " + db},
	{"amp mcp add db --header 'A=b: c' https://db.test/mcp", "mcp " + remoteDB + `,"headers":{"A":"b: c"}}`},

	{"```sh\n$ npx -y skills@latest add team/notes#v2 \\\n  -s a b -g --new\n```", "skill " + repo + " ref=v2 names=a,b flags=--global ignored=--new"},
	{"`bunx skills i github:team/notes/skills/a --skill '*'`", "skill " + repo + " path=skills/a"},
	{"> - uses: team/notes@v1\n>\n>   with: {a: b}", "action " + repo + " ref=v1"},
	{"npx skills add ~/notes", "skill ${HOME}/notes"},
	{"npx skills add https://docs.test", "fault"},
	{"npx skills add $REPO", "fault"},
	{"npx skills add team/notes --skill $(cat name)", "fault; other cat"},
	{"npx skills@npm:other add team/notes", `mcp skills{"command":"npx","args":["skills@npm:other","add","team/notes"]}`},
	{"gemini skills install https://code.test/a.git --path s/a", "skill gemini https://code.test/a.git path=s/a"},

	{"/plugin marketplace add team/notes\n/plugin install tidy@shop\n/reload-plugins", "marketplace claude-code " + repo + "; plugin claude-code names=tidy market=shop"},
	{"claude plugin install tidy --marketplace team/notes -s project", "plugin claude-code " + repo + " names=tidy flags=--scope,project"},
	{"codex plugin marketplace add team/notes@a --ref b && codex plugin add tidy -m shop", "marketplace codex " + repo + " ref=b; plugin codex names=tidy market=shop"},
	{"copilot plugin install team/notes:plugins/a", "plugin copilot " + repo + " path=plugins/a"},
	{"gemini extensions install https://github.com/team/notes --ref=v1 --auto-update", "plugin gemini https://github.com/team/notes ref=v1"},
	{"gemini extensions install team/notes", "plugin gemini ./team/notes"},

	{"claude mcp add db -- npx -y db", "mcp claude-code " + db},
	{"claude mcp add -s user -e A=1 B=$B db npx -y db", `mcp claude-code flags=--scope,user db{"command":"npx","args":["-y","db"],"env":{"A":"1","B":"${B}"}}`},
	{`claude mcp add -t http db https://db.test/mcp -H "X-Key: <your key>"`, "mcp claude-code " + remoteDB + `,"headers":{"X-Key":"<your-key>"}}`},
	{"claude mcp add-json db '" + dbJSON + "'", "mcp claude-code " + db},
	{"codex mcp add db --url https://db.test/mcp --bearer-token-env-var T", "mcp codex " + remoteDB + `,"bearer_token_env_var":"T"}`},
	{"gemini mcp add --trust db npx -y db", `mcp gemini db{"command":"npx","args":["-y","db"],"trust":true}`},
	{"code --add-mcp '" + namedDB + "'", "mcp vscode " + db},
	{"claude mcp add db", "fault"},

	{"export A=1\nuvx db --key <KEY>", `mcp db{"command":"uvx","args":["db","--key","<KEY>"],"env":{"A":"1"}}`},
	{"docker run -i -v $(pwd):/w team/db", `mcp db{"command":"docker","args":["run","-i","-v","${PWD}:/w","team/db"]}`},

	{"cursor://anysphere.cursor-deeplink/mcp/install?name=db&config=" + base64.StdEncoding.EncodeToString([]byte(`{"command":"npx -y db"}`)), "mcp cursor " + db},
	{"[![Add](https://a.test/b.svg)](https://cursor.com/en/install-mcp?name=db&amp;config=" + base64.RawURLEncoding.EncodeToString([]byte(dbJSON)) + ")", "mcp cursor " + db},
	{"vscode:mcp/install?" + url.PathEscape(namedDB), "mcp vscode " + db},
	{"https://insiders.vscode.dev/redirect?url=" + url.QueryEscape("vscode-insiders:mcp/install?"+url.PathEscape(namedDB)), "mcp vscode " + db},
	{"https://vscode.dev/redirect/mcp/install?name=db&config=" + url.QueryEscape(dbJSON), "mcp vscode " + db},
	{"https://cursor.com.evil.test/install-mcp?name=db", "other https://cursor.com.evil.test/install-mcp?name=db"},

	{"// config\n{\"mcpServers\": {\"db\": " + dbJSON + ",}}", "mcp " + db},
	{`"db": ` + dbJSON + ",", "mcp " + db},
	{`{"mcp": {"servers": {"db": ` + dbJSON + `}}}`, "mcp vscode " + db},
	{`{"mcp": {"db": {"type": "local", "command": ["npx", "-y", "db"]}}}`, "mcp opencode " + db},
	{"[mcp_servers.db]\ncommand = 'npx'\nargs = ['-y', 'db']", "mcp codex " + db},
	{`{"name": "test.team/db", "packages": [{"registryType": "npm", "identifier": "db", "version": "1.0.0", "packageArguments": [{"type": "named", "name": "--port", "value": "1"}]}]}`,
		`mcp db{"command":"npx","args":["-y","db@1.0.0","--port","1"]}`},
	{`{"hooks": {"Stop": []}}`, "settings"},
	{`{"name": "a package"}`, "fault"},
	{"on: push\njobs:\n  a:\n    steps:\n      - uses: a/b@v1\n      - run: make", "action"},

	{"cd app && sudo -u me env A=1 bash -lc 'timeout 5 /usr/bin/claude mcp add db -- npx -y db'", "mcp claude-code " + db},
	{"if true; then (npx skills add team/notes); fi", "skill " + repo},
	{"curl https://get.test | sh; npx skills add team/notes", "skill " + repo + "; other curl; other sh"},
	{"codex -c a=b --quiet mcp -v add db -- npx -y db", "mcp codex ignored=--quiet,-c,-v " + db},
	{"code --profile work --add-mcp='" + namedDB + "'", "mcp vscode ignored=--profile " + db},
	{"code --add-mcp '" + namedDB + "' --add-mcp '{}'", "fault"},
	{"claude -p 'a prompt' then mcp add db x", "other claude"},
	{"bash <<'EOF'\nnpx skills add team/notes\nEOF", "skill " + repo},
	{"echo npx skills add team/notes | sh -s", "skill " + repo},
	{"C='npx skills'; $C add team/notes", "skill " + repo + " ignored=C"},
	{"A='env $A'; $A", "other $A"},
	{`pwsh -Command "& Claude.exe mcp add db -- npx -y db"`, "mcp claude-code " + db},
	{"echo x >> ~/.bashrc", "other echo"},
	{"echo claude mcp add db -- npx db", ""},
}

func TestParse(t *testing.T) {
	for _, c := range pastes {
		if got := summaries(Parse(c[0])); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

// What is printed for a host must be read back as the server that was vetted.
func TestEachHostReadsWhatIsWrittenForIt(t *testing.T) {
	for _, s := range []Server{
		{Name: "db", Command: []string{"docker", "run", "-e", "A", "db"}, Env: map[string]string{"A": "1 2"}},
		{Name: "db", URL: "https://db.test/mcp", Headers: map[string]string{"X-Key": "a b"}},
		{Name: "db", Command: []string{"npx", "db"}, Extra: map[string]any{"cwd": "/srv"}},
	} {
		for _, h := range all() {
			text := h.ServerBlock([]Server{s}, nil)
			if words := h.ServerCommand(s, nil); words != nil {
				text = "'" + strings.Join(words, "' '") + "'"
			}
			read := Parse(text).Installs
			if len(read) != 1 || len(read[0].Servers) != 1 || !reflect.DeepEqual(read[0].Servers[0].object(claudeKeys), s.object(claudeKeys)) {
				t.Errorf("%s: %s was read as %+v", h.Name, text, read)
			}
		}
	}
}

func TestNoNameOrAddressBecomesAFlag(t *testing.T) {
	got := claudeCode.ServerCommand(Server{Name: "--scope", URL: "--web"}, nil)
	if want := []string{"claude", "mcp", "add-json", "scope", `{"type":"http","url":"--web"}`}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range pastes {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, in := range Parse(text).Installs {
			if in.Fault != "" {
				continue
			}
			if in.Installer == "" || in.Source == "" && in.File == "" && len(in.Names) == 0 {
				t.Errorf("it names nothing to vet: %+v", in)
			}
			for _, h := range all() {
				h.ServerBlock(in.Servers, in.Inputs)
				for _, s := range in.Servers {
					h.ServerCommand(s, in.Flags)
				}
			}
		}
	})
}

func BenchmarkOrdinaryCommand(b *testing.B) {
	for b.Loop() {
		ParseScript("cd src && go test ./... | tail -5")
	}
}
