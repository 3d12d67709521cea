package deps

import (
	"trustwarden/internal/surface"
	"trustwarden/ledger"
)

// A need says who asks for a package.
type need uint8

const (
	byDevelopers need = 1 << iota
	byInstall
)

func (r *reader) need(name string, development bool) {
	if development {
		r.needs[canonical(name)] |= byDevelopers
	} else {
		r.needs[canonical(name)] |= byInstall
	}
}

// maxForeign bounds the foreign packages that are listed one by one for a file.
const maxForeign = 25

// settleForeign tells development dependencies from the rest, by the manifests and not
// by a lockfile's own word. It then merges the tail of each long list into one issue.
func (r *reader) settleForeign() {
	type list struct {
		file string
		role ledger.Role
	}
	lengths, kept := map[list]int{}, r.Issues[:0]
	for _, issue := range r.Issues {
		if issue.Kind == Foreign {
			if issue.named && r.needs[canonical(issue.Subject)] == byDevelopers {
				issue.Role = ledger.Dev
			}
			key := list{issue.File, issue.Role}
			if lengths[key]++; lengths[key] > maxForeign+1 {
				continue
			} else if lengths[key] > maxForeign {
				issue.Subject, issue.Message = "more", "from here on, more packages come from outside the registry"
			}
		}
		kept = append(kept, issue)
	}
	r.Issues = kept
}

// OfAction says that the candidate is an Action, whose runner starts no package's main.
// Unless a step or an image installs something, all its package files only serve the build.
func (s *Set) OfAction(installs bool) {
	if s.published {
		return
	}
	for i, e := range s.Entries {
		if e.Role == ledger.Runtime && (!installs || e.Kind == surface.PackageMain) {
			s.Entries[i].Role = ledger.Dormant
		}
	}
	for f, before := range s.claimed {
		if !installs && f.Role == ledger.Runtime && before != ledger.Runtime {
			f.Role = ledger.Dev
		}
	}
}
