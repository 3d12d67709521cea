package git

import (
	"context"
	"errors"
	"net"
	"net/url"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/go-git/go-git/v5/plumbing/transport"
	gitssh "github.com/go-git/go-git/v5/plumbing/transport/ssh"
	"golang.org/x/net/proxy"

	"trustwarden/internal/source/dial"
)

// go-git's ssh client takes no dialler and no context, but it does take a proxy.
// So each line poses as a proxy, under a scheme of ours and a number.
const lineScheme = "trustwarden-line"

var (
	lines        sync.Map
	lastLine     atomic.Int64
	registerOnce sync.Once
)

// sshSession logs in with the user's agent, to a host in their known_hosts.
func sshSession(endpoint transport.Endpoint, line *dial.Line) (transport.UploadPackSession, error) {
	registerOnce.Do(func() { proxy.RegisterDialerType(lineScheme, findLine) })
	number := strconv.FormatInt(lastLine.Add(1), 10)
	lines.Store(number, lineDialer{line})
	defer lines.Delete(number)
	endpoint.Proxy = transport.ProxyOptions{URL: lineScheme + "://" + number}
	return gitssh.DefaultClient.NewUploadPackSession(&endpoint, nil)
}

func findLine(u *url.URL, _ proxy.Dialer) (proxy.Dialer, error) {
	d, ok := lines.Load(u.Host)
	if !ok {
		return nil, errors.ErrUnsupported
	}
	return d.(lineDialer), nil
}

type lineDialer struct{ *dial.Line }

func (d lineDialer) Dial(network, address string) (net.Conn, error) {
	return d.DialContext(context.Background(), network, address)
}
