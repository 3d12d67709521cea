package github

import (
	"errors"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/cli/go-gh/v2/pkg/api"

	"trustwarden/internal/problem"
)

// Each is wrapped by the errors that it describes.
var (
	ErrNotFound    = errors.New("not found on GitHub, or private")
	ErrRateLimited = errors.New("GitHub's rate limit was reached")
)

// shortWait returns how long GitHub asks us to wait, if a person would wait that long.
func shortWait(resp *http.Response) (time.Duration, bool) {
	const longest = 3
	seconds, err := strconv.Atoi(resp.Header.Get("Retry-After"))
	return time.Duration(seconds) * time.Second, throttled(resp) && err == nil && seconds <= longest
}

func throttled(resp *http.Response) bool {
	return resp.StatusCode == http.StatusForbidden || resp.StatusCode == http.StatusTooManyRequests
}

func (c *Client) refusal(resp *http.Response) error {
	said := strings.ToLower(api.HandleHTTPError(resp).Error())
	spent := resp.Header.Get("X-RateLimit-Remaining") == "0"
	switch code := resp.StatusCode; {
	case code == http.StatusNotFound, code == http.StatusUnprocessableEntity && strings.Contains(said, "no commit found"):
		return problem.New(problem.Unfinished, "%w", ErrNotFound).WithHint("for a private repository, set GH_TOKEN or run: gh auth login")
	case code == http.StatusTooManyRequests, throttled(resp) && (spent || resp.Header.Get("Retry-After") != "" || strings.Contains(said, "rate limit")):
		limit := c.rateLimit(resp.Header, spent)
		c.limited.Store(limit)
		return limit
	case code == http.StatusUnauthorized, code == http.StatusForbidden:
		return problem.New(problem.Unfinished, "%s refused the request (HTTP %d)", c.base.Host, code).
			WithHint("check that GH_TOKEN, or gh's login, is current and may do this")
	}
	return problem.New(problem.Unfinished, "%s answered HTTP %d", c.base.Host, resp.StatusCode).WithHint("try again later")
}

func (c *Client) rateLimit(header http.Header, spent bool) *problem.Error {
	hint := "try again in a minute"
	if seconds, err := strconv.Atoi(header.Get("Retry-After")); err == nil {
		hint = "try again in " + strconv.Itoa(seconds) + " s"
	} else if reset, err := strconv.ParseInt(header.Get("X-RateLimit-Reset"), 10, 64); err == nil && spent {
		hint = "try again after " + time.Unix(reset, 0).UTC().Format("15:04 UTC")
	}
	if c.anonymous {
		hint += ", or set GH_TOKEN for a higher limit"
	}
	return problem.New(problem.Unfinished, "%w", ErrRateLimited).WithHint("%s", hint)
}

// unreachable leaves out the addresses and ports, which differ from run to run.
func unreachable(host string, err error) error {
	const hint = "check the network, or pass --offline"
	if request, ok := errors.AsType[*url.Error](err); ok {
		if _, dialling := errors.AsType[*net.OpError](err); dialling || request.Timeout() {
			return problem.New(problem.Unfinished, "%s did not answer", host).WithHint(hint)
		}
		err = request.Err
	}
	return problem.New(problem.Unfinished, "cannot ask %s: %w", host, err).WithHint(hint)
}
