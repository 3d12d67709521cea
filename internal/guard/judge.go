package guard

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"trustwarden/internal/engine"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/home"
	"trustwarden/internal/host"
	"trustwarden/internal/policy"
	"trustwarden/internal/record"
	"trustwarden/internal/source"
	"trustwarden/internal/surface"
	"trustwarden/redflags"
)

// A judge vets what a plan installs, under the team's policy and record.
type judge struct {
	opts   engine.Options
	policy *policy.Policy
	home   string
	script string

	record *record.File
	lock   string
	named  bool // the user chose the lock
}

// A ruling is empty if the install may go ahead.
type ruling struct {
	refusal string
	offer   string // what to do instead, of one that is acceptable and not pinned
}

func newJudge(m host.Machine, c call, opts Options) (*judge, string) {
	j := &judge{opts: opts.Vet, home: filepath.ToSlash(m.Home), script: c.script, named: opts.Lock != ""}
	// Claude Code's working folder follows cd, perhaps into a stranger's clone.
	j.lock = cmp.Or(opts.Lock, filepath.Join(cmp.Or(m.Getenv("CLAUDE_PROJECT_DIR"), m.Project), record.Name))
	var err error
	if j.policy, err = policy.InForce(opts.Vet.Policy); err != nil {
		return nil, broken("policy")
	}
	if j.record, err = record.Load(j.lock); err != nil || j.named && !home.Exists(j.lock) {
		return nil, broken("record")
	}
	return j, ""
}

// plan returns the first refusal, or else every offer.
func (j *judge) plan(ctx context.Context, p *plan) string {
	var cases []func() ruling
	for _, it := range p.installs {
		cases = append(cases, func() ruling { return j.install(ctx, it) })
	}
	for _, group := range byFolder(p.writes) {
		cases = append(cases, func() ruling { return j.write(ctx, group) })
	}
	return explain(all(cases), len(cases) > 1)
}

func all(cases []func() ruling) (sum ruling) {
	for _, rule := range cases {
		r := rule()
		if r.refusal != "" {
			return r
		}
		sum.offer += r.offer
	}
	return sum
}

func (j *judge) install(ctx context.Context, it install) ruling {
	in, c := it.Install, content{from: it.Source, ref: it.Ref, path: it.Path}
	// Elsewhere, an installer may take a branch that is named like the commit.
	if in.Installer == host.GHSkill || strings.HasPrefix(in.Source, "https://github.com/") || !isRemote(in.Source) {
		c.pin = in.Ref
	}
	if it.made != nil {
		c, in.Prefers = *it.made, 0
	}
	if it.catalog == nil && j.recorded(c, in) {
		return ruling{}
	}
	r, err := c.vet(func(c content) (*engine.Report, error) {
		if it.catalog != nil {
			return j.listed(ctx, it, c)
		}
		in.Source, in.Ref, in.Path = c.from, c.ref, c.path
		return engine.VetInstall(ctx, in, j.policy, j.opts)
	})
	if err != nil {
		return ruling{refusal: noVerdict}
	}
	vouched := j.applyRecord(ctx, r)
	if refusal := refuse(j.stops(r, in, vouched)); refusal != "" {
		return ruling{refusal: refusal}
	}
	switch o := r.Origin; {
	case in.File != "":
		return j.declared(r, in, vouched)
	case c.pin != "" && c.pin == r.SHA, // the script insists on it
		!isRemote(it.Source) && it.made == nil && host.EntrySource(nil, parse(o.Entry)).SHA == cmp.Or(r.SHA, "none"), // the marketplace does
		vouched && it.made == nil && o.Local != "" && !isRemote(it.Source):                                           // the recorded bytes are here already
		return ruling{}
	}
	return j.offer(r, cmp.Or(append(slices.Clone(in.Names), c.from)...), nil)
}

// listed vets a plugin of a marketplace that the script writes.
func (j *judge) listed(ctx context.Context, it install, made content) (*engine.Report, error) {
	opts := j.opts
	opts.Host, opts.Kind = it.Host, string(host.OfPlugin)
	var c *source.Candidate
	var err error
	if it.made != nil {
		c, err = j.fetch(ctx, made)
	} else {
		c, err = source.FetchSource(ctx, it.catalog.Name, it.catalog.Source, engine.SourceOptions(opts))
	}
	if err != nil {
		return nil, err
	}
	c.List(it.Marketplace, *it.catalog)
	return engine.Examine(ctx, c, j.policy, opts)
}

func (j *judge) fetch(ctx context.Context, c content) (*source.Candidate, error) {
	opts := engine.SourceOptions(j.opts)
	opts.Ref, opts.Path = c.ref, c.path
	return source.Fetch(ctx, c.from, opts)
}

// vet calls examine with c as a vet names it, which leaves out the one folder round an archive's files.
func (c content) vet(examine func(content) (*engine.Report, error)) (*engine.Report, error) {
	if wrapper, rest, _ := strings.Cut(c.path, "/"); c.form == unpacked && wrapper != "" {
		inner := c
		inner.path = rest
		if r, err := examine(inner); err == nil && r.Origin.Wrapper == wrapper {
			return r, nil
		}
	}
	r, err := examine(c)
	if err != nil || c.path == "" || r.Origin.NPM != "" {
		return r, err
	}
	if wrapped := r.Origin.Wrapper != ""; wrapped && c.form == unpacked || !wrapped && c.form == stripped {
		return nil, errors.New("the folder is not the one that was read")
	}
	return r, nil
}

// declared rules on a server that is acceptable as far as it was read.
func (j *judge) declared(r *engine.Report, in host.Install, vouched bool) ruling {
	e := engine.EvidenceOf(r)
	loose := slices.ContainsFunc(e.Surfaces.Loose, func(l surface.Loose) bool { return l.File == in.File })
	unread := len(r.Origin.Pasted.Unpinned) > 0 || slices.ContainsFunc(r.Followed, func(f engine.Followed) bool { return f.File == in.File && f.SHA == "" })
	for _, run := range e.Reach.Runs {
		for _, f := range run.Facts {
			if f.Kind == fact.Fetches && f.File == in.File {
				exact := f.Pinned || f.Launch != nil && slices.ContainsFunc(r.Followed, func(read engine.Followed) bool { return read.Pinned == f.Launch.Spec })
				loose, unread = loose || !exact, unread || len(r.Followed) == 0
			}
		}
	}
	switch {
	case unread && (loose || !vouched):
		return ruling{refusal: noVerdict}
	case loose:
		return j.offer(r, r.Name, nil)
	}
	return ruling{}
}

// stops lowers the holds that the record answers, and returns the findings that still deny the install.
func (j *judge) stops(r *engine.Report, in host.Install, vouched bool) []redflags.Finding {
	startsRecorded := in.File != "" && j.trusts(r.Origin) && !slices.ContainsFunc(r.Followed, func(f engine.Followed) bool {
		return f.File == in.File && !slices.ContainsFunc(j.record.Entries, func(e record.Entry) bool { return e.Commit == f.SHA && e.Path == "" && e.Stands(time.Now()) })
	})
	policy.Vouch(r.Findings, func(f redflags.Finding) bool { return vouched || startsRecorded && strings.Contains(f.File, "!/") })
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f redflags.Finding) bool { return f.Severity.Rank() < redflags.Hold.Rank() })
}
