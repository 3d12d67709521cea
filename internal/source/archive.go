package source

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"trustwarden/internal/home"
	"trustwarden/internal/problem"
	"trustwarden/internal/source/archive"
	"trustwarden/internal/source/dial"
	"trustwarden/internal/source/tree"
)

func (f *fetcher) fromDownload(ctx context.Context, a address) (*Candidate, error) {
	shown := dial.Shown(a.location)
	file, err := f.download(a, func(w io.Writer) error { return dial.Get(ctx, a.location, "*/*", f.terms(), w) })
	if err != nil {
		return nil, err
	}
	return f.fromArchive(file, path.Base(shown), a, Candidate{Source: shown, URL: shown})
}

// download goes through scratch, so that an endless answer costs no memory.
func (f *fetcher) download(a address, get func(io.Writer) error) (string, error) {
	if a.ref != "" {
		return "", noRevisions(dial.Shown(a.location))
	}
	dir, err := f.makeScratch()
	if err != nil {
		return "", err
	}
	w, err := os.Create(filepath.Join(dir, "download"))
	if err != nil {
		return "", problem.New(problem.Unfinished, "cannot write to scratch: %w", cause(err))
	}
	f.progress("downloading " + dial.Shown(a.location))
	return w.Name(), cmp.Or(get(w), w.Close())
}

// fromArchive fills in c from the archive in file, which goes by name. The
// archive is the candidate, and its digest is the pin.
func (f *fetcher) fromArchive(file, name string, a address, c Candidate) (*Candidate, error) {
	limits := f.Limits.OrDefault()
	data, err := home.ReadRegular(file, limits.Download)
	if errors.Is(err, home.ErrTooLarge) {
		return nil, problem.New(problem.Unfinished, "%s is larger than %d bytes (--max-download)", c.Source, limits.Download).
			WithHint("raise --max-download if you expect that much")
	}
	if err != nil {
		return nil, problem.New(problem.Unfinished, "cannot read %s: %w", c.Source, cause(err)).WithHint("check its permissions")
	}
	contents, err := c.expand(name, data, limits)
	if err != nil {
		contents, c.Program = archive.Contents{Files: loneProgram(name, data)}, name
		if contents.Files == nil {
			return nil, err
		}
	}
	files := contents.Files
	if c.NPM == "" {
		files, c.Wrapper = withoutWrapper(files)
	}
	if c.Files, c.Above = subfolder(files, a.dir); len(c.Files) == 0 && a.dir != "" {
		return nil, problem.New(problem.Misuse, "%s has no folder %s", c.Source, a.dir).WithHint("give the path below the archive's top folder")
	}
	if len(contents.Gaps) > 0 {
		c.Files = append(c.Files, tree.File{Path: name, Size: int64(len(data)), Gap: "the archive " + strings.Join(contents.Gaps, ", and ")})
	}
	c.Files, c.Path = tree.Shipped(c.Files), a.dir
	c.Name = cmp.Or(c.Name, strings.TrimSuffix(strings.TrimSuffix(name, path.Ext(name)), ".tar"))
	h := sha256.New()
	_, _ = strings.NewReader(data).WriteTo(h) // a hash takes all that it is given
	c.SHA = fmt.Sprintf("sha256:%x", h.Sum(nil))
	return &c, nil
}

func (c *Candidate) expand(name, data string, limits tree.Limits) (archive.Contents, error) {
	// An archive cannot be weighed before it is expanded, so it gets the lower
	// limit of any archive unless the user has set another.
	most := limits.Bytes
	if most == (tree.Limits{}).OrDefault().Bytes {
		most = tree.MaxArchiveExpanded
	}
	expand := archive.Expand
	if c.NPM != "" {
		expand = archive.ExpandPackage
	}
	contents, err := expand(name, data, &archive.Budget{Members: limits.Files, Bytes: most})
	switch {
	case errors.Is(err, archive.ErrMembers):
		err = problem.New(problem.Unfinished, "%s has more than %d members (--max-files)", c.Source, limits.Files).WithHint("raise --max-files if you expect that many")
	case errors.Is(err, archive.ErrBytes):
		err = problem.New(problem.Unfinished, "%s expands to more than %d bytes (--max-bytes)", c.Source, most).WithHint("raise --max-bytes if you expect that much")
	case err != nil:
		err = problem.New(problem.Misuse, "%s is not a folder, a SKILL.md, or a zip or tar archive", c.Source).WithHint(targetHint)
	}
	return contents, err
}

// withoutWrapper drops the one folder that an archive was made from, unless a
// host gives that folder's name a meaning.
func withoutWrapper(files []tree.File) (inside []tree.File, wrapper string) {
	const resourceForks = "__MACOSX/" // Finder adds these beside the folder
	var tops []string
	for _, f := range files {
		if top := f.Path[:strings.IndexByte(f.Path, '/')+1]; top != resourceForks {
			tops = append(tops, top)
		}
	}
	tops = slices.Compact(tops)
	if len(tops) != 1 || strings.HasPrefix(tops[0], ".") || slices.Contains(strings.Fields("agents/ bin/ commands/ hooks/ monitors/ skills/"), tops[0]) {
		return files, ""
	}
	for i, f := range files {
		if !strings.HasPrefix(f.Path, resourceForks) {
			files[i].Path = f.Path[strings.IndexByte(f.Path, '/')+1:]
		}
	}
	return files, strings.TrimSuffix(tops[0], "/")
}

// subfolder returns the files under dir, and the licences above it.
func subfolder(files []tree.File, dir string) (inside []tree.File, above tree.Tree) {
	if dir == "" {
		return files, nil
	}
	for _, f := range files {
		folder, name := path.Split(f.Path)
		if rest, ok := strings.CutPrefix(f.Path, dir+"/"); ok {
			f.Path = rest
			inside = append(inside, f)
		} else if strings.HasPrefix(dir, folder) && isLicence(name) {
			above = append(above, f)
		}
	}
	return inside, tree.New(above)
}
