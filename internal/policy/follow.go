package policy

import "trustwarden/redflags"

// Weigh weighs one flag that is raised after the rules have run, as [Judge] would have. p may be nil.
func Weigh(p *Policy, flag redflags.Flag) redflags.Finding {
	severity, _ := weigh(flag)
	f := flag.Finding(severity)
	if p != nil {
		p.reweigh(&f)
	}
	return f
}
