package gate

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"

	"trustwarden/internal/engine"
	"trustwarden/internal/files/secret"
	"trustwarden/internal/gate/manifest"
	"trustwarden/internal/home"
	"trustwarden/internal/policy"
	"trustwarden/internal/problem"
	"trustwarden/internal/reviewer"
	"trustwarden/internal/source"
	"trustwarden/ledger"
	"trustwarden/redflags"
	"trustwarden/terms"
	"trustwarden/vet"
)

// A scanner gives verdicts on entries, before any person has had a say.
type scanner struct {
	*workspace
	cache Cache
	model *reviewer.Model // nil if the policy names no reviewer
	rules string          // which rules this build has
}

func (w *workspace) newScanner(p *policy.Policy) *scanner {
	s := &scanner{workspace: w, cache: w.openCache(), rules: ruleVersion()}
	if p.Reviewer != nil {
		s.model = reviewer.NewModel(*p.Reviewer, w.repo.Root)
	}
	return s
}

// ruleVersion changes with the release, the commit that was built and the rules' own words.
func ruleVersion() string {
	rules, _ := json.Marshal(redflags.Rules()) // plain strings cannot fail
	parts := []string{home.Version(), string(rules)}
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range build.Settings {
			if setting.Key == "vcs.revision" {
				parts = append(parts, setting.Value)
			}
		}
	}
	return CacheKey(parts...)
}

// A scan is one entry under one policy. It is what the cache keeps.
type scan struct {
	Findings []redflags.Finding `json:"findings"`
	Readings []vet.Reading      `json:"readings"` // the automatic ones
	Held     []ledger.Row       `json:"held"`     // the files that hold, since a reading depends on their roles
	SHA      string             `json:"sha"`
	Origin   terms.Origin       `json:"origin"`
	// Declaration is the file under which the entry itself was vetted, or "".
	Declaration string           `json:"declaration"`
	Review      *reviewer.Record `json:"review"`
	// Concealed is set if the entry's names hold a secret that only its files give away.
	Concealed *names `json:"concealed,omitempty"`

	cached bool
}

// names are what a report calls an entry.
type names struct {
	Name     string `json:"name"`
	Manifest string `json:"manifest"`
	Source   string `json:"source"`
}

func namesOf(e manifest.Entry) names {
	hide := secret.For(e.Whole).Redact
	return names{hide(e.Name), hide(e.File), hide(shown(e))}
}

// A subject is an entry, whose files are fetched at most once, and only if the cache misses.
type subject struct {
	manifest.Entry
	files func() (*source.Candidate, error)
	last  *vet.Report // of the latest examination
}

func (s *scanner) subject(ctx context.Context, at *manifest.Snapshot, e manifest.Entry) *subject {
	return &subject{Entry: e, files: sync.OnceValues(func() (*source.Candidate, error) { return s.fetch(ctx, at, e) })}
}

// key is the cache's key for a subject, with more that the answer depends on.
func (s *scanner) key(sub *subject, more ...string) string {
	return CacheKey(append(more, s.rules, strconv.FormatBool(s.AllowLocal), sub.Name, sub.Pin, sub.Whole, sub.Declares, sourceOf(sub.Entry).URL, sub.Source.Path)...)
}

