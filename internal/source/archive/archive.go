// Package archive expands zip, tar, gzip and bzip2 data in memory. Nothing
// touches the disk, a budget bounds the work, and whatever the members do not
// account for is named.
package archive

import (
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"trustwarden/internal/source/tree"
)

// A Format is a kind of archive.
type Format string

// The formats. Zip covers its family: jar, wheel, office documents, bundles.
const (
	Zip   Format = "zip"
	Tar   Format = "tar"
	Gzip  Format = "gzip"
	Bzip2 Format = "bzip2"
)

// Detect returns the format that data starts as, or "".
func Detect(data string) Format {
	const tarMagicAt = 257
	switch {
	case strings.HasPrefix(data, localHeader), strings.HasPrefix(data, directoryEnd):
		return Zip
	case strings.HasPrefix(data, "\x1f\x8b\x08"):
		return Gzip
	case len(data) > 10 && data[:3] == "BZh" && data[4:10] == "1AY&SY":
		return Bzip2
	case len(data) >= tarBlock && strings.HasPrefix(data[tarMagicAt:], "ustar") && strings.Contains(data[:tarMagicAt], "\x00"):
		return Tar
	}
	return ""
}

// A Budget is what expansion may still spend. Archives inside an archive draw
// on the same one.
type Budget struct {
	Members int
	Bytes   int64
}

// DefaultBudget returns the budget of one archive inside a candidate.
func DefaultBudget() Budget {
	return Budget{Members: tree.MaxArchiveMembers, Bytes: tree.MaxArchiveExpanded}
}

// The errors of [Expand].
var (
	ErrFormat  = errors.New("is in no archive format that can be opened")
	ErrMembers = errors.New("has more members than are read")
	ErrBytes   = errors.New("expands to more than is read")
)

// Contents is what an archive holds.
type Contents struct {
	// Files have clean, distinct, relative paths. One that is encrypted, damaged
	// or over the limit for a file has a Gap.
	Files tree.Tree
	// Gaps say why an extractor might produce something other than Files. Each
	// completes "the archive ...", in our words.
	Gaps []string
}

// Expand opens data and charges budget. The name matters only to a compressed
// single file, which is named after it. With [ErrMembers] or [ErrBytes] it also
// returns what it had read by then.
func Expand(name, data string, budget *Budget) (Contents, error) {
	return (&expander{budget: budget, seen: map[string]int{}}).expand(name, data)
}

// ExpandPackage is [Expand] as npm does it: each name loses its first part, whatever that is, even a dot.
// Members of one name all keep it, and the one that npm leaves, the last, is listed first.
func ExpandPackage(name, data string, budget *Budget) (Contents, error) {
	return (&expander{budget: budget, seen: map[string]int{}, asNPM: true}).expand(name, data)
}

func (x *expander) expand(name, data string) (Contents, error) {
	var err error
	switch format := Detect(data); {
	case format == Tar:
		err = x.tar(strings.NewReader(data))
	case format == Gzip, format == Bzip2:
		err = x.compressed(name, data, format)
	case format == Zip, EndsAsZip(data):
		err = x.zip(data)
	default:
		err = ErrFormat
	}
	if x.asNPM {
		slices.Reverse(x.files)
	}
	return Contents{Files: tree.New(x.files), Gaps: x.gaps}, err
}

const (
	gapDamaged = "is damaged or cut short"
	gapMissed  = "holds bytes that belong to no member"
)

type expander struct {
	budget *Budget
	files  []tree.File
	gaps   []string
	seen   map[string]int
	buffer []byte

	asNPM bool
}

func (x *expander) gap(reason string) {
	if !slices.Contains(x.gaps, reason) {
		x.gaps = append(x.gaps, reason)
	}
}

// count charges for one entry. Folders count too, or a million would be free.
func (x *expander) count() error {
	if x.budget.Members <= 0 {
		return ErrMembers
	}
	x.budget.Members--
	return nil
}

// add files a member. Both of two with one name are kept, since extractors
// disagree on which wins.
func (x *expander) add(f tree.File) {
	if clean := path.Clean(strings.ReplaceAll(f.Path, `\`, "/")); path.IsAbs(clean) || strings.HasPrefix(clean+"/", "../") || strings.HasPrefix(clean[1:], ":/") {
		x.gap("has a member that would land outside its folder")
	}
	if x.asNPM {
		f.Path = f.Path[strings.IndexByte(f.Path, '/')+1:]
	}
	name := path.Clean("/" + strings.ReplaceAll(f.Path, `\`, "/"))[1:]
	if name == "" {
		name = "unnamed"
	}
	for f.Path = name; x.seen[f.Path] > 0 && !x.asNPM; {
		x.gap("has two members with one name")
		x.seen[name]++
		ext := path.Ext(name)
		f.Path = fmt.Sprintf("%s~%d%s", strings.TrimSuffix(name, ext), x.seen[name], ext)
	}
	x.seen[f.Path]++
	x.files = append(x.files, f)
}

// fill reads a member's content from r, which charges the budget. It returns
// only an error that ends the whole expansion.
func (x *expander) fill(f *tree.File, r io.Reader) error {
	if f.Size > tree.MaxRead {
		f.Gap = overLimit()
		return nil
	}
	if x.buffer == nil {
		x.buffer = make([]byte, 32<<10)
	}
	var content strings.Builder
	content.Grow(int(min(max(f.Size, 0), int64(len(x.buffer))))) // the size is only a claim
	n, err := io.CopyBuffer(&content, io.LimitReader(r, tree.MaxRead+1), x.buffer)
	f.Size = n
	switch {
	case errors.Is(err, ErrBytes):
		f.Gap = "its archive " + ErrBytes.Error()
		return ErrBytes
	case err != nil:
		f.Gap = "it is damaged or cut short"
	case n > tree.MaxRead:
		f.Gap = overLimit()
	default:
		f.Data = content.String()
	}
	return nil
}

func overLimit() string { return fmt.Sprintf("over the %d MiB that are read", tree.MaxRead>>20) }

// A meter fails once more has come through it than the budget holds.
type meter struct {
	r    io.Reader
	left *int64
}

func (m meter) Read(p []byte) (int, error) {
	n, err := m.r.Read(p)
	if *m.left -= int64(n); *m.left < 0 {
		return 0, ErrBytes
	}
	return n, err
}
