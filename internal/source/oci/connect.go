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

	"trustwarden/internal/source/dial"
)

// logIn leaves it to the library to answer the registry's challenge.
func logIn(ctx context.Context, repo name.Repository, login authn.Authenticator, line http.RoundTripper) (*repository, error) {
	const proxyClosed, proxyTimeout = 499, 522
	line = transport.NewRetry(line, transport.WithRetryBackoff(transport.Backoff{Duration: time.Second, Factor: 3, Steps: 3}), transport.WithRetryPredicate(mayPass),
		transport.WithRetryStatusCodes(http.StatusRequestTimeout, http.StatusTooManyRequests, http.StatusInternalServerError,
			http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout, proxyClosed, proxyTimeout))
	line, err := transport.NewWithContext(ctx, repo.Registry, login, transport.NewUserAgent(line, "trustwarden"), []string{repo.Scope(transport.PullScope)})
	if err != nil {
		return nil, err
	}
	return &repository{repo, &http.Client{Transport: line, CheckRedirect: checkRedirect}}, nil
}

// mayPass reports whether a fault is one of those statuses, or a connection that timed out or was dropped.
func mayPass(err error) bool {
	_, isStatus := errors.AsType[*transport.Error](err)
	drops := []error{io.EOF, io.ErrUnexpectedEOF, net.ErrClosed, syscall.ECONNRESET, syscall.EPIPE}
	return isStatus || os.IsTimeout(err) || slices.ContainsFunc(drops, func(drop error) bool { return errors.Is(err, drop) })
}

// checkRedirect lets a registry keep its blobs elsewhere, but not at a private number, such as that of a cloud's metadata.
func checkRedirect(next *http.Request, via []*http.Request) error {
	if host := next.URL.Hostname(); host != via[0].URL.Hostname() && dial.IsPrivateNumber(host) {
		return errors.New("redirected to what is not a public address")
	}
	return dial.Redirect(next, via)
}
