package evidence

import (
	"trustwarden/internal/source/oci"
	"trustwarden/internal/source/registry"
	"trustwarden/internal/surface"
	"trustwarden/ledger"
)

// addRelease also makes an image's command an entry point, since no manifest among its files does.
func (e *Evidence) addRelease(r *registry.Release) {
	if e.Release = r; r != nil && r.Start != nil && len(r.Start.Command) > 0 {
		entry := surface.Entry{Kind: surface.PackageMain, Name: "entrypoint", File: oci.ConfigFile, Line: 1, Role: ledger.Runtime, Argv: r.Start.Command}
		e.Surfaces.Entries = append(e.Surfaces.Entries, entry)
	}
}

// RemoteEntries returns the plugins that the candidate lists and does not hold, if it is
// a marketplace. A catalogue beside a plugin is not installed with it.
func (e *Evidence) RemoteEntries() []surface.Remote {
	if e.Kind != "marketplace" {
		return nil
	}
	return e.remotes(false)
}

// NestedActions returns the Actions that the candidate's own steps use.
func (e *Evidence) NestedActions() []surface.Remote { return e.remotes(true) }

func (e *Evidence) remotes(actions bool) (list []surface.Remote) {
	for _, r := range e.Surfaces.Remotes {
		if r.Action == actions && ScopeOf(r.Role, r.Project) == Loaded {
			list = append(list, r)
		}
	}
	return list
}
