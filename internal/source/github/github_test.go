package github_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"

	"trustwarden/internal/problem"
	"trustwarden/internal/source/github"
	"trustwarden/internal/testutil"
)

func client(t *testing.T, opts github.Options) *github.Client {
	c, err := github.New(opts)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestWhereRequestsGoAndWithWhichToken(t *testing.T) {
	const runner = "GITHUB_SERVER_URL=https://git.corp.test GITHUB_API_URL=https://git.corp.test/v3 GITHUB_TOKEN=job"
	for _, c := range [][3]string{
		{"", "", "api.github.com/user []"},
		{"GH_TOKEN=mine", "", "api.github.com/user [Bearer mine]"},
		{"GH_HOST=git.corp.test GH_TOKEN=mine", "", "git.corp.test/api/v3/user []"},
		{"GH_HOST=git.corp.test GH_ENTERPRISE_TOKEN=work", "", "git.corp.test/api/v3/user [Bearer work]"},
		{runner, "", "git.corp.test/v3/user [Bearer job]"},
		{runner, "github.com", "api.github.com/user []"},
	} {
		t.Run(c[2], func(t *testing.T) {
			transport := testutil.ServeGitHub(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				fmt.Fprintf(w, `"%s%s %s"`, r.Host, r.URL.Path, r.Header["Authorization"])
			}))
			t.Setenv("GITHUB_API_URL", "")
			for setting := range strings.FieldsSeq(c[0]) {
				name, value, _ := strings.Cut(setting, "=")
				t.Setenv(name, value)
			}
			var got string
			if err := client(t, github.Options{Host: c[1], Transport: transport}).Get(t.Context(), "user", &got); err != nil || got != c[2] {
				t.Errorf("got %q, %v", got, err)
			}
		})
	}
}

func TestPagesAreFollowedButNeverToAnotherServer(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another server was asked") }))
	defer other.Close()
	testutil.ServeGitHub(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.URL.Query().Get("page"))
		switch {
		case r.URL.Path == "/moved":
			http.Redirect(w, r, other.URL, http.StatusMovedPermanently)
		case r.URL.Path == "/astray":
			w.Header().Set("Link", "<"+other.URL+`>; rel="next"`)
		case page < 2:
			w.Header().Set("Link", fmt.Sprintf(`<http://%s/list>; rel="first", <http://%[1]s/list?page=%d>; rel="next"`, r.Host, page+1))
		}
		fmt.Fprintf(w, "[%d]", page)
	}))
	c := client(t, github.Options{})
	for pages, want := range map[int][]int{2: {0, 1}, 5: {0, 1, 2}} {
		if got, whole, err := github.List[int](t.Context(), c, "list", pages); err != nil || !slices.Equal(got, want) || whole != (pages == 5) {
			t.Errorf("in %d pages: got %v, %v, %v", pages, got, whole, err)
		}
	}
	for _, path := range []string{"moved", "astray"} {
		if _, whole, err := github.List[int](t.Context(), c, path, 5); err == nil || whole {
			t.Errorf("%s: got %v, %v", path, whole, err)
		}
	}
}

func TestRateLimits(t *testing.T) {
	asked := 0
	testutil.ServeGitHub(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch asked++; asked {
		case 1:
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusTooManyRequests)
		case 2:
			_, _ = io.Copy(w, r.Body)
		default:
			w.Header().Set("X-RateLimit-Remaining", "0")
			w.Header().Set("X-RateLimit-Reset", "3600")
			w.WriteHeader(http.StatusForbidden)
		}
	}))
	c := client(t, github.Options{})
	var echo string
	if err := c.Do(t.Context(), http.MethodPost, "x", "hello", &echo); err != nil || echo != "hello" {
		t.Errorf("after a short wait: got %q, %v", echo, err)
	}
	for range 2 {
		err := c.Get(t.Context(), "x", nil)
		if _, hint := problem.Describe(err); !errors.Is(err, github.ErrRateLimited) || !strings.Contains(hint, "01:00 UTC, or set GH_TOKEN") || asked != 3 {
			t.Errorf("after %d requests: %v (%s)", asked, err, hint)
		}
	}
}

func FuzzParseRepo(f *testing.F) {
	f.Setenv("GH_HOST", "git.corp.test")
	f.Setenv("GITHUB_SERVER_URL", "")
	for address, want := range map[string]string{
		"https://github.com/team/notes.git": "team/notes", "git@github.com:team/notes.git": "team/notes", "ssh://git@git.corp.test:22/team/notes/": "team/notes",
		"https://github.com.other.test/team/notes": "", "https://github.com/team/..": "", "https://github.com/a/b/c": "", "/srv/team/notes": "", "": "",
	} {
		if repo, ok := github.ParseRepo(address); ok != (want != "") || ok && repo.String() != want {
			f.Errorf("%s: got %v, %v", address, repo, ok)
		}
		f.Add(address)
	}
	f.Fuzz(func(t *testing.T, address string) {
		if repo, ok := github.ParseRepo(address); ok && (strings.Count(repo.Path(""), "/") != 2 || repo.Host != "github.com" && repo.Host != "git.corp.test") {
			t.Errorf("took %+v", repo)
		}
	})
}
