package git

import (
	"errors"
	"fmt"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/pktline"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/transport"
	githttp "github.com/go-git/go-git/v5/plumbing/transport/http"

	"trustwarden/internal/problem"
	"trustwarden/internal/source/dial"
)

// errRefused marks the answers that a login might change. Servers hide a private
// repository behind either of them.
var errRefused = errors.New("private")

// errNoObject is wrapped by the error for a wanted object that the server withholds.
var errNoObject = errors.New("has no such commit")

func (r *Remote) explain(line *dial.Line, err error) error {
	if broken := line.Broken(); broken != nil {
		return broken
	}
	if e, ok := errors.AsType[*plumbing.UnexpectedError](err); ok {
		err = e.Err // it has no Unwrap
	}
	if e, ok := errors.AsType[*githttp.Err](err); ok {
		err = fmt.Errorf("HTTP %d", e.StatusCode())
	}
	host := r.endpoint.Host
	logIn := "check the address; for a private repository run gh auth login, or give its ssh address"
	if r.isSSH() {
		logIn = "check the address, and that ssh-add -l lists a key that may read it"
	}
	// go-git and x/crypto give these causes only as text.
	says := func(text string) bool { return strings.Contains(err.Error(), text) }
	switch {
	case errors.Is(err, transport.ErrRepositoryNotFound):
		return problem.New(problem.Misuse, "no repository at %s, unless it is %w", r.shown, errRefused).WithHint("%s", logIn)
	case errors.Is(err, transport.ErrAuthenticationRequired), errors.Is(err, transport.ErrAuthorizationFailed), says("unable to authenticate"):
		return problem.New(problem.Unfinished, "login refused: %s is %w or does not exist", r.shown, errRefused).WithHint("%s", logIn)
	case errors.Is(err, transport.ErrEmptyRemoteRepository):
		return problem.New(problem.Empty, "%s has no commits", r.shown)
	case says("changes scheme"):
		return line.Explain(dial.ErrDowngrade)
	case says("not our ref"):
		return problem.New(problem.Misuse, "%s %w", r.shown, errNoObject)
	case says("SSH agent"):
		return problem.New(problem.Unfinished, "no ssh agent to log in to %s with", host).WithHint("start ssh-agent and run ssh-add, or give the https address")
	case says("key mismatch"):
		return problem.New(problem.Unfinished, "the ssh host key of %s is not the one in known_hosts", host).WithHint("find out why it changed before you go on")
	case says("knownhosts"), says("known_hosts"):
		return problem.New(problem.Unfinished, "the ssh host key of %s is not known", host).WithHint("connect once with ssh to check and record it")
	case errors.Is(err, pktline.ErrInvalidPktLen), errors.Is(err, packp.ErrEmptyInput), errors.As(err, new(*packp.ErrUnexpectedData)):
		return problem.New(problem.Misuse, "%s does not answer as a git repository", r.shown).
			WithHint("give the address that git clone takes, or that of a .zip or .tgz")
	}
	return line.Explain(err)
}
