package files

import (
	"path"
	"slices"
	"strings"

	"trustwarden/internal/source/tree"
	"trustwarden/ledger"
)

const (
	// maxAliases bounds the rows that links to folders add: ten levels of ten
	// links each would name ten billion files.
	maxAliases = 50_000
	maxSteps   = 4 << 20
	maxRepeats = 128 << 20 // every rule reads the text again under each path
)

// Dangling is the Reason of a link that stays inside the candidate, and leads to no file there.
const Dangling = "a link to nothing in the candidate"

// A linker resolves the links among the files of one tree.
type linker struct {
	*reader
	files   *Set
	prefix  string           // of every path, inside an archive
	folders map[*File]string // for each link to a folder, its path with a final slash
	added   []*File
}

// links resolves each link, and returns the files that appear a second time
// below a link to a folder.
func (r *reader) links(files *Set, prefix string) []*File {
	l := linker{reader: r, files: files, prefix: prefix, folders: map[*File]string{}}
	for _, f := range files.Files {
		if f.Class == ledger.Link {
			l.settle(f)
		}
	}
	for _, f := range files.Files {
		if folder, ok := l.folders[f]; ok {
			if f.Whole = l.alias(f, f.File+"/", []string{folder}); f.Whole {
				f.read("")
			} else {
				f.Reason = "a link to a folder, in a loop or with too many files to follow"
			}
		}
	}
	return l.added
}

func (l *linker) settle(link *File) {
	to, err := tree.Resolve(strings.TrimPrefix(link.File, l.prefix), &l.steps, l.target)
	switch target := l.files.Get(l.prefix + to); {
	case err != nil:
		link.Reason = err.Error()
	case target != nil && !l.repeat(target):
		link.Reason = "a link to more text than is read a second time"
	case target != nil && target.Status == ledger.Read:
		link.Target, link.Lang = target, target.Lang
		link.read(target.Text)
		link.Role = startingRole(link)
	case target != nil:
		link.Target, link.Reason = target, "a link to a file that is unread"
		link.Text, link.Lang = target.Text, target.Lang
		link.Inert = target.Inert && path.Ext(link.File) == path.Ext(target.File)
	case to == "":
		l.folders[link] = l.prefix
	case len(l.files.Under(l.prefix+to)) > 0:
		l.folders[link] = l.prefix + to + "/"
	default:
		link.Reason = Dangling
	}
}

func (l *linker) repeat(f *File) bool {
	l.repeats -= len(f.Text)
	return l.repeats >= 0
}

// target is what [tree.Resolve] asks.
func (l *linker) target(file string) (string, bool) {
	link := l.files.Get(l.prefix + file)
	if link == nil || link.Class != ledger.Link {
		return "", false
	}
	return link.Raw, true
}

// alias adds the files of the last of folders again below under, and reports
// whether that was all of them.
func (l *linker) alias(via *File, under string, folders []string) (whole bool) {
	folder := folders[len(folders)-1]
	whole = true
	for _, f := range l.files.Under(strings.TrimSuffix(folder, "/")) {
		if l.aliases--; l.aliases < 0 || !l.repeat(f) {
			return false
		}
		file := under + strings.TrimPrefix(f.File, folder)
		if next, ok := l.folders[f]; ok {
			whole = f != via && len(folders) < tree.MaxHops && !slices.Contains(folders, next) &&
				l.alias(via, file+"/", append(folders, next)) && whole
			continue
		}
		second := *f
		second.File, second.Via, second.ReadBy = file, via, slices.Clone(f.ReadBy)
		second.Role = startingRole(&second)
		l.added = append(l.added, &second)
	}
	return whole
}
