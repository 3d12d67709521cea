package dial

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"trustwarden/internal/problem"
)

// A Login is an Authorization header and the one origin that may see it.
type Login struct {
	Origin *url.URL
	Header string
}

func (l Login) covers(u *url.URL) bool {
	return l.Header != "" && u.Scheme == l.Origin.Scheme && strings.EqualFold(u.Host, l.Origin.Host)
}

var errDowngrade = errors.New("redirected from https to plain http")

// Client returns an HTTP client that speaks over the line.
func (l *Line) Client() *http.Client {
	// Compressed answers would get past the count of bytes.
	t := &http.Transport{DialContext: l.DialContext, DisableCompression: true}
	// Behind a proxy, the address that is dialled says nothing of the one reached.
	if !l.terms.PublicOnly {
		t.Proxy = http.ProxyFromEnvironment
	}
	return &http.Client{Transport: roundTripper{t, l.terms.Login}, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		next.Header.Del("Referer") // it would carry a signed address's query
		switch {
		case via[len(via)-1].URL.Scheme == "https" && next.URL.Scheme != "https":
			return errDowngrade
		case len(via) >= 10:
			return errors.New("too many redirects")
		}
		return nil
	}}
}

// A roundTripper adds the login below the handling of redirects, so that each
// hop is judged by its own address.
type roundTripper struct {
	next  http.RoundTripper
	login Login
}

func (t roundTripper) RoundTrip(req *http.Request) (*http.Response, error) {
	if t.login.covers(req.URL) {
		req = req.Clone(req.Context())
		req.Header.Set("Authorization", t.login.Header)
	}
	resp, err := t.next.RoundTrip(req)
	if err == nil && resp.StatusCode >= http.StatusMultipleChoices {
		// An error page is never shown, and go-git would read an endless one into memory.
		resp.Body.Close()
		resp.Body = http.NoBody
	}
	return resp, err
}

// ErrNotFound is wrapped by the error of [Get] for an address with nothing at it.
var ErrNotFound = errors.New("not found")

// Get copies what is at address to w.
func Get(ctx context.Context, address, accept string, terms Terms, w io.Writer) error {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http" {
		return problem.New(problem.Misuse, "%s is not an http or https address", Shown(address))
	}
	ctx, line := Open(ctx, u.Host, terms)
	defer line.Close()
	req := &http.Request{Method: http.MethodGet, URL: u, Header: http.Header{"Accept": {accept}, "User-Agent": {"trustwarden"}}}
	resp, err := line.Client().Do(req.WithContext(ctx))
	if err != nil {
		return line.Explain(err)
	}
	defer resp.Body.Close()
	switch code := resp.StatusCode; code {
	case http.StatusOK:
	case http.StatusNotFound, http.StatusGone:
		return problem.New(problem.Misuse, "%s: %w", Shown(address), ErrNotFound).WithHint("check the address")
	case http.StatusUnauthorized, http.StatusForbidden:
		return problem.New(problem.Unfinished, "%s refused the login (HTTP %d)", u.Host, code).
			WithHint("log in there, or download the file yourself and vet that")
	default:
		return line.Explain(fmt.Errorf("HTTP %d", code))
	}
	if _, err := io.Copy(w, resp.Body); err != nil {
		return line.Explain(err)
	}
	return nil
}

// Shown returns address as it may be printed or stored: without a password,
// token or query. An ssh user name is no secret.
func Shown(address string) string {
	scheme, _, isURL := strings.Cut(address, "://")
	if !isURL {
		return address
	}
	u, err := url.Parse(address)
	if err != nil {
		return scheme + "://..."
	}
	if u.User != nil && strings.Contains(u.Scheme, "ssh") {
		u.User = url.User(u.User.Username())
	} else {
		u.User = nil
	}
	u.RawQuery, u.ForceQuery, u.Fragment = "", false, ""
	return u.String()
}
