package gate

import (
	"cmp"
	"context"
	"errors"
	"io/fs"

	"trustwarden/internal/files/data"
	"trustwarden/internal/gate/manifest"
	"trustwarden/internal/home"
	"trustwarden/internal/policy"
	"trustwarden/internal/problem"
	"trustwarden/internal/record"
	"trustwarden/redflags"
	"trustwarden/vet"
)

// An Agreement is how a policy does on the verdicts that people have confirmed.
type Agreement struct {
	Schema int     `json:"schema"`
	Mode   string  `json:"mode"` // "calibrate"
	Agreed int     `json:"agreed"`
	Cases  []Trial `json:"cases"`
	Policy string  `json:"policy"`
}

// A Trial is one case, run again.
type Trial struct {
	Name     string             `json:"name"`
	SHA      string             `json:"sha"`
	Expected string             `json:"expected"` // pass or fail
	Got      string             `json:"got"`      // pass, fail or none
	Findings []redflags.Finding `json:"findings"`
}

// Calibrate runs every case under the policy in the checkout, with the reviewer's
// flags counting and no override applied. With a base, the reviewer is that branch's.
func Calibrate(ctx context.Context, opts Options) (*Agreement, error) {
	opts.Head = cmp.Or(opts.Head, "HEAD") // cases name commits
	w, err := open(ctx, opts)
	if err != nil {
		return nil, err
	}
	defer w.repo.Close()
	p, err := w.policyOnTrial(ctx)
	if err != nil {
		return nil, err
	}
	text, err := readCases(w.localCasesFile())
	if err != nil {
		return nil, err
	}
	cases, err := ParseCalibration(w.localCasesFile(), text)
	if err == nil && len(cases) == 0 {
		err = problem.New(problem.Empty, "%s has no cases", w.localCasesFile()).WithHint("add one with: trustwarden gate override NAME")
	}
	readings, lockErr := record.Load(w.onDisk(record.Name))
	if err := cmp.Or(err, lockErr, w.checkCache()); err != nil {
		return nil, err
	}
	// As the gate has it: read from a commit, with no folder of its own.
	records, s := w.withImports(ctx, &record.File{Entries: readings.Entries}, p, nil), w.newScanner(p)
	a := &Agreement{Schema: vet.Schema, Mode: "calibrate", Policy: p.Name}
	a.Cases = each(w, cases, func(c Case) Trial { return s.try(ctx, c, p, records) })
	for _, t := range a.Cases {
		if t.Got == t.Expected {
			a.Agreed++
		}
	}
	return a, ctx.Err()
}

func (w *workspace) policyOnTrial(ctx context.Context) (*policy.Policy, error) {
	p, err := w.localPolicy()
	if err != nil || w.Base == "" {
		return p, err
	}
	c, err := w.compare(ctx)
	if err != nil {
		return nil, err
	}
	return c.policy.Proposing(p), nil
}

func readCases(file string) (string, error) {
	text, err := home.ReadRegular(file, data.MaxFormBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return emptyCalibration, nil
	}
	return text, err
}

func (s *scanner) try(ctx context.Context, c Case, p *policy.Policy, records []*record.File) Trial {
	e, _ := manifest.Restore(c.Manifest, c.Entry) // the file was parsed, so it can be
	at := s.head
	if c.Commit != "" && at.Pin(e).Pin != c.Pin {
		var err error
		if at, err = s.repo.At(ctx, c.Commit); err != nil {
			at, e.Fault = s.head, "its commit is not in this clone"
		}
	}
	if e = at.Pin(e); e.Fault == "" && e.Source.Type != "" && e.Pin != c.Pin {
		e.Fault = "its pin is not the one that its entry gives"
	}
	r := s.judge(ctx, s.subject(ctx, at, e), p, records)
	t := Trial{Name: r.Name, SHA: c.Pin, Expected: c.Verdict, Got: ConfirmedFail, Findings: r.Findings}
	if r.Verdict == policy.NoVerdict {
		t.Got = "none"
	} else if r.clean() {
		t.Got = ConfirmedPass
	}
	return t
}
