package testutil

import (
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"strings"
)

// Where a served repository is, below the server's address.
const servedPath = "/team/demo"

// Serve serves the repository over git's smart HTTP until the test ends, and
// returns its address. Like the big forges, it lets a client ask for any commit.
func (r *Repo) Serve() string {
	r.t.Helper()
	r.Git("config", "uploadpack.allowReachableSHA1InWant", "true")
	r.Git("config", "uploadpack.allowFilter", "true")
	return r.ServeWith(r.Handler())
}

// ServeWith is Serve through h, which may wrap Handler, and with the repository's
// settings left as they are.
func (r *Repo) ServeWith(h http.Handler) string {
	server := httptest.NewServer(h)
	r.t.Cleanup(server.Close)
	return server.URL + servedPath + ".git"
}

// Handler answers for the repository with git's own http-backend.
func (r *Repo) Handler() http.Handler {
	r.t.Helper()
	git, err := exec.LookPath("git")
	r.check(err)
	env := append(environment(), "GIT_PROJECT_ROOT="+r.Dir, "GIT_HTTP_EXPORT_ALL=1")
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		for _, root := range []string{servedPath + ".git", servedPath} {
			if strings.HasPrefix(req.URL.Path, root+"/") {
				backend := cgi.Handler{Path: git, Args: []string{"http-backend"}, Root: root, Env: env, Stderr: io.Discard}
				backend.ServeHTTP(w, req)
				return
			}
		}
		http.NotFound(w, req)
	})
}
