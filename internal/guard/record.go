package guard

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"trustwarden/internal/engine"
	"trustwarden/internal/host"
	"trustwarden/internal/policy"
	"trustwarden/internal/record"
	"trustwarden/terms"
)

// recorded reports whether the script insists on the commit and folder of an entry, which then needs no
// fetch. A record does not list all that a policy can deny, so under one that denies, the pin is vetted.
func (j *judge) recorded(c content, in host.Install) bool {
	if c.pin == "" || len(in.Names) > 1 || j.policy != nil && len(j.policy.DenyHosts)+len(j.policy.DenySources) > 0 {
		return false
	}
	if len(in.Names) == 1 { // only a skill's path says which bytes are meant
		folder, isPath := strings.CutSuffix(in.Names[0], "/SKILL.md")
		if c.path = path.Join(c.path, folder); !isPath || in.Kind != host.OfSkills {
			return false
		}
	}
	e := j.record.Find(terms.Origin{URL: c.from, Path: c.path})
	return e != nil && e.Commit == c.pin && e.Tree != "" && e.Declares == "" && (in.Kind == "" || e.Kind == string(in.Kind)) &&
		e.Stands(time.Now()) && j.trusts(j.record.Origin(e))
}

// trusts reports whether the record is the user's word, and not that of the candidate's author.
func (j *judge) trusts(o terms.Origin) bool {
	standing := record.Trust(j.lock, o)
	return standing == record.Apart || standing == record.Beside && j.named
}

// applyRecord applies the recorded readings, and reports whether the very same files are recorded.
func (j *judge) applyRecord(ctx context.Context, r *engine.Report) (vouched bool) {
	if j.trusts(r.Origin) {
		j.record.Apply(r)
		vouched = j.record.Vouches(r, time.Now())
	}
	if slices.ContainsFunc(r.Findings, policy.Readable) {
		imports, _ := record.Import(ctx, j.policy, j.opts.Offline, nil) // what one that is missing would have cleared holds
		imports.Apply(r)
	}
	return vouched
}
