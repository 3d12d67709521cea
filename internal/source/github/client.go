// Package github speaks to GitHub's REST API: with the user's token if there is
// one and anonymously otherwise, minding pages and rate limits. [LookUp] asks it
// where a repository and a commit come from.
package github

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cli/go-gh/v2/pkg/api"

	"trustwarden/internal/problem"
)

const (
	patience      = 10 * time.Second
	longestAnswer = 32 << 20
)

// Options says where to connect. The zero value follows the environment.
type Options struct {
	Host      string            // by default GH_HOST, a workflow's own server, or github.com
	Transport http.RoundTripper // by default the network
}

// A Client is safe for concurrent use.
type Client struct {
	http      *http.Client
	base      *url.URL
	anonymous bool
	limited   atomic.Pointer[problem.Error] // GitHub bans those who go on asking
}

// New returns a client. It makes no request. GITHUB_API_URL, if set, is the
// address of the default host's API.
func New(opts Options) (*Client, error) {
	host := cmp.Or(opts.Host, defaultHost())
	base, err := url.Parse(apiAddress(host))
	if err != nil || base.Host == "" {
		return nil, problem.New(problem.Misuse, "the address of GitHub's API is not a URL").WithHint("check GITHUB_API_URL and GH_HOST")
	}
	token := Token(host)
	client, err := api.NewHTTPClient(api.ClientOptions{
		// go-gh refuses to go without a token, and would send one to any subdomain; login has the last word.
		Host: host, AuthToken: "unused", Transport: login{cmp.Or(opts.Transport, http.DefaultTransport), base, token},
		Timeout: patience, LogIgnoreEnv: true, SkipDefaultHeaders: true,
		Headers: map[string]string{
			"Accept": "application/vnd.github+json", "Content-Type": "application/json",
			"X-GitHub-Api-Version": "2022-11-28", "User-Agent": "trustwarden",
		},
	})
	if err != nil {
		return nil, fmt.Errorf("cannot set up a GitHub client: %w", err)
	}
	return &Client{http: client, base: base, anonymous: token == ""}, nil
}

// A login keeps every request, redirects and further pages too, at the API's own origin.
type login struct {
	next   http.RoundTripper
	origin *url.URL
	token  string
}

func (l login) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.URL.Scheme != l.origin.Scheme || !strings.EqualFold(req.URL.Host, l.origin.Host) {
		return nil, fmt.Errorf("the answer leads away from %s", l.origin.Host)
	}
	req = req.Clone(req.Context())
	req.Header.Del("Authorization")
	if l.token != "" {
		req.Header.Set("Authorization", "Bearer "+l.token)
	}
	return l.next.RoundTrip(req)
}

// Anonymous reports whether the client has no token.
func (c *Client) Anonymous() bool { return c.anonymous }

// Get decodes the JSON at path, such as "repos/OWNER/NAME", into answer.
func (c *Client) Get(ctx context.Context, path string, answer any) error {
	return c.Do(ctx, http.MethodGet, path, nil, answer)
}

// Do sends body as JSON and decodes the reply into answer. Either may be nil.
func (c *Client) Do(ctx context.Context, method, path string, body, answer any) error {
	_, err := c.exchange(ctx, method, c.base.String()+path, body, answer)
	return err
}

// List gathers a paged list, up to the given number of pages, and reports whether that was all of it.
func List[T any](ctx context.Context, c *Client, path string, pages int) (items []T, whole bool, err error) {
	next := c.base.String() + path
	for ; next != "" && pages > 0; pages-- {
		var page []T
		if next, err = c.exchange(ctx, http.MethodGet, next, nil, &page); err != nil {
			return items, false, err
		}
		items = append(items, page...)
	}
	return items, next == "", nil
}

// exchange returns the address of the next page, if there is one.
func (c *Client) exchange(ctx context.Context, method, address string, body, answer any) (next string, err error) {
	resp, err := c.send(ctx, method, address, body)
	if err != nil {
		return "", err
	}
	if wait, ok := shortWait(resp); ok {
		resp.Body.Close()
		select {
		case <-ctx.Done():
		case <-time.After(wait):
		}
		if resp, err = c.send(ctx, method, address, body); err != nil {
			return "", err
		}
	}
	defer resp.Body.Close()
	resp.Body = http.MaxBytesReader(nil, resp.Body, longestAnswer)
	if resp.StatusCode >= http.StatusMultipleChoices {
		return "", c.refusal(resp)
	}
	if answer != nil && json.NewDecoder(resp.Body).Decode(answer) != nil {
		return "", problem.New(problem.Unfinished, "the answer from %s could not be read", c.base.Host).WithHint("try again later")
	}
	return nextPage(resp.Header.Get("Link")), nil
}

func (c *Client) send(ctx context.Context, method, address string, body any) (*http.Response, error) {
	if limit := c.limited.Load(); limit != nil {
		return nil, limit
	}
	var content io.Reader
	if body != nil {
		data, err := json.Marshal(body)
		if err != nil {
			return nil, err
		}
		content = bytes.NewReader(data)
	}
	req, err := http.NewRequestWithContext(ctx, method, address, content)
	if err != nil {
		return nil, err
	}
	resp, err := c.http.Do(req)
	if err != nil {
		return nil, unreachable(c.base.Host, err)
	}
	return resp, nil
}

func nextPage(link string) string {
	for part := range strings.SplitSeq(link, "<") {
		if address, rest, _ := strings.Cut(part, ">"); strings.Contains(rest, `rel="next"`) {
			return address
		}
	}
	return ""
}
