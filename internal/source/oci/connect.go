package oci

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"

	"trustwarden/internal/problem"
	"trustwarden/internal/source/dial"
)

// logIn leaves it to the library to answer the registry's challenge.
func logIn(ctx context.Context, repo name.Repository, login authn.Authenticator, line http.RoundTripper) (*repository, error) {
	const proxyClosed, proxyTimeout = 499, 522
	line = transport.NewRetry(redirectGuard{line}, transport.WithRetryBackoff(transport.Backoff{Duration: time.Second, Factor: 3, Steps: 3}), transport.WithRetryPredicate(mayPass),
		transport.WithRetryStatusCodes(http.StatusRequestTimeout, http.StatusTooManyRequests, http.StatusInternalServerError,
			http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout, proxyClosed, proxyTimeout))
	line, err := transport.NewWithContext(ctx, repo.Registry, login, transport.NewUserAgent(line, "trustwarden"), []string{repo.Scope(transport.PullScope)})
	if err != nil {
		return nil, err
	}
	return &repository{repo, &http.Client{Transport: line}}, nil
}

// mayPass reports whether a fault is one of those statuses, a resolver's hiccup, or a connection that timed out or was dropped.
func mayPass(err error) bool {
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return lookup.Temporary()
	}
	_, isStatus := errors.AsType[*transport.Error](err)
	drops := []error{io.EOF, io.ErrUnexpectedEOF, net.ErrClosed, syscall.ECONNRESET, syscall.EPIPE}
	return isStatus || os.IsTimeout(err) || slices.ContainsFunc(drops, func(drop error) bool { return errors.Is(err, drop) })
}

// A redirectGuard lets a registry keep its blobs on another host, unless that is given by a private number,
// as a cloud's metadata is. A name for such a number gets past it: only dial's PublicOnly stops that.
type redirectGuard struct{ next http.RoundTripper }

func (g redirectGuard) RoundTrip(req *http.Request) (*http.Response, error) {
	if host := req.URL.Hostname(); req.Response != nil && host != req.Response.Request.URL.Hostname() && dial.IsPrivateNumber(host) {
		return nil, problem.New(problem.Unfinished, "%s redirects to %.64s, which is %w", req.Response.Request.URL.Host, host, dial.ErrPrivate).
			WithHint("if the registry is yours, have it give its store by name")
	}
	return g.next.RoundTrip(req)
}
