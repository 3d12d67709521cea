package vet

import (
	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/policy"
	"trustwarden/internal/preset"
)

// applyPolicy weighs the findings anew, if the options name a policy.
func (r *Report) applyPolicy(e *evidence.Evidence, opts Options) (err error) {
	p := preset.Of(opts.slot).Policy
	if p == nil && opts.Policy != "" {
		p, err = policy.Load(opts.Policy)
	}
	if p != nil {
		r.Policy, r.Findings = p.Name, p.Apply(e, r.Findings)
	}
	return err
}
