package manifest

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"trustwarden/internal/source/tree"
)

// manifests returns the paths at which a host would find one, through links too.
func (s *Snapshot) manifests() []string {
	var paths []string
	for _, f := range s.files {
		if KindOf(f.Path) != "" {
			paths = append(paths, f.Path)
		}
		// The folders that hosts look in all have a dot in front, or hold skills.
		if f.Mode != tree.Link || !strings.Contains("/"+f.Path, "/.") && !amongSkills(f.Path+"/") {
			continue
		}
		if to, ok := s.resolve(f.Path); ok {
			for _, below := range s.under(to) {
				if seen := path.Join(f.Path, strings.TrimPrefix(below.Path, to)); KindOf(seen) != "" {
					paths = append(paths, seen)
				}
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Entries returns all that the snapshot pins.
func (s *Snapshot) Entries() []Entry {
	entries := s.listed()
	for i, e := range entries {
		entries[i] = s.Pin(e)
	}
	// The manifests among a listed plugin's own files are vetted with it.
	folders := map[string]bool{}
	for _, e := range entries {
		if e.Kind == Plugin && e.InRepository() && e.Fault == "" {
			folders[e.Source.Path] = true
		}
	}
	entries = slices.DeleteFunc(entries, func(e Entry) bool { return isShipped(e.File, folders) && !s.isCalled(e.File) })
	return append(s.withoutTwins(entries), s.blindSpots()...)
}

// listed returns the entries as their manifests give them.
func (s *Snapshot) listed() []Entry {
	var entries []Entry
	for _, file := range s.manifests() {
		if isSample(file) && !s.isCalled(file) {
			continue
		}
		found := broken(file, errors.New("cannot be read from the commit"))
		if isSkillPage(file) && s.Object(file) != "" { // its text has no say, and a catalogue has thousands
			found = []Entry{skillFolder(file)}
		} else if text, ok := s.Text(file); ok {
			found = Parse(file, text)
		}
		for _, e := range found {
			if e.Kind == Broken {
				e.Whole = s.Object(file) // so that it counts as changed when the file does
			}
			entries = append(entries, e)
		}
	}
	return entries
}

func isShipped(file string, folders map[string]bool) bool {
	// What lies in a host's own folder is loaded from there, whoever lists it too.
	if KindOf(file) == Plugin || strings.HasPrefix(file, ".") {
		return false
	}
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if folders[dir] {
			return true
		}
	}
	return false
}

// blindSpots returns the places that could hold a manifest which we cannot see.
func (s *Snapshot) blindSpots() []Entry {
	var entries []Entry
	for _, f := range s.files {
		why := ""
		if f.Mode == tree.Submodule && (strings.HasPrefix(f.Path, ".") || strings.HasPrefix(f.Path+"/", "skills/")) {
			why = "it is a submodule in a folder that hosts read"
		} else if f.Gap != "" {
			if _, readable := s.Text(f.Path); !readable {
				why = f.Gap
			}
		}
		if why != "" {
			entries = append(entries, Entry{Kind: Broken, Name: f.Path, File: f.Path, Whole: f.Object, Fault: "it could hide a manifest: " + why})
		}
	}
	return entries
}

// A Change is an entry to scan.
type Change struct {
	Entry
	ID    string  // the same from one push to the next, whatever the pin
	Moved bool    // it is new or differs, and is not just scanned along with all the rest
	Was   *Entry  // what it replaces, or nil
	Also  []Entry // the same Action, in other workflows
}

// Changes returns the entries of after that before lacks, or with all, every one.
func Changes(before, after []Entry, all bool) []Change {
	olds, news := byName(before), byName(after)
	var changes []Change
	merged, count := map[string]int{}, map[string]int{}
	for _, e := range after {
		c := Change{Entry: e, Moved: !slices.ContainsFunc(olds[e.key()], e.same)}
		if !c.Moved && !all {
			continue
		}
		if c.Moved {
			c.Was = replaced(olds[e.key()], news[e.key()])
		}
		identity := e.key()
		if e.Kind == Action {
			identity = string(Action) + e.Name
			same := e.Whole + strconv.FormatBool(c.Moved)
			if first, ok := merged[same]; ok {
				changes[first].Also, changes[first].Was = append(changes[first].Also, e), cmp.Or(changes[first].Was, c.Was)
				continue
			}
			merged[same] = len(changes)
		}
		count[identity]++
		c.ID = tree.Hex(digest(identity, strconv.Itoa(count[identity])))[:16]
		changes = append(changes, c)
	}
	return changes
}

// predecessor returns the entry of before whose place e takes in after, or nil.
func predecessor(e Entry, before, after []Entry) *Entry {
	return replaced(byName(before)[e.key()], byName(after)[e.key()])
}

// replaced picks among entries of one name, of which only Actions can have several.
func replaced(olds, news []Entry) *Entry {
	for i, old := range olds {
		if !slices.ContainsFunc(news, old.same) {
			return &olds[i]
		}
	}
	return nil
}

func (e Entry) key() string { return string(e.Kind) + "\x00" + e.File + "\x00" + e.Name }

func byName(entries []Entry) map[string][]Entry {
	index := map[string][]Entry{}
	for _, e := range entries {
		index[e.key()] = append(index[e.key()], e)
	}
	return index
}
