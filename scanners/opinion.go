package scanners

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/files"
)

// relative turns a scanner's path into the candidate's.
func (j *job) relative(name string) string {
	name = filepath.ToSlash(name)
	if _, rest, ok := strings.Cut(name, filepath.ToSlash(j.dir())+"/"); ok {
		name = rest
	}
	return path.Clean(strings.TrimPrefix(name, "../candidate/"))
}

// file returns the file that a scanner names, if it was given that file or the archive round it.
func (j *job) file(name string) *files.File {
	f := j.e.Files.Get(j.relative(name))
	outer := f
	for outer != nil && outer.Parent != nil {
		outer = outer.Parent
	}
	if outer != nil {
		if _, given := slices.BinarySearch(j.staged, outer.File); given {
			return f
		}
	}
	return nil
}

// takeHits keeps a hit whose file is unknown, as one about the whole candidate.
func (j *job) takeHits(hits []evidence.Hit) {
	for i := range hits {
		h := &hits[i]
		h.Rule = identifier(j.tidy(cmp.Or(h.Rule, "unnamed")))
		if f := j.file(h.File); f != nil {
			h.File, h.Line = f.File, max(h.Line, 0)
		} else {
			h.File, h.Line = "", 0
		}
	}
	slices.SortFunc(hits, func(a, b evidence.Hit) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, strings.Compare(a.Rule, b.Rule),
			strings.Compare(a.Match, b.Match), int(b.Level)-int(a.Level))
	})
	j.opinion.Hits = slices.Compact(hits)
	j.result.Hits = len(j.opinion.Hits)
}

// takeCoverage never credits a file that trustwarden could not read itself: scanners list binaries too.
func (j *job) takeCoverage(found findings) {
	read := map[string]bool{}
	for _, name := range j.staged {
		if found.infer && j.reads(j.e.Files.Get(name)) {
			read[name] = false
		}
	}
	for _, name := range found.reported {
		if f := j.file(name); f != nil && isText(f) {
			read[f.File] = true
		}
	}
	for _, name := range found.skipped {
		delete(read, j.relative(name))
		for _, f := range j.e.Files.Under(j.relative(name)) {
			delete(read, f.File)
		}
	}
	j.opinion.Read = read
}
