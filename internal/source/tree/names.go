package tree

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Shipped makes a Tree of files that have yet to be written to a disk, from a
// commit or an archive. A path that would land outside the candidate, in git's
// own folder or on top of another is respelt, so that every Path is unique and
// safe to join to a folder, and its file gets a Gap that says so.
func Shipped(files []File) Tree {
	for i := range files {
		if path, flaw := respell(files[i].Path); flaw != "" {
			files[i].Path = path
			files[i].flag(flaw)
		}
	}
	return OnDisk(separate(New(files)))
}

// OnDisk makes a Tree of files that one disk already holds. It gives a Gap to
// those whose names deceive, or would collide on another disk.
func OnDisk(files []File) Tree {
	t := New(files)
	first := make(map[string]int, len(t))
	for i := range t {
		if strings.ContainsFunc(t[i].Path, unicode.IsControl) {
			t[i].flag("its name holds a control character")
		}
		folded := Fold(t[i].Path)
		if j, seen := first[folded]; !seen {
			first[folded] = i
		} else if t[i].Data != t[j].Data || t[i].Mode != t[j].Mode {
			t[i].flag(gapCollides)
			t[j].flag(gapCollides)
		}
	}
	// A link named like a folder redirects whatever is then written into it.
	sorted := sync.OnceValue(func() []string { return slices.Sorted(maps.Keys(first)) })
	for i := range t {
		if t[i].Mode != Link {
			continue
		}
		dir := Fold(t[i].Path) + "/"
		if j, _ := slices.BinarySearch(sorted(), dir); j < len(sorted()) && strings.HasPrefix(sorted()[j], dir) {
			t[i].flag(gapCollides)
		}
	}
	return t
}

const gapCollides = "it shares its name with another path on a disk that ignores case"

func (f *File) flag(flaw string) {
	if f.Gap == "" {
		f.Gap = flaw
	}
}

// Fold returns the one spelling of all names that macOS or Windows take for the same.
func Fold(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }) {
		return strings.ToLower(name)
	}
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) { // HFS+ ignores these
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, norm.NFC.String(name))
}

// respell percent-encodes what makes path unsafe, and says what that was.
func respell(path string) (safe, flaw string) {
	for name := range strings.SplitSeq(path, "/") {
		if flaw = nameFlaw(name); flaw != "" {
			break
		}
	}
	if flaw == "" {
		return path, ""
	}
	names := strings.Split(path, "/")
	encode := strings.NewReplacer(".", "%2E", `\`, "%5C", "\x00", "%2F", "~", "%7E")
	for i, name := range names {
		if name == "" {
			names[i] = "%2F"
		} else if nameFlaw(name) != "" {
			names[i] = encode.Replace(name)
		}
	}
	return strings.Join(names, "/"), flaw
}

func nameFlaw(name string) string {
	switch {
	case strings.Trim(name, ". ") == "" && strings.Count(name, ".") <= 2 && name != " ":
		return "its path leads out of its folder"
	case strings.ContainsAny(name, "\\\x00"):
		return "its name holds a path separator"
	}
	// Windows drops trailing dots and spaces, and knows a short name and streams.
	stem, _, _ := strings.Cut(Fold(name), ":")
	if stem = strings.TrimRight(stem, ". "); stem == ".git" || stem == "git~1" {
		return "its path leads into git's own folder"
	}
	return ""
}

// separate renames each file whose path is already taken, by a file or a folder.
func separate(t Tree) Tree {
	var taken []int
	for i, f := range t {
		below, _ := slices.BinarySearchFunc(t[i:], f.Path+"/", func(f File, p string) int { return strings.Compare(f.Path, p) })
		if i > 0 && t[i-1].Path == f.Path || i+below < len(t) && strings.HasPrefix(t[i+below].Path, f.Path+"/") {
			taken = append(taken, i)
		}
	}
	// No other path holds a backslash by now, so these names are free.
	for n, i := range taken {
		t[i].Path = fmt.Sprintf(`%s\%d`, t[i].Path, n+2)
		t[i].flag("its path is listed more than once")
	}
	return t
}
