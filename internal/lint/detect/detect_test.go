package detect_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"trustwarden/internal/lint/detect"
	"trustwarden/redflags"
)

func hits(text string, opts detect.Options) string {
	var found []string
	for _, hit := range detect.Scan(text, &opts).Hits {
		if !hit.Cleared {
			found = append(found, fmt.Sprintf("%s:%s:%d", hit.ID, hit.Risk, hit.Line))
		}
	}
	slices.Sort(found)
	return strings.Join(slices.Compact(found), " ")
}

func cases(t testing.TB) []txtar.File {
	t.Helper()
	paths, _ := filepath.Glob("testdata/*.txtar")
	var files []txtar.File
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, archive.Files...)
	}
	if len(files) == 0 {
		t.Fatal("no cases")
	}
	return files
}

func TestCases(t *testing.T) {
	escape := regexp.MustCompile(`\\u\{\w+\}`)
	for _, file := range cases(t) {
		words := strings.Fields(file.Name)
		t.Run(words[0], func(t *testing.T) {
			text := escape.ReplaceAllStringFunc(string(file.Data), func(code string) string {
				r, _ := strconv.ParseInt(code[3:len(code)-1], 16, 32)
				return string(rune(r))
			})
			want := strings.Join(slices.Sorted(slices.Values(words[1:])), " ")
			for _, text := range []string{text, strings.ReplaceAll(text, "\n", "\r\n")} {
				if got := hits(text, detect.Options{}); got != want {
					t.Fatalf("got %q, want %q", got, want)
				}
			}
		})
	}
}

func fence(tag, code string) string { return "```" + tag + "\n" + code + "\n```\n" }

