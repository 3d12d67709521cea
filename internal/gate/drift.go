package gate

import (
	"context"
	"errors"

	"trustwarden/internal/files/secret"
	"trustwarden/internal/policy"
	"trustwarden/internal/problem"
	"trustwarden/revet"
)

// drift says what changed since the old pin. It informs, and decides nothing: an
// old commit that is gone must not block the move away from it.
func (s *scanner) drift(ctx context.Context, from, to *subject, p *policy.Policy) *Drift {
	d := &Drift{From: secret.ByFormat(from.Pin), Gained: []string{}, Lost: []string{}}
	key := s.key(to, "drift", s.key(from))
	if s.cache.Get(key, d) {
		return d
	}
	r, err := s.compareSubjects(ctx, from, to, p)
	if err != nil {
		d.Unknown = secret.For(from.Whole).Redact(err.Error())
		return d
	}
	d.Class, d.Files = r.Drift, len(r.Changes)
	for _, a := range r.Gained {
		d.Gained = append(d.Gained, a.Kind+" "+a.Subject)
	}
	for _, a := range r.Lost {
		d.Lost = append(d.Lost, a.Kind+" "+a.Subject)
	}
	if err := s.cache.Put(key, d); err != nil {
		s.warn(err)
	}
	return d
}

func (s *scanner) compareSubjects(ctx context.Context, from, to *subject, p *policy.Policy) (_ *revet.Report, err error) {
	defer problem.Survive(&err, "vet it by itself to see where")
	if from.Fault != "" {
		return nil, errors.New(from.Fault)
	}
	for _, sub := range []*subject{from, to} {
		if sub.last == nil {
			if _, err := s.examine(ctx, sub, p); err != nil {
				return nil, err
			}
		}
	}
	return revet.Compare(from.last, to.last)
}