// scan returns a verdict's findings, or why there is no verdict. Only a verdict is cached.
func (s *scanner) scan(ctx context.Context, sub *subject, p *policy.Policy) (found scan, err error) {
	defer problem.Survive(&err, "vet it by itself to see where")
	if sub.Fault != "" {
		return found, errors.New(sub.Fault)
	}
	key := s.key(sub, "scan", p.Hash(), p.Layout(), sub.File)
	if s.cache.Get(key, &found) {
		found.cached = true
		return found, nil
	}
	r, err := s.examine(ctx, sub, p)
	if err != nil {
		return scan{}, err
	}
	found = scan{SHA: r.SHA, Origin: r.Origin, Declaration: declarationOf(sub.Entry, r)}
	// Nothing that a model says could save an entry that has failed already.
	if s.model != nil && r.Verdict != vet.Fail {
		if s.Offline {
			return scan{}, errors.New("--offline forbids asking the policy's reviewer")
		}
		if found.Review, err = reviewer.Review(ctx, s.model, p, r); err != nil {
			return scan{}, err
		}
	}
	if plain := namesOf(sub.Entry); engine.Conceal(r, plain) != engine.Conceal(nil, plain) {
		found.Concealed = new(engine.Conceal(r, plain))
	}
	r = engine.Shown(r)
	found.Origin, found.Review = r.Origin, engine.Conceal(r, found.Review)
	found.Findings, found.Readings, found.Held = r.Findings, r.Readings, heldRows(r)
	if len(r.Followed) > 0 || p.Follow && s.Offline { // the entry's pin does not cover what a launcher fetches
		return found, nil
	}
	if slices.ContainsFunc(r.Findings, func(f redflags.Finding) bool { return f.Is(redflags.TooNew) }) { // it will be older tomorrow
		return found, nil
	}
	if err := s.cache.Put(key, found); err != nil {
		s.warn(err)
	}
	return found, nil
}

func heldRows(r *vet.Report) []ledger.Row {
	holds := map[string]bool{}
	for _, f := range r.Findings {
		holds[f.File] = holds[f.File] || f.Severity == redflags.Hold
	}
	return slices.DeleteFunc(slices.Clone(r.Coverage), func(row ledger.Row) bool { return !holds[row.File] })
}

func declarationOf(e manifest.Entry, r *vet.Report) string {
	if e.Source.Type == "" {
		return declarationFile
	}
	return engine.EvidenceOf(r).Listing
}

func (s *scanner) examine(ctx context.Context, sub *subject, p *policy.Policy) (*vet.Report, error) {
	c, err := sub.files()
	if err != nil {
		return nil, err
	}
	r, err := engine.Examine(ctx, c, p, engine.Alone(sub.As))
	if err != nil {
		return nil, err
	}
	engine.Follow(ctx, r, p, engine.Options{Offline: s.Offline, NoFollow: !p.Follow, AllowLocalSources: s.AllowLocal})
	if err := flagUnread(sub.Entry, r, p); err != nil {
		return nil, err
	}
	r.Settle()
	sub.last = r
	return r, nil
}

// flagUnread flags an entry whose real code is not what was read, and refuses one whose code is not even pinned.
func flagUnread(e manifest.Entry, r *vet.Report, p *policy.Policy) error {
	flag := func(at redflags.Location, subject, message string) {
		f := policy.Weigh(p, redflags.Flag{Rule: redflags.UnvettedDependency, File: at.File, Line: at.Line, Subject: subject, Message: message})
		f.Evidence = "sha256:" + CacheKey(e.Whole)
		r.Findings = append(r.Findings, f)
	}
	if e.Start != "" && !slices.ContainsFunc(r.Coverage, func(row ledger.Row) bool {
		return row.Role == ledger.Runtime && path.Dir(row.File) == e.Start && strings.HasPrefix(path.Base(row.File), "action.y")
	}) {
		flag(redflags.Location{}, "start", "it is a reusable workflow, or an Action among tests or samples, and was not weighed as code that runs")
	}
	if e.Kind == manifest.Plugin || e.Source.Type != "" && !e.InRepository() {
		return nil
	}
	for _, f := range r.Findings {
		switch {
		case !f.Is(redflags.OutsidePin) || f.File != declarationOf(e, r):
		case f.Risk != redflags.Low:
			return fmt.Errorf("it is not pinned: it fetches %s", cmp.Or(f.Subject, "code"))
		case slices.ContainsFunc(r.Followed, func(read vet.Followed) bool { return read.Asked == f.Subject && read.SHA != "" }):
		default:
			flag(redflags.Location{File: f.File, Line: f.Line}, f.Subject, "it runs "+f.Subject+", which is pinned, but of a kind that cannot be read")
		}
	}
	return nil
}