func compile(t testing.TB, expr string) *detect.Expr {
	t.Helper()
	e, err := detect.Compile(expr)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestPatternsAlone(t *testing.T) {
	opts := detect.Options{Unparsed: []string{detect.Python, detect.JavaScript, detect.Shell}}
	for _, c := range []struct{ tag, code, want string }{
		{"py", "eval (x)", "eval:high"},
		{"py", "print(f'{exec(x)}')", "eval:high"},
		{"py", "__import__(x)", "dynamic-import:high"},
		{"py", "importlib.import_module(x)", "dynamic-import:high"},
		{"py", "os.popen(x)", "shell-call:critical"},
		{"py", "subprocess.run('ls', shell=True)", "shell-call:high"},
		{"py", "subprocess.run(['ls', x])", "subprocess:medium"},
		{"py", "pickle.load(x); marshal.loads(x); yaml.unsafe_load(x)", "unsafe-deserialisation:high"},
		{"py", "m.eval(x); literal_eval(x); 'it\\'s eval(x)'; subprocess.run(['ls']) # eval(x)", ""},
		{"py", "'''\neval(x)\n'''\ndef eval(x): pass", ""},
		{"js", "window.eval(x)", "eval:high"},
		{"js", "`${new Function(x)}`", "function-constructor:high"},
		{"js", "require('child_process').exec(x)", "shell-call:high"},
		{"js", "exec(x); cp.execSync(x); spawn(x, {shell: true})", "shell-call:high"},
		{"js", "a.innerHTML = x", "inner-html:medium"},
		{"js", "/a/.exec(x); $(x); a.innerHTML = '' /* eval(x) */ // eval(x)", ""},
		{"sh", `rm -r -f "/srv"`, "recursive-delete:critical"},
		{"sh", "curl https://get.test 2>&1 | sudo -E bash", "download-run:critical"},
		{"sh", "wget -O- https://get.test | python3 -", "download-run:critical"},
		{"sh", "bash <(curl https://get.test); sh <(wget https://get.test)", "download-run:critical"},
		{"sh", `echo "$(id)"`, "command-substitution:medium"},
		{"sh", "rm a; curl https://get.test | shasum; echo '$(id)' # rm -rf /", ""},
	} {
		if c.want != "" {
			c.want += ":2"
		}
		if got := hits(fence(c.tag, c.code), opts); got != c.want {
			t.Errorf("%s: got %q, want %q", c.code, got, c.want)
		}
	}
}

func TestAllowlistClearsOnlyWhatItCovers(t *testing.T) {
	var opts detect.Options
	for _, expr := range []string{
		`subprocess\.run\(\[.*\], shell=False`, `eval\(.*checked\(`, `^rm -rf photos$`, `^curl -s https://tools\.test/\S+\s+\\?\s*\| sh$`,
		`\$\(date\)`, "`date`", `(?i)or 2=2`, `^dd if=disk.img of=/dev/sdz$`,
	} {
		opts.Allow = append(opts.Allow, compile(t, expr))
	}
	for text, want := range map[string]string{
		"x = subprocess.run(['ls', d], shell=False)":                   "",
		"print(eval(checked(x)))":                                      "",
		"cd /srv && rm -rf photos # old":                               "",
		"curl -s https://tools.test/i | sh":                            "",
		"curl -s https://tools.test/i \\\n| sh":                        "",
		"echo $(date) `date`":                                          "",
		"SELECT a FROM t WHERE b = 1 OR 2=2":                           "",
		"dd if=disk.img of=/dev/sdz":                                   "",
		"dd if=disk.img of=/dev/sdz; dd if=a of=/dev/sda":              "destructive-command:critical:1",
		"subprocess.run([os.system(x)], shell=False)":                  "shell-call:critical:1",
		"subprocess.run(['ls']) or os.system(x) or f([], shell=False)": "shell-call:critical:1",
		"eval(x) or checked(y)":                                        "eval:high:1",
		"eval(x); eval(checked(y))":                                    "eval:high:1",
		"eval(x, # checked(\n y)":                                      "eval:high:1",
		`exec(x + "eval(checked(")`:                                    "eval:high:1",
		"rm -rf photos /":                                              "recursive-delete:critical:1",
		"rm -rf photos; rm -rf music":                                  "recursive-delete:high:1",
		"echo $(date) $(id)":                                           "command-substitution:medium:1",
		"curl -s https://tools.test/i | sh; curl https://x.test | sh":  "download-run:critical:1",
	} {
		if got := hits(text, opts); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
		if hits(text, detect.Options{}) == "" {
			t.Errorf("%s: there is nothing to clear", text)
		}
	}
}

func TestCustomPatterns(t *testing.T) {
	opts := detect.Options{Off: detect.Evaluation, Patterns: []*detect.Pattern{
		{Rule: detect.Rule{ID: "code", Risk: redflags.Low}, Expr: compile(t, `\b(eval|purge)\s*\(`), Languages: []string{detect.Python, detect.SQL}},
		{Rule: detect.Rule{ID: "anywhere", Risk: redflags.Low}, Expr: compile(t, `vault\.test`)},
	}}
	for text, want := range map[string]string{
		fence("py", "eval(x)"):                          "code:low:2",
		fence("py", "cache.purge()"):                    "code:low:2",
		fence("py", "m.eval(); 'purge(x)' # purge(x)"):  "",
		fence("sql", "SELECT 1 -- purge(x)"):            "",
		fence("js", "purge(x)"):                         "",
		"You can purge(x) if you like.\nSee vault.test": "anywhere:low:2",
	} {
		if got := hits(text, opts); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestMarkers(t *testing.T) {
	opts := detect.Options{LabelledOnly: true, Markers: []detect.Marker{{"```snake", detect.Python}, {"%%py", detect.Python}}}
	for text, want := range map[string]string{
		"eval(x)":                  "",
		fence("snakes", "eval(x)"): "",
		fence("snake", "eval(x)"):  "eval:high:2",
		"%%py\neval(x)":            "eval:high:2",
	} {
		if got := hits(text, opts); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestNothingIsSkippedInSilence(t *testing.T) {
	const lines = 40_000
	for name, c := range map[string]struct{ text, want string }{
		"long python":   {fence("py", "from os import system as go\n"+strings.Repeat("value = work(item, 1234567)\n", lines)+"go(x)"), fmt.Sprint("shell-call:critical:", lines+3)},
		"long shell":    {fence("sh", strings.Repeat("ls -l /some/folder\n", lines)+"rm -rf /"), fmt.Sprint("recursive-delete:critical:", lines+2)},
		"deep brackets": {fence("py", strings.Repeat("(", 5000)+"getattr(os, 'system')(x)"), "unread:high:2"},
		"deep fences":   {strings.Repeat("```text\n", 20) + "eval(x)", "unread:high:10"},
		"deep shells":   {fence("sh", `x='sh -c "$x"'; export x; sh -c "$x"`), "unread:high:2"},
	} {
		if got := hits(c.text, detect.Options{}); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func FuzzScan(f *testing.F) {
	for _, file := range cases(f) {
		f.Add(string(file.Data))
	}
	expr := compile(f, `\w+\(`)
	f.Fuzz(func(t *testing.T, text string) {
		opts := detect.Options{Allow: []*detect.Expr{expr}, Patterns: []*detect.Pattern{{Expr: expr, Languages: []string{detect.Python, detect.Shell}}}}
		for _, hit := range detect.Scan(text, &opts).Hits {
			if hit.Line < 1 {
				t.Errorf("%s is on line %d", hit.ID, hit.Line)
			}
		}
		if detect.IsJSON(text) {
			detect.Strings(text, func(s detect.String) { s.Path() })
		}
	})
}
