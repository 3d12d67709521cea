package record

import (
	"path/filepath"

	"trustwarden/internal/source/dial"
	"trustwarden/internal/source/git"
	"trustwarden/terms"
)

// A Standing is how near a record lies to a candidate, whose author may have written it.
type Standing int

// The standings.
const (
	Apart  Standing = iota
	Beside          // in the candidate's repository, or a clone of it, but outside the candidate's folder
	Inside          // among the candidate's own files
)

// Trust says where the record at path stands to the candidate at o.
func Trust(path string, o terms.Origin) Standing {
	places := []string{path}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		places = append(places, target)
	}
	standing := Apart
	for _, place := range places {
		dir, err := folderOf(place)
		if err != nil {
			return Inside
		}
		for _, root := range []string{o.Local, cloneOf(dir, o)} {
			switch {
			case root == "":
			case within(filepath.Join(root, o.Path), dir):
				return Inside
			case within(root, dir):
				standing = Beside
			}
		}
	}
	return standing
}

// cloneOf returns the root of the checkout that holds dir, if that is a clone of o.
func cloneOf(dir string, o terms.Origin) string {
	r, err := git.OpenCheckout(dir)
	if err != nil {
		return ""
	}
	defer r.Close()
	if origin := canonical(dial.Shown(r.Origin())); origin != "" && (origin == canonical(o.URL) || origin == o.Local) {
		return r.Root
	}
	return ""
}

func within(root, dir string) bool {
	below, err := filepath.Rel(root, dir)
	return err == nil && filepath.IsLocal(below)
}
