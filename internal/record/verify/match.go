package verify

import (
	"context"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"trustwarden/internal/engine"
	"trustwarden/internal/files/secret"
	"trustwarden/internal/host"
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

// read leaves out what the host or a package manager adds, unless the record has it. It returns nil if it fails.
func (v *verifier) read(ctx context.Context, it *Item, c host.Copy) *engine.Installed {
	in, err := engine.ReadInstalled(ctx, c, engine.Options{}, func(all tree.Tree, file string) bool {
		top, _, _ := strings.Cut(file, "/")
		_, hasPackages := all.Find("package.json")
		skip := (c.IsOwn(file) || top == "node_modules" && hasPackages && c.Kind != host.OfSkills) && !v.ships(file)
		if note := top + " was added beside it, and is not compared"; skip && (top == "node_modules" || top == ".env") && !slices.Contains(it.Notes, note) {
			it.Notes = append(it.Notes, note)
		}
		return skip
	})
	if err != nil {
		it.is(Unreadable, err.Error())
	}
	return in
}

// A content is the files of one item, as the record would have them.
type content struct {
	digests map[string]string
	stamped string // its SKILL.md, if gh skill has written to that
	isSkill bool
}

func (v *verifier) filesOf(in *engine.Installed) content {
	c, listing := content{digests: make(map[string]string, len(in.Files)), isSkill: in.Kind == host.OfSkills}, listingOf(in.Candidate)
	for _, f := range in.Files {
		if f.Path != listing {
			c.digests[v.recorded(f.Path)] = record.Digest(f)
		}
	}
	page, _ := in.Files.Find(host.SkillFile)
	if _, stamps := host.Unstamped(page.Data); len(stamps) > 0 {
		c.stamped = page.Data
	}
	return c
}

func listingOf(c *source.Candidate) string {
	if c.Listed == nil {
		return ""
	}
	return c.Listed.File
}

// ships reports whether any recorded extension has a file of its own at this path.
func (v *verifier) ships(file string) bool {
	return slices.ContainsFunc(v.views, func(w view) bool { return w.files[file] != "" })
}

// closest returns the entries that a folder is a copy of: each with the same files,
// or else the likest of those that known accepts or that share most of its files.
func (v *verifier) closest(in content, known func(view) bool) (entries []*record.Entry, differences []File) {
	score := -1
	var exact []*record.Entry
	for _, candidate := range v.views {
		same := 0
		for file := range candidate.files {
			if candidate.has(in, file) {
				same++
			}
		}
		named := known(candidate)
		if !named && (3*same <= 2*max(len(candidate.files), len(in.digests))) {
			continue
		}
		found := candidate.differences(in)
		if len(found) == 0 {
			same, exact = same+len(in.digests)+1, append(exact, candidate.entry)
		}
		if same *= 4; !candidate.entry.Unreviewed {
			same += 2
		}
		if named {
			same++
		}
		if same > score {
			entries, differences, score = []*record.Entry{candidate.entry}, found, same
		}
	}
	return append(entries, exact...), differences
}

// has reports whether an installed file is the recorded one.
func (w view) has(in content, file string) bool {
	want := w.files[file]
	return want == in.digests[file] && want != record.NoDigest ||
		file == host.SkillFile && in.stamped != "" && w.entry.SaysTheSame(want, in.stamped)
}

func (w view) differences(in content) []File {
	var files []File
	for file, digest := range in.digests {
		switch {
		case w.has(in, file), w.copiedThroughLink(file, digest):
		case w.files[file] == "":
			files = append(files, File{file, "added"})
		default:
			files = append(files, File{file, "modified"})
		}
	}
	for file, want := range w.files {
		// An installer may drop a link, a submodule or a cache, and then less can run.
		dropped := strings.HasPrefix(want, "link:") || strings.HasPrefix(want, "submodule:") || in.isSkill && host.LeftOut(file)
		if in.digests[file] == "" && !dropped {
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

// compare sets the states that follow from an item's files.
func (v *verifier) compare(it *Item, in *engine.Installed, known func(view) bool) {
	// A record that came with the extension vouches for nothing.
	if record.Trust(v.Record, terms.Origin{Local: in.Local}) != record.Inside {
		it.entries, it.Files = v.closest(v.filesOf(in), known)
	}
	if len(it.entries) == 0 {
		it.is(NeverVetted, "")
		return
	}
	if it.Recorded, it.Verdict = it.entries[0].Commit, it.entries[0].Verdict; len(it.Files) > 0 {
		it.is(Modified, "")
	}
}

// folder ties a skill or plugin to the record by its files, and failing that by its name or origin.
func (v *verifier) folder(it *Item, in *engine.Installed) {
	name, _, _ := strings.Cut(it.Name, "@")
	from := in.Origin
	v.compare(it, in, func(w view) bool {
		sameSource := v.record.From(w.entry, from.Source) && w.entry.Path == from.Path && w.kind == w.entry.Kind
		isAkin := w.kind == it.Kind || w.kind == "skill" && from.Marketplace == ""
		return isAkin && (slices.Contains(w.names, name) || sameSource) || w.entry.Source == in.ID()
	})
	if len(it.entries) == 0 {
		return
	}
	e := it.entries[0]
	if it.Installed != "" && it.Installed != it.Recorded && !tree.IsDigest(it.Recorded) {
		it.is(Moved, "it is at "+it.Installed+", and the pin is "+it.Recorded)
	}
	if e.Kind == "plugin" && from.Entry.JSON != "" && !declaresTheSame(e, from.Entry.JSON) {
		it.is(Modified, "its entry in "+from.Marketplace+" declares something other than what was vetted")
	}
}

// declaresTheSame allows for the record having an entry's secrets redacted, or those of them that its release knew.
func declaresTheSame(e *record.Entry, entry string) bool {
	return reflect.DeepEqual(declared(e, entry), declared(e, e.Declares)) ||
		reflect.DeepEqual(declared(e, secret.Without(entry)), declared(e, secret.Without(e.Declares)))
}

// declared is what a marketplace's entry adds to a plugin, such as hooks: all that a pinned entry would carry across.
func declared(e *record.Entry, entry string) map[string]any {
	pinned := terms.Marketplace(terms.Input{Kind: e.Kind, SHA: e.Commit, Origin: terms.Origin{Entry: entry}})
	fields := pinned["plugins"].([]any)[0].(map[string]any)
	delete(fields, "version")
	delete(fields, "defaultEnabled")
	return fields
}
