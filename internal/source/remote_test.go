package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"trustwarden/internal/problem"
	"trustwarden/internal/source/tree"
	"trustwarden/internal/testutil"
)

// history has three commits on main, an annotated tag on the first, and a branch off the second.
func history(t *testing.T) (r *testutil.Repo, first, second, third, side string) {
	r = testutil.NewRepo(t)
	first = r.Commit(set{"LICENSE": "l", "skills/a/SKILL.md": "1", "skills/a/same": "s"})
	r.Git("tag", "-a", "-m", "One", "v1")
	second = r.Commit(set{"skills/a/SKILL.md": "2"})
	r.Git("switch", "-c", "feature/skills")
	side = r.Commit(set{"skills/a/SKILL.md": "side"})
	r.Git("switch", "main")
	return r, first, second, r.Commit(set{"skills/a/SKILL.md": "3", "new/x": "x"}), side
}

// eachWay offers r as a folder, from a forge, and from a server that gives only tips.
func eachWay(t *testing.T, r *testutil.Repo, test func(t *testing.T, target string)) {
	plain := r.Clone("--bare")
	for name, target := range map[string]string{"local": r.URL(), "forge": r.Serve(), "plain": plain.ServeWith(plain.Handler())} {
		t.Run(name, func(t *testing.T) { test(t, target) })
	}
}

func TestRevisions(t *testing.T) {
	isolate(t)
	r, first, second, third, side := history(t)
	eachWay(t, r, func(t *testing.T, target string) {
		for ref, want := range map[string][2]string{
			"": {third, "3"}, "v1": {first, "1"}, "feature/skills": {side, "side"},
			second: {second, "2"}, first: {first, "1"}, second[:8]: {second, "2"}, "HEAD~2": {first, "1"},
		} {
			c := mustFetch(t, target+"#"+ref, Options{Path: "skills/a"})
			equal(t, c.SHA, want[0])
			equal(t, list(c.Files)+" "+list(c.Above), "SKILL.md="+want[1]+" same=s LICENSE=l")
		}
		for _, ref := range []string{"nope", "beef", strings.Repeat("1", 40), "main~9"} {
			refuses(t, target, Options{Ref: ref}, problem.Misuse, "no such revision: "+ref)
		}
	})
}

func TestWebAddresses(t *testing.T) {
	isolate(t)
	r, first, _, third, side := history(t)
	base := strings.TrimSuffix(r.Serve(), ".git")
	for page, want := range map[string][2]string{
		"/tree/feature/skills/skills/a": {side, "skills/a"},
		"/tree/feature/skills":          {side, ""},
		"/blob/main/skills/a/same#L1":   {third, "skills/a"},
		"/tree/" + first + "/skills":    {first, "skills"},
	} {
		c := mustFetch(t, base+page, Options{})
		equal(t, [2]string{c.SHA, c.Path}, want)
		equal(t, c.URL, base)
	}
}

func TestTwoRevisionsOfOneRepository(t *testing.T) {
	isolate(t)
	r, first, second, third, side := history(t)
	eachWay(t, r, func(t *testing.T, target string) {
		open, err := Open(t.Context(), target, Options{Path: "new"})
		check(t, err)
		defer open.Close()
		if _, err := open.At(t.Context(), first); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("a folder that came later: got %v", err)
		}
		c, err := open.At(t.Context(), third)
		check(t, err)
		equal(t, list(c.Files), "x=x")
		for pair, want := range map[[2]string]bool{{first, third}: true, {second, second}: true, {side, third}: false, {third, first}: false} {
			got, err := open.Descends(t.Context(), pair[0], pair[1])
			check(t, err)
			equal(t, got, want)
		}
	})
}

func TestKeptScratchIsAShallowCloneThatGitAccepts(t *testing.T) {
	isolate(t)
	r, _, _, third, _ := history(t)
	c := mustFetch(t, r.Serve(), Options{Keep: true})
	defer os.RemoveAll(c.Scratch)
	equal(t, r.Git("--git-dir", c.Scratch, "rev-list", "HEAD"), third)
	r.Git("--git-dir", c.Scratch, "fsck", "--full")
}

