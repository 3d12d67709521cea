package refresh_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"trustwarden/internal/cli/refresh"
	"trustwarden/internal/testutil"
	"trustwarden/references"
)

const (
	hosts = `# Kept.
version = 1
checked = 2026-01-01
host = "The Host"

[[control]]
key = "a"
url = "SERVER/settings#a"
phrase = "permissions.deny"
checked = 2026-01-01

[[control]]
key = "b"
url = "SERVER/settings#b"
phrase = "disableShell"
checked = 2026-01-01
`
	scanners = `version = 1
checked = 2026-01-01

[[scanner]]
name = "lookout"
version = "1.9.0"
url = "SERVER/lookout"
releases = "SERVER/feed"
image = "images.test/lookout:v1.9.0"
install = "go install code.test/lookout/v1/cmd@v{version}"
checked = 2026-01-01
`
	both = "<title>Settings</title><code>permissions.<wbr>deny</code> and disableShell"
)

var today = time.Date(2099, 5, 5, 12, 0, 0, 0, time.UTC)

func feed(tags ...string) string {
	const before, after = `<entry><title>A release</title><link href="https://code.test/releases/tag/`, `"/></entry>`
	return `<feed xmlns="http://www.w3.org/2005/Atom">` + before + strings.Join(tags, after+before) + after + "</feed>"
}

// serve answers from pages, and with an error for any that is empty.
func serve(t *testing.T, pages map[string]string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if pages[r.URL.Path] == "" {
			w.WriteHeader(http.StatusBadGateway)
		}
		fmt.Fprint(w, pages[r.URL.Path])
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func setUp(t *testing.T, pages map[string]string) refresh.Options {
	dir, url := t.TempDir(), serve(t, pages)
	testutil.WriteFiles(t, dir, map[string]string{
		"hosts.toml": strings.ReplaceAll(hosts, "SERVER", url), "scanners.toml": strings.ReplaceAll(scanners, "SERVER", url),
	})
	return refresh.Options{Out: dir, Today: today}
}

func outcomes(t *testing.T, opts refresh.Options) (got, files string) {
	t.Helper()
	r, err := refresh.Run(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range r.Rows {
		got += " " + string(row.Outcome)
	}
	for _, name := range []string{"hosts.toml", "scanners.toml"} {
		text, _ := os.ReadFile(filepath.Join(opts.Out, name))
		files += string(text)
	}
	return got[1:], files
}

func TestOnlyTheRealPageChangesARow(t *testing.T) {
	for name, c := range map[string]struct {
		settings, feed, want string
		oldStamps            int
	}{
		"nothing new":    {both, feed("v1.9.0", "v2.0.0-rc.1", "v3.0.0;id"), "confirmed confirmed confirmed", 0},
		"a control gone": {"permissions.deny <script>disableShell</script>", feed("v1.10.0"), "confirmed dropped re-pinned", 0},
		"errors":         {"", "", "unread unread unread", 5},
		"login pages":    {`permissions.deny <input type="password">`, "<title>Sign in</title>", "unread unread unread", 5},
		"a soft error":   {"<title>Page not found</title>permissions.deny", feed("v1.8.0"), "unread unread unread", 5},
		"another page":   {"<title>The Host</title>Back soon.", feed("v1.9.0"), "unread unread confirmed", 3},
	} {
		t.Run(name, func(t *testing.T) {
			got, files := outcomes(t, setUp(t, map[string]string{"/settings": c.settings, "/lookout": "Lookout", "/feed": c.feed}))
			if got != c.want || strings.Count(files, "2026-01-01") != c.oldStamps || !strings.HasPrefix(files, "# Kept.") {
				t.Errorf("got %s, want %s:\n%s", got, c.want, files)
			}
		})
	}
}

func TestCheckWritesNothingAndADroppedControlCanReturn(t *testing.T) {
	pages := map[string]string{"/settings": "permissions.deny", "/lookout": "lookout", "/feed": feed("v1.9.1", "v2.1.0")}
	opts := setUp(t, pages)
	opts.Check = true
	if got, files := outcomes(t, opts); got != "confirmed dropped re-pinned" || strings.Contains(files, "2099") {
		t.Errorf("under --check, %s:\n%s", got, files)
	}
	opts.Check = false
	_, files := outcomes(t, opts)
	for _, want := range []string{"[[dropped]]\nkey = \"b\"", `version = "2.1.0"`, "lookout:v2.1.0", "lookout/v2/cmd"} {
		if !strings.Contains(files, want) {
			t.Errorf("want %s in:\n%s", want, files)
		}
	}
	pages["/settings"] = both
	if got, files := outcomes(t, opts); got != "confirmed restored confirmed" || strings.Contains(files, "dropped") {
		t.Errorf("got %s:\n%s", got, files)
	}
}

// The built-in references are refreshed here with their addresses turned to loopback.
func TestTheUsersCopyIsPreferredWhileItIsWholeAndNewer(t *testing.T) {
	config := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", config)
	dir := filepath.Join(config, "trustwarden", "references")
	builtIn, _ := references.Read("hosts.toml")
	url := serve(t, map[string]string{"/page": strings.ReplaceAll(string(builtIn), "disableSkillShellExecution", "")})
	for _, name := range []string{"hosts.toml", "scanners.toml"} {
		text, _ := references.Read(name)
		testutil.WriteFiles(t, dir, map[string]string{name: regexp.MustCompile(`"https://[^"]*"`).ReplaceAllString(string(text), `"`+url+`/page"`)})
		if text, _ = references.Read(name); !strings.Contains(string(text), url) {
			t.Fatalf("the copy of %s is not used", name)
		}
	}
	if _, err := refresh.Run(t.Context(), refresh.Options{Today: today}); err != nil {
		t.Fatal(err)
	}
	newer, _ := references.Read("hosts.toml")
	if !strings.Contains(string(newer), "[[dropped]]\nkey = \"disableSkillShellExecution\"") {
		t.Fatalf("the refreshed copy is not used:\n%s", newer)
	}
	text := string(newer)
	for _, bad := range []string{
		text[:strings.LastIndex(text, "[[control]]")], text + "=", strings.ReplaceAll(text, "2099", "2001"), strings.Replace(text, "version = 1", "version = 2", 1),
	} {
		testutil.WriteFiles(t, dir, map[string]string{"hosts.toml": bad})
		if got, _ := references.Read("hosts.toml"); string(got) != string(builtIn) {
			t.Errorf("this copy was used:\n%s", got)
		}
	}
}

func TestOnlyAVersionThatAnAdapterReadsIsPinned(t *testing.T) {
	for releases, want := range map[string]string{
		feed("v2.0.0"):            "confirmed 2.0.0 is out, but",
		feed("v2.0.0", "v1.10.0"): "re-pinned 1.9.0 -> 1.10.0",
	} {
		dir, url := t.TempDir(), serve(t, map[string]string{"/settings": both, "/zizmor": "zizmor", "/feed": releases})
		fill := strings.NewReplacer("SERVER", url, "lookout", "zizmor")
		testutil.WriteFiles(t, dir, map[string]string{"hosts.toml": fill.Replace(hosts), "scanners.toml": fill.Replace(scanners)})
		r, err := refresh.Run(t.Context(), refresh.Options{Out: dir, Today: today})
		if err != nil {
			t.Fatal(err)
		}
		if row := r.Rows[2]; !strings.HasPrefix(string(row.Outcome)+" "+row.Detail, want) {
			t.Errorf("got %+v, want %s", row, want)
		}
	}
}
