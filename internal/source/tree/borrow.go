package tree

import (
	"path"
	"slices"
	"strings"
)

// A Loan is a link that was replaced by a copy of what it leads to.
type Loan struct {
	Link string // its path in the folder
	From string // the file or folder that it leads to, from the top of the repository
}

// Covers reports whether a path of the folder is the link's, or lies below it.
func (l Loan) Covers(name string) bool { return name == l.Link || Within(name, l.Link) }

// GapLink is the Gap of a link that could not be followed where others were. It
// may have been moved, so its target as written no longer says where it leads.
const GapLink = "a link to nothing that could be read in the repository"

// Borrow returns the folder dir of a repository as an installer copies it: a link that leaves
// the folder, but not the repository, gives way to what it leads to. Loans come before those
// inside them. It returns nothing if there is no such link, or if they bring in too much.
//
// The repository's files need no content, since target says where a link leads, or "".
func Borrow(repository Tree, dir string, target func(link File) string) (Tree, []Loan) {
	if !slices.ContainsFunc(repository.At(dir), func(f File) bool { return f.Mode == Link && strings.Contains(target(f), "..") }) {
		return nil, nil
	}
	b := borrower{all: repository, dir: dir, target: target, steps: 1 << 20, room: MaxArchiveMembers, bytes: MaxArchiveExpanded}
	for _, f := range repository.At(dir) {
		if f.Path != dir {
			b.add(f, strings.TrimPrefix(f.Path[len(dir):], "/"), nil)
		}
	}
	if len(b.loans) == 0 || b.spent() {
		return nil, nil
	}
	return New(b.files), b.loans
}

type borrower struct {
	all    Tree
	dir    string
	target func(File) string

	steps, room int
	bytes       int64
	spellings   map[string]string // see spelt

	files []File
	loans []Loan
}

func (b *borrower) spent() bool { return b.steps < 0 || b.room < 0 || b.bytes < 0 }

// add enters f under the path as. via is the links, by their own paths, that led to it.
func (b *borrower) add(f File, as string, via []string) {
	if len(via) > 0 {
		b.room, b.bytes = b.room-1-len(as)/512, b.bytes-min(f.Size, MaxRead)
	}
	if f.Mode == Link {
		via = append(via, f.Path)
		to, leaves, ok := b.resolve(f.Path)
		f.Data = b.target(f)
		switch f.Size = int64(len(f.Data)); {
		case ok && !leaves && len(via) == 1: // hosts keep such a link
		case !ok || len(via) > MaxHops || slices.ContainsFunc(via, func(link string) bool { return Within(link, to) }):
			f.Gap = GapLink
		default:
			b.loans = append(b.loans, Loan{as, to})
			for _, lent := range b.all.At(to) {
				if !b.spent() {
					b.add(lent, as+lent.Path[len(to):], via)
				}
			}
			return
		}
	}
	f.Path = as
	b.files = append(b.files, f)
}

// resolve says where a link leads, whether the way there leaves the folder, and whether every disk would agree.
func (b *borrower) resolve(link string) (to string, leaves, ok bool) {
	ok, started := true, false
	to, err := Resolve(link, &b.steps, func(name string) (string, bool) {
		started = started || name == link
		ok, leaves = ok && b.spelt(name), leaves || started && !Within(name, b.dir)
		f, found := b.all.Find(name)
		if f.Mode == Link {
			return b.target(f), true
		}
		return "", found && f.Mode == Submodule // whose files are not here
	})
	return to, leaves || !Within(to+"/", b.dir), ok && err == nil
}

// spelt reports whether a file or folder has this path, and no other would be checked out in its place.
func (b *borrower) spelt(name string) bool {
	if b.spellings == nil {
		b.spellings = make(map[string]string, len(b.all))
		for _, f := range b.all {
			// A folder's spelling ends in a slash.
			for own := f.Path; own != "/"; own = Parent(strings.TrimSuffix(own, "/")) + "/" {
				folded := Fold(strings.TrimSuffix(own, "/"))
				if first, seen := b.spellings[folded]; !seen {
					b.spellings[folded] = own
				} else if first == own && own != f.Path {
					break
				} else {
					b.spellings[folded] = ""
				}
			}
		}
	}
	return strings.TrimSuffix(b.spellings[Fold(name)], "/") == name && nameFlaw(path.Base(name)) == ""
}
