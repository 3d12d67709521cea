package manifest

import (
	"context"
	"path"
	"slices"
	"strings"

	"trustwarden/internal/host"
	"trustwarden/internal/source/git"
	"trustwarden/internal/source/tree"
)

// Pin completes an entry whose files are in the snapshot: a folder that it
// names, or the scripts that a server starts.
func (s *Snapshot) Pin(e Entry) Entry {
	if e = s.withScripts(e); !e.InRepository() || e.Fault != "" {
		return e
	}
	var pins []string
	for _, name := range e.folders() {
		dir, inside := s.resolve(name)
		f, isFile := s.files.Find(dir)
		switch {
		case !inside || len(s.files.At(dir)) == 0:
			e.Pin, e.Fault = "", "its folder is not in this repository"
			return e
		case isFile && (e.Kind != Server || f.Mode == tree.Submodule):
			e.Pin, e.Fault = f.Object, "its source is a file or a submodule, and not a folder"
			return e
		case isFile:
			pins = append(pins, f.Object)
			continue
		}
		pins = append(pins, s.treeHash(dir))
		for _, f := range s.borrowed(dir) {
			pins = append(pins, f.Path, f.Object)
		}
	}
	if e.Pin = pins[0]; len(pins) > 1 {
		e.Pin = digest(pins...)
	}
	return e
}

func (s *Snapshot) treeHash(dir string) string {
	if s.editedUnder(dir) {
		return git.TreeID(s.files.At(dir), prefixOf(dir))
	}
	s.repo.reading.Lock()
	defer s.repo.reading.Unlock()
	hash, _ := s.repo.TreeHash(s.SHA, dir) // it was listed, so it is there
	return hash
}

func prefixOf(dir string) string { return strings.TrimPrefix(dir+"/", "/") }

// folders returns where in the repository an entry's files are.
func (e Entry) folders() []string {
	if !e.InRepository() {
		return nil
	}
	return append([]string{e.Source.Path}, e.beside...)
}

// withScripts gives a server the folder of each file of the repository that its
// command names, or the file itself if that is at the top.
func (s *Snapshot) withScripts(e Entry) Entry {
	var places []string
	for _, word := range e.words {
		for _, file := range e.pathsOf(word) {
			switch {
			case s.Object(file) == "":
			case path.Dir(file) == ".":
				places = append(places, file)
			default:
				places = append(places, path.Dir(file))
			}
		}
	}
	slices.Sort(places)
	if places = slices.Compact(places); len(places) > 0 {
		e.Source, e.beside = host.Source{Type: host.Relative, Path: places[0]}, places[1:]
	}
	return e
}

// pathsOf returns the files that a word of a server's command could name.
func (e Entry) pathsOf(word string) []string {
	if _, value, ok := strings.Cut(word, "="); ok && strings.HasPrefix(word, "-") {
		word = value
	}
	if variable, rest, ok := strings.Cut(word, "}/"); ok && strings.HasPrefix(variable, "${") {
		word = rest
	}
	return []string{path.Join(path.Dir(e.File), word), path.Clean(word)}
}

func (s *Snapshot) borrow(dir string) (tree.Tree, []tree.Loan) {
	return tree.Borrow(s.files, dir, func(link tree.File) string { return s.links[link.Path] })
}

// borrowed lists the files that links bring into dir from elsewhere in the repository, by their paths inside it.
func (s *Snapshot) borrowed(dir string) (files tree.Tree) {
	listed, loans := s.borrow(dir)
	for _, loan := range loans {
		files = append(files, listed.At(loan.Link)...)
	}
	return slices.Compact(tree.New(files))
}

// Read returns the files of an entry that is in the snapshot, as an install
// would have them. A server's keep their paths, since its command names them so.
func (s *Snapshot) Read(ctx context.Context, e Entry) (tree.Tree, error) {
	var all []tree.File
	for _, name := range e.folders() {
		files, err := s.installed(ctx, name)
		if err != nil {
			return nil, err
		}
		for _, f := range files {
			if e.Kind == Server {
				f.Path = path.Join(name, f.Path)
			}
			all = append(all, f)
		}
	}
	// One of a server's folders may lie within another.
	return slices.CompactFunc(tree.New(all), func(a, b tree.File) bool { return a.Path == b.Path }), nil
}

// installed returns the files of a folder, with what its links bring in. A lone file has no path.
func (s *Snapshot) installed(ctx context.Context, name string) ([]tree.File, error) {
	dir, _ := s.resolve(name)
	if _, isFile := s.files.Find(dir); isFile {
		f, err := s.file(dir)
		f.Path = ""
		return []tree.File{f}, err
	}
	listed, loans := s.borrow(dir)
	s.repo.reading.Lock()
	defer s.repo.reading.Unlock()
	if loans == nil && !s.editedUnder(dir) {
		return s.repo.Read(ctx, s.SHA, dir, tree.Limits{})
	} else if loans == nil {
		listed = s.files.At(dir).Below(dir)
	}
	edits := map[string]tree.File{}
	for _, f := range s.edits {
		edits[f.Object] = f
	}
	var committed, edited []tree.File
	for _, f := range listed {
		if edit, ok := edits[f.Object]; ok && f.Gap == "" {
			f.Data, f.Size, f.Gap = edit.Data, edit.Size, edit.Gap
			edited = append(edited, f)
		} else {
			committed = append(committed, f)
		}
	}
	committed, err := s.repo.Load(ctx, committed, tree.Limits{})
	return tree.Shipped(append(committed, edited...)), err
}
