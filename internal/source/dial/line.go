// Package dial is how a stranger's server is spoken to. It bounds how long the
// server may stall and how much it may send, says which addresses may be
// reached, and keeps a login to the one origin that it belongs to.
package dial

import (
	"cmp"
	"context"
	"errors"
	"net"
	"sync"
	"time"

	"trustwarden/internal/problem"
	"trustwarden/internal/source/tree"
)

const (
	patience   = 15 * time.Second
	slowest    = 4 << 10  // bytes a second, so that a trickle counts as a stall
	maxListing = 64 << 20 // of refs or versions, which are held in memory
)

// Terms are the bounds of one exchange with a server.
type Terms struct {
	// PublicOnly refuses every address that is not on the public internet. It is
	// checked as each connection is made, so neither DNS nor a redirect gets round it.
	PublicOnly bool
	Limit      int64         // bytes received; zero means the default
	Listing    bool          // the answer is metadata, which has a lower, fixed limit
	Patience   time.Duration // with a silent server; zero means the default
	Login      Login
}

// A Line is one exchange with a server, over any number of connections.
type Line struct {
	terms  Terms
	host   string
	ctx    context.Context
	cancel context.CancelCauseFunc
	timer  *time.Timer

	mu       sync.Mutex
	deadline time.Time
	received int64
}

// Open starts an exchange with host. The context ends, and every connection
// closes, when ctx does, when the terms are broken, and on [Line.Close].
func Open(ctx context.Context, host string, terms Terms) (context.Context, *Line) {
	terms.Limit = tree.Limits{Download: terms.Limit}.OrDefault().Download
	terms.Patience = cmp.Or(terms.Patience, patience)
	l := &Line{terms: terms, host: host, deadline: time.Now().Add(terms.Patience)}
	l.ctx, l.cancel = context.WithCancelCause(ctx)
	l.timer = time.AfterFunc(terms.Patience, func() {
		l.cancel(problem.New(problem.Unfinished, "%s stalled: next to nothing arrived for %s", host, terms.Patience).
			WithHint("check your connection and try again"))
	})
	return l.ctx, l
}

// Close ends the exchange.
func (l *Line) Close() {
	l.timer.Stop()
	l.cancel(nil)
}

// DialContext connects under the line's terms.
func (l *Line) DialContext(_ context.Context, network, address string) (net.Conn, error) {
	var d net.Dialer
	if l.terms.PublicOnly {
		d.Control = refusePrivate
	}
	c, err := d.DialContext(l.ctx, network, address)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(l.ctx, func() { c.Close() })
	return metered{c, l}, nil
}

type metered struct {
	net.Conn
	line *Line
}

func (m metered) Read(p []byte) (int, error) {
	n, err := m.Conn.Read(p)
	if over := m.line.count(n); over != nil {
		m.line.cancel(over)
		return 0, over
	}
	return n, err
}

// count charges for n bytes, which also buy the server more time.
func (l *Line) count(n int) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.received += int64(n)
	left := min(time.Until(l.deadline)+time.Duration(n)*time.Second/slowest, l.terms.Patience)
	l.deadline = time.Now().Add(left)
	if l.ctx.Err() == nil {
		l.timer.Reset(left)
	}
	switch {
	case l.received > l.terms.Limit:
		return problem.New(problem.Unfinished, "%s sent more than %d bytes (--max-download)", l.host, l.terms.Limit).
			WithHint("raise --max-download if you expect that much")
	case l.terms.Listing && l.received > maxListing:
		return problem.New(problem.Unfinished, "%s sent a listing of over %d MiB", l.host, maxListing>>20).
			WithHint("fetch the candidate yourself, and vet that copy")
	}
	return nil
}

// Broken returns why the line was cut, or nil if it was not.
func (l *Line) Broken() error {
	cause := context.Cause(l.ctx)
	if _, ours := errors.AsType[*problem.Error](cause); cause == nil || ours {
		return cause
	}
	return problem.New(problem.Unfinished, "interrupted: %w", l.ctx.Err())
}
