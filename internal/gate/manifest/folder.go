package manifest

import (
	"cmp"
	"context"
	"maps"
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
		case !inside || len(s.under(dir)) == 0:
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
		borrowed := s.borrowed(dir)
		for _, name := range slices.Sorted(maps.Keys(borrowed)) {
			pins = append(pins, name, borrowed[name].Object)
		}
	}
	if e.Pin = pins[0]; len(pins) > 1 {
		e.Pin = digest(pins...)
	}
	return e
}

func (s *Snapshot) treeHash(dir string) string {
	if s.editedUnder(dir) {
		return git.TreeID(s.under(dir), prefixOf(dir))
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

// borrowed returns the files that links bring into dir from elsewhere in the
// repository, by their paths inside it. An install copies them in the link's place.
func (s *Snapshot) borrowed(dir string) map[string]tree.File {
	files := map[string]tree.File{}
	for _, link := range s.under(dir) {
		if link.Mode != tree.Link || dir == "" {
			continue
		}
		to, ok := s.resolve(link.Path)
		if !ok || to == "" || strings.HasPrefix(to+"/", dir+"/") {
			continue
		}
		for _, f := range s.under(to) {
			files[strings.TrimPrefix(link.Path, dir+"/")+strings.TrimPrefix(f.Path, to)] = f
		}
		if len(files) > tree.MaxArchiveMembers {
			return nil // the links then stay ones that lead out, which hold
		}
	}
	return files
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
	own, err := s.folder(ctx, dir)
	if err != nil {
		return nil, err
	}
	borrowed := s.borrowed(dir)
	replaced := pathsTo(borrowed)
	files := slices.DeleteFunc(slices.Clone(own), func(f tree.File) bool { return replaced[f.Path] })
	for name, listed := range borrowed {
		f, err := s.file(listed.Path)
		if err != nil {
			return nil, err
		}
		f.Path = name
		files = append(files, f)
	}
	return files, nil
}

func (s *Snapshot) folder(ctx context.Context, dir string) (tree.Tree, error) {
	if !s.editedUnder(dir) {
		s.repo.reading.Lock()
		defer s.repo.reading.Unlock()
		return s.repo.Read(ctx, s.SHA, dir, tree.Limits{})
	}
	var files []tree.File
	budget := tree.NewBudget(tree.Limits{})
	for _, listed := range s.under(dir) {
		f, err := s.file(listed.Path)
		if f.Gap != "" { // which costs only its own row
			err = nil
		}
		if err := cmp.Or(err, budget.Entry(f.Path, false), budget.File(f.Size), ctx.Err()); err != nil {
			return nil, err
		}
		f.Path = strings.TrimPrefix(listed.Path, prefixOf(dir))
		files = append(files, f)
	}
	return tree.Shipped(files), nil
}

// pathsTo returns every path that is, or holds, a borrowed file.
func pathsTo(borrowed map[string]tree.File) map[string]bool {
	paths := map[string]bool{}
	for name := range borrowed {
		for ; name != "." && !paths[name]; name = path.Dir(name) {
			paths[name] = true
		}
	}
	return paths
}