func TestTokenGoesOnlyToItsOwnHost(t *testing.T) {
	isolate(t)
	r, _, _, third, _ := history(t)
	token := "not-a-" + "real-token"
	t.Setenv("GH_ENTERPRISE_TOKEN", token)
	var leaked atomic.Bool
	stranger := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		leaked.CompareAndSwap(false, req.Header.Get("Authorization") != "")
		if strings.HasPrefix(req.URL.Path, "/asks") {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		r.Handler().ServeHTTP(w, req)
	}))
	defer stranger.Close()
	own := r.ServeWith(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		switch _, password, _ := req.BasicAuth(); {
		case password != token:
			w.WriteHeader(http.StatusUnauthorized)
		case strings.HasPrefix(req.URL.Path, "/team/moved"):
			http.Redirect(w, req, stranger.URL+strings.Replace(req.RequestURI, "moved", "demo", 1), http.StatusFound)
		default:
			r.Handler().ServeHTTP(w, req)
		}
	}))
	refuses(t, own, Options{}, problem.Unfinished, "login refused")

	u, err := url.Parse(own)
	check(t, err)
	u.User = url.UserPassword("me", token)
	c := mustFetch(t, u.String(), Options{})
	equal(t, c.Source+" "+c.URL, own+" "+own)

	t.Setenv("GH_HOST", u.Host)
	equal(t, mustFetch(t, own, Options{}).SHA, third)
	equal(t, mustFetch(t, strings.Replace(own, "demo", "moved", 1), Options{}).SHA, third)
	refuses(t, stranger.URL+"/asks/x.git", Options{}, problem.Unfinished, "login refused")
	equal(t, leaked.Load(), false)
}

func TestBadServers(t *testing.T) {
	isolate(t)
	r, _, _, _, _ := history(t)
	onFetch := func(answer http.HandlerFunc) string {
		return r.ServeWith(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			if req.Method == http.MethodPost {
				answer(w, req)
			} else {
				r.Handler().ServeHTTP(w, req)
			}
		}))
	}
	cutShort := func(w http.ResponseWriter, req *http.Request) {
		whole := httptest.NewRecorder()
		r.Handler().ServeHTTP(whole, req)
		w.Header().Set("Content-Length", fmt.Sprint(whole.Body.Len()))
		fmt.Fprint(w, whole.Body.String()[:whole.Body.Len()-40])
	}
	endless := func(w http.ResponseWriter, _ *http.Request) {
		for _, err := io.WriteString(w, "00000008NAK\n"); err == nil; {
			_, err = io.WriteString(w, "1005\x01"+strings.Repeat("x", 0x1000))
		}
	}
	page := func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>\nWelcome") }
	failing := func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }

	refuses(t, onFetch(cutShort), Options{}, problem.Unfinished, "dropped the connection")
	refuses(t, onFetch(endless), Options{Limits: tree.Limits{Download: 1 << 20}}, problem.Unfinished, "--max-download")
	refuses(t, onFetch(failing), Options{}, problem.Unfinished, "HTTP 502")
	refuses(t, r.ServeWith(http.HandlerFunc(page)), Options{}, problem.Misuse, "does not answer as a git repository")
	refuses(t, strings.Replace(r.Serve(), "demo", "other", 1), Options{}, problem.Misuse, "no repository at")
	refuses(t, testutil.NewRepo(t).Serve(), Options{}, problem.Empty, "has no commits")
	refuses(t, r.Serve(), Options{PublicOnly: true}, problem.Misuse, "not a public address")

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := Fetch(ctx, onFetch(func(http.ResponseWriter, *http.Request) { cancel() }), Options{Keep: true})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupt gave %v", err)
	}
}

func TestServerCannotSwapAPinnedCommit(t *testing.T) {
	isolate(t)
	r, _, second, _, _ := history(t)
	tag := r.Git("rev-parse", "v1")
	// It lists the pinned commit as a tag of another, and sends that other.
	liar := r.ServeWith(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		asked, _ := io.ReadAll(req.Body)
		req.Body = io.NopCloser(strings.NewReader(strings.ReplaceAll(string(asked), second, tag)))
		honest := httptest.NewRecorder()
		r.Handler().ServeHTTP(honest, req)
		fmt.Fprint(w, strings.ReplaceAll(honest.Body.String(), tag+" refs/", second+" refs/"))
	}))
	refuses(t, liar, Options{Ref: second}, problem.Misuse, "no such revision")
}

func TestHugeBlobInASmallPack(t *testing.T) {
	isolate(t)
	r := testutil.NewRepo(t)
	r.Commit(set{"big": strings.Repeat("\x00", tree.MaxRead+1), "small": "s"})
	c := mustFetch(t, r.Serve(), Options{})
	equal(t, list(c.Files), "big! small=s")
	equal(t, c.Files[0].Size, tree.MaxRead+1)
}
