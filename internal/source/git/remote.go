package git

import (
	"context"
	"errors"
	"io"
	"net/url"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/sideband"
	"github.com/go-git/go-git/v5/plumbing/transport"
	githttp "github.com/go-git/go-git/v5/plumbing/transport/http"

	"trustwarden/internal/problem"
	"trustwarden/internal/source/dial"
)

// A Remote is a repository on a server, with the refs that it had when asked.
type Remote struct {
	Refs map[string]plumbing.Hash // by full name, and HEAD

	shown    string
	endpoint *transport.Endpoint // go-git moves it along with a redirect
	terms    dial.Terms
	offer    *packp.AdvRefs
}

// OpenRemote asks the repository at address for its refs. It goes anonymously first,
// so that a token is shown only where it is needed and a stale one breaks nothing.
func OpenRemote(ctx context.Context, address string, terms dial.Terms) (*Remote, error) {
	r := &Remote{shown: dial.Shown(address), terms: terms}
	err := r.list(ctx, address)
	if u, _ := url.Parse(address); errors.Is(err, errRefused) && u != nil && u.User == nil {
		if r.terms.Login = login(u); r.terms.Login.Header != "" {
			err = r.list(ctx, address)
		}
	}
	if err != nil {
		return nil, err
	}
	r.Refs = r.offer.References
	if r.offer.Head != nil {
		r.Refs["HEAD"] = *r.offer.Head
	}
	return r, nil
}

func (r *Remote) list(ctx context.Context, address string) (err error) {
	r.endpoint, err = transport.NewEndpoint(address)
	if err != nil || r.endpoint.Host == "" || !r.isSSH() && r.endpoint.Protocol != "https" && r.endpoint.Protocol != "http" {
		return problem.New(problem.Misuse, "%s is not a git address that can be fetched", r.shown).WithHint("give an https, ssh or file URL")
	}
	terms := r.terms
	terms.Listing = true
	return r.exchange(ctx, terms, func(ctx context.Context, s transport.UploadPackSession) (err error) {
		r.offer, err = s.AdvertisedReferencesContext(ctx)
		return err
	})
}

// peel returns the commit that the server says is behind the annotated tag id, or else id.
func (r *Remote) peel(id plumbing.Hash) plumbing.Hash {
	for name, commit := range r.offer.Peeled {
		if r.Refs[name] == id {
			return commit
		}
	}
	return id
}

// Anonymous reports whether the server answered without any login.
func (r *Remote) Anonymous() bool {
	return !r.isSSH() && r.endpoint.User == "" && r.terms.Login.Header == ""
}

func (r *Remote) isSSH() bool { return r.endpoint.Protocol == "ssh" }

// exchange runs talk on a new session.
func (r *Remote) exchange(ctx context.Context, terms dial.Terms, talk func(context.Context, transport.UploadPackSession) error) error {
	ctx, line := dial.Open(ctx, r.endpoint.Host, terms)
	defer line.Close() // and with it the session's connections
	var session transport.UploadPackSession
	var err error
	if r.isSSH() {
		session, err = sshSession(*r.endpoint, line)
	} else {
		session, err = githttp.NewClient(line.Client()).NewUploadPackSession(r.endpoint, nil)
	}
	if err == nil {
		err = talk(ctx, session)
	}
	if err != nil {
		return r.explain(line, err)
	}
	return nil
}

// A fetchDepth is how much to fetch behind the wanted commits.
type fetchDepth int

// The depths.
const (
	filesOnly   fetchDepth = iota // their files, and no history
	withHistory                   // their history, without files if the server can leave them out
)

// servesAnyCommit reports whether commits can be asked for that no ref points to.
func (r *Remote) servesAnyCommit() bool {
	return r.offer.Capabilities.Supports(capability.AllowReachableSHA1InWant)
}

// fetch writes a pack with the wanted objects to w. It returns the commits whose
// parents were left out.
func (r *Remote) fetch(ctx context.Context, wants []plumbing.Hash, depth fetchDepth, w io.Writer) (shallow []plumbing.Hash, err error) {
	req := r.request(wants, depth)
	err = r.exchange(ctx, r.terms, func(ctx context.Context, s transport.UploadPackSession) error {
		resp, err := s.UploadPack(ctx, req)
		if err != nil {
			return err
		}
		var pack io.Reader = resp
		if req.Capabilities.Supports(capability.Sideband64k) {
			pack = sideband.NewDemuxer(sideband.Sideband64k, resp)
		}
		shallow = resp.Shallows
		_, err = io.Copy(w, pack)
		return err
	})
	return shallow, err
}

func (r *Remote) request(wants []plumbing.Hash, depth fetchDepth) *packp.UploadPackRequest {
	req := packp.NewUploadPackRequest()
	req.Wants = wants
	use := func(c capability.Capability) bool {
		return r.offer.Capabilities.Supports(c) && req.Capabilities.Set(c) == nil
	}
	use(capability.OFSDelta)
	use(capability.Sideband64k)
	switch {
	case depth == filesOnly && use(capability.Shallow):
		req.Depth = packp.DepthCommits(1)
	case depth == withHistory && r.servesAnyCommit() && use(capability.Filter):
		req.Filter = packp.FilterTreeDepth(0)
	}
	return req
}
