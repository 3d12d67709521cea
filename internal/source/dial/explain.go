package dial

import (
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/url"
	"regexp"
	"strings"

	"trustwarden/internal/problem"
)

// ErrUnreachable is wrapped by the error for a server that was never spoken to.
var ErrUnreachable = errors.New("cannot")

// Explain turns an error met on the line into a cause and a hint.
func (l *Line) Explain(err error) error {
	if broken := l.Broken(); broken != nil {
		return broken
	}
	if e, ok := errors.AsType[*url.Error](err); ok {
		err = e.Err // its own text holds the whole address
	}
	op, isOp := errors.AsType[*net.OpError](err)
	_, isDNS := errors.AsType[*net.DNSError](err)
	_, isCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	const again = "check your connection and try again"
	switch {
	case errors.Is(err, ErrPrivate):
		return problem.New(problem.Misuse, "%s leads to what is %w", l.host, ErrPrivate).WithHint("only public sources are allowed here")
	case isDNS:
		return problem.New(problem.Unfinished, "%w find the host %s", ErrUnreachable, l.host).WithHint("check the address and your connection")
	case isCertificate:
		return problem.New(problem.Unfinished, "the certificate of %s is not trusted", l.host).
			WithHint("add your organisation's authority to the system's store, or name it in SSL_CERT_FILE")
	case isOp && op.Op != "read" && op.Op != "write":
		return problem.New(problem.Unfinished, "%w connect to %s: %w", ErrUnreachable, l.host, op.Err).WithHint(again)
	case isOp || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF):
		return problem.New(problem.Unfinished, "%s dropped the connection", l.host).WithHint(again)
	}
	// The server chose part of this text, so it gets one short line, less queries and what it quotes. A broken
	// address or header may hold a signature or a login, in no form that the concealing of output knows.
	line, _, _ := strings.Cut(err.Error(), "\n")
	line = regexp.MustCompile(` "(\\.|[^"\\])*"|\?\S*`).ReplaceAllString(line, "")
	return problem.New(problem.Unfinished, "cannot fetch from %s: %.160s", l.host, line).WithHint("check the address and try again")
}
