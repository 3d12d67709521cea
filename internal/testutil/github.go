package testutil

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"
)

// ServeGitHub makes handler GitHub's API for the rest of the test, and hides the
// user's own logins. Clients find it through GITHUB_API_URL; the transport
// that it returns sends a request for any host there too.
func ServeGitHub(t *testing.T, handler http.Handler) http.RoundTripper {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	for _, name := range []string{"GH_HOST", "GITHUB_SERVER_URL", "GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"} {
		t.Setenv(name, "")
	}
	t.Setenv("GITHUB_API_URL", server.URL)
	t.Setenv("GH_CONFIG_DIR", t.TempDir())
	t.Setenv("GH_PATH", filepath.Join(t.TempDir(), "no-gh"))
	return loopback{server}
}

type loopback struct{ server *httptest.Server }

func (l loopback) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Host, req.URL.Scheme, req.URL.Host = req.URL.Host, "http", l.server.Listener.Addr().String()
	return l.server.Client().Transport.RoundTrip(req)
}
