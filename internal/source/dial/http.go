package dial

import (
	"bytes"
	"context"
	"encoding/json"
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

// ErrDowngrade is the refusal of a redirect that would give up TLS.
var ErrDowngrade = errors.New("redirected from https to plain http")

// Client returns an HTTP client that speaks over the line.
func (l *Line) Client() *http.Client {
	// Compressed answers would get past the count of bytes.
	t := &http.Transport{DialContext: l.DialContext, DisableCompression: true}
	// Behind a proxy, the address that is dialled says nothing of the one reached.
	if !l.terms.PublicOnly {
		t.Proxy = http.ProxyFromEnvironment
	}
	return &http.Client{Transport: roundTripper{t, l.terms.Login}}
}

// A roundTripper lies below the handling of redirects, so that each hop is judged
// by its own address, also where a library makes its own client round it.
type roundTripper struct {
	next  http.RoundTripper
	login Login
}

func (t roundTripper) RoundTrip(req *http.Request) (*http.Response, error) {
	if redirect := req.Response; redirect != nil && redirect.Request.URL.Scheme == "https" && req.URL.Scheme != "https" {
		return nil, ErrDowngrade
	}
	req = req.Clone(req.Context())
	req.Header.Del("Referer") // it would carry a signed address's query
	if t.login.covers(req.URL) {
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

var (
	// ErrNotFound is wrapped by the error for an address with nothing at it.
	ErrNotFound = errors.New("not found")
	// ErrNotJSON is wrapped by the error for an answer that should have been JSON.
	ErrNotJSON = errors.New("did not answer in JSON")
)

// Get copies what is at address to w.
func Get(ctx context.Context, address, accept string, terms Terms, w io.Writer) error {
	return exchange(ctx, address, accept, nil, terms, func(resp *http.Response) error {
		_, err := io.Copy(w, resp.Body)
		return err
	})
}

// GetListing returns the metadata at address, and where redirects led, which its links start from.
func GetListing(ctx context.Context, address, accept string, terms Terms) (body []byte, from *url.URL, err error) {
	terms.Listing = true
	err = exchange(ctx, address, accept, nil, terms, func(resp *http.Response) (err error) {
		from = resp.Request.URL
		body, err = io.ReadAll(resp.Body)
		return err
	})
	return body, from, err
}

// GetJSON decodes the metadata at address into v. A field of another type is left
// empty: a registry holds all that was ever published, in whatever shape.
func GetJSON(ctx context.Context, address, accept string, terms Terms, v any) error {
	body, from, err := GetListing(ctx, address, accept, terms)
	if err != nil {
		return err
	}
	if _, broken := errors.AsType[*json.SyntaxError](json.Unmarshal(body, v)); broken {
		return problem.New(problem.Unfinished, "%s %w", from.Host, ErrNotJSON).WithHint("check the address")
	}
	return nil
}

// PostJSON sends question to address, and decodes what comes back into answer.
func PostJSON(ctx context.Context, address string, question, answer any) error {
	body, err := json.Marshal(question)
	if err != nil {
		return err
	}
	return exchange(ctx, address, "application/json", body, Terms{Listing: true}, func(resp *http.Response) error {
		return json.NewDecoder(resp.Body).Decode(answer)
	})
}

// exchange makes one request, which posts JSON if there is a body, and gives a good answer to read.
func exchange(ctx context.Context, address, accept string, body []byte, terms Terms, read func(*http.Response) error) error {
	req, err := http.NewRequest(http.MethodGet, address, bytes.NewReader(body))
	if err != nil || req.URL.Host == "" || req.URL.Scheme != "https" && req.URL.Scheme != "http" {
		return problem.New(problem.Misuse, "%s is not an http or https address", Shown(address))
	}
	req.Header = http.Header{"Accept": {accept}, "User-Agent": {"trustwarden"}}
	if body != nil {
		req.Method, req.Header["Content-Type"] = http.MethodPost, []string{"application/json"}
	}
	ctx, line := Open(ctx, req.URL.Host, terms)
	defer line.Close()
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
		what := "wants a login"
		if resp.Request.Header.Get("Authorization") != "" {
			what = "refused the login"
		}
		return problem.New(problem.Unfinished, "%s %s (HTTP %d)", resp.Request.URL.Host, what, code).
			WithHint("log in there, or download the file yourself and vet that")
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		return problem.New(problem.Unfinished, "%s is busy (HTTP %d)", resp.Request.URL.Host, code).WithHint("try again later")
	default:
		return line.Explain(fmt.Errorf("HTTP %d", code))
	}
	if err := read(resp); err != nil {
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
