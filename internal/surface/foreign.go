package surface

import (
	"path"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/ledger"
)

// setAside returns s as Dormant if only hosts other than the user's load its file. Pages are never
// set aside for where they lie, since an installer takes a skill from any host's folder.
func (f *finder) setAside(s scope) scope {
	if f.host == nil || s.role != ledger.Runtime {
		return s
	}
	if place := f.host.Foreign(s.file.File); place != "" {
		f.set.Aside[s.file] = place
	}
	if f.set.Aside[s.file] != "" {
		s.role, s.aside = ledger.Dormant, true
	}
	return s
}

// noteAside keeps a file that only a foreign manifest points at from being taken up by its shape.
func (f *finder) noteAside(s scope) {
	switch {
	case !s.aside:
		delete(f.set.Aside, s.file)
	case f.set.Aside[s.file] == "" && !s.file.Loaded():
		f.set.Aside[s.file] = path.Base(s.file.File)
	}
}

// ReachesAside reports whether anything loaded is, or so much as names, what was set aside.
// It may then put that to use, and nothing can be set aside. Roles must be final.
func (s *Set) ReachesAside(all *files.Set) bool {
	names := map[string]bool{}
	for file, name := range s.Aside {
		if names[name] = true; file.Loaded() {
			return true
		}
	}
	for name := range names {
		for _, file := range all.Files {
			if file.Loaded() && strings.Contains(strings.ToLower(file.Text), strings.ToLower(name)) {
				return true
			}
		}
	}
	return false
}
