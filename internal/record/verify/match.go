package verify

import (
	"cmp"
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"trustwarden/internal/record"
	"trustwarden/internal/source"
	"trustwarden/internal/source/tree"
	"trustwarden/terms"
)

// A view is the recorded files of something that can be installed: a whole
// entry, or one skill or plugin of a collection.
type view struct {
	entry *record.Entry
	kind  string
	names []string
	files map[string]string
}

func viewsOf(record *record.File) []view {
	var views []view
	for i := range record.Entries {
		e := &record.Entries[i]
		listed, _, _ := strings.Cut(e.Listing, "@")
		views = append(views, view{e, e.Kind, []string{e.Name, listed, path.Base(e.Path)}, e.Files})
		paths := slices.Sorted(maps.Keys(e.Files))
		for _, file := range paths {
			for _, part := range [][2]string{{"skill", "/SKILL.md"}, {"plugin", "/.claude-plugin/plugin.json"}} {
				if dir, ok := strings.CutSuffix(file, part[1]); ok {
					views = append(views, view{e, part[0], []string{path.Base(dir)}, below(e, paths, dir)})
				}
			}
		}
	}
	return views
}

// below returns the files of e under dir. paths is all of them, sorted.
func below(e *record.Entry, paths []string, dir string) map[string]string {
	files := map[string]string{}
	start, _ := slices.BinarySearch(paths, dir+"/")
	for _, file := range paths[start:] {
		rest, ok := strings.CutPrefix(file, dir+"/")
		if !ok {
			break
		}
		files[rest] = e.Files[file]
	}
	return files
}

// An installed is the files of one item.
type installed struct {
	*source.Candidate
	digests map[string]string
}

// read reads an item's folder, without what the host or a package manager
// adds to it. It returns nil if that cannot be done.
func (v *verifier) read(ctx context.Context, it *Item, dir string) *installed {
	c, err := source.Fetch(ctx, dir, source.Options{Offline: true})
	if err != nil {
		it.is(Unreadable, err.Error())
		return nil
	}
	_, hasPackages := c.Files.Find("package.json")
	skipped := false
	c.Files = slices.DeleteFunc(c.Files, func(f tree.File) bool {
		top, _, _ := strings.Cut(f.Path, "/")
		fetched := top == "node_modules" && hasPackages && it.Kind != "skill" && !v.ships(f.Path)
		skipped = skipped || fetched
		return fetched || top == ".git" || it.Kind == "plugin" && (top == ".in_use" || top == ".orphaned_at")
	})
	if skipped {
		it.Notes = append(it.Notes, "node_modules was installed beside it, and is not compared")
	}
	digests := make(map[string]string, len(c.Files))
	for _, f := range c.Files {
		digests[v.recorded(f.Path)] = record.Digest(f)
	}
	return &installed{c, digests}
}

// ships reports whether any recorded extension has a file of its own at this path.
func (v *verifier) ships(file string) bool {
	return slices.ContainsFunc(v.views, func(w view) bool { return w.files[file] != "" })
}

// closest returns the view that a folder is a copy of: one with the same files,
// or else the likest of those that known accepts or that share most of its files.
func (v *verifier) closest(in *installed, known func(view) bool) (best view, differences []File) {
	score := -1
	for _, candidate := range v.views {
		same := 0
		for file, digest := range candidate.files {
			if in.digests[file] == digest {
				same++
			}
		}
		named := known(candidate)
		if !named && (3*same <= 2*max(len(candidate.files), len(in.digests))) {
			continue
		}
		found := candidate.differences(in.digests)
		if len(found) == 0 {
			same += len(in.digests)
		}
		if named {
			same++
		}
		if same > score {
			best, differences, score = candidate, found, same
		}
	}
	return best, differences
}

func (w view) differences(digests map[string]string) []File {
	var files []File
	for file, digest := range digests {
		switch want := w.files[file]; {
		case want == digest && digest != record.NoDigest, w.copiedThroughLink(file, digest):
		case want == "":
			files = append(files, File{file, "added"})
		default:
			files = append(files, File{file, "modified"})
		}
	}
	for file, want := range w.files {
		// An installer may drop a link or a submodule, and then less can run.
		if digests[file] == "" && !strings.HasPrefix(want, "link:") && !strings.HasPrefix(want, "submodule:") {
			files = append(files, File{file, "missing"})
		}
	}
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.File, b.File) })
	return files
}

// copiedThroughLink reports whether a file is a recorded one that an installer put in a link's place.
func (w view) copiedThroughLink(file, digest string) bool {
	for at := file; at != "."; at = path.Dir(at) {
		if strings.HasPrefix(w.files[at], "link:") {
			return slices.Contains(slices.Collect(maps.Values(w.entry.Files)), digest)
		}
	}
	return false
}

// compare sets the states that follow from the files in dir.
func (v *verifier) compare(ctx context.Context, it *Item, dir string, known func(view) bool) {
	in := v.read(ctx, it, dir)
	if in == nil {
		return
	}
	match, differences := v.closest(in, known)
	// A record that came with the extension vouches for nothing.
	if resolved, _ := filepath.EvalSymlinks(dir); record.Trust(v.Record, terms.Origin{Local: cmp.Or(resolved, dir)}) == record.Inside {
		match, differences = view{}, nil
	}
	it.entry, it.Files = match.entry, differences
	switch {
	case match.entry == nil:
		it.is(NeverVetted, "")
		it.quickVet(ctx, in.Candidate)
		return
	case len(differences) > 0:
		it.is(Modified, "")
		it.quickVet(ctx, in.Candidate)
	default:
		it.Verdict = match.entry.Verdict
	}
	it.Recorded = match.entry.Commit
}
