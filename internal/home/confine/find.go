package confine

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// The reasons why [Path.Find] has no program.
var (
	ErrMissing = errors.New("not installed")
	ErrInside  = errors.New("the only copy is inside the candidate")
)

// A Path is the user's PATH, less whatever a stranger could have put a program in.
type Path struct {
	trusted, refused []string
	candidate        os.FileInfo // its identity holds however its path is spelt
}

// PathOutside returns PATH without its relative folders, and without those in
// the folder candidate, which may be "".
func PathOutside(candidate string) Path {
	var p Path
	p.candidate, _ = os.Stat(candidate) // nil if there is no such folder
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		switch {
		case !filepath.IsAbs(dir):
		case p.inside(dir):
			p.refused = append(p.refused, dir)
		default:
			p.trusted = append(p.trusted, dir)
		}
	}
	return p
}

func (p Path) String() string { return strings.Join(p.trusted, string(filepath.ListSeparator)) }

// Find returns the absolute path of a program, given by name or by such a path.
func (p Path) Find(program string) (string, error) {
	why := ErrMissing
	for _, path := range p.places(program) {
		found, err := exec.LookPath(path)
		if err != nil {
			continue
		}
		if !p.inside(found) {
			return found, nil
		}
		why = ErrInside
	}
	return "", why
}

func (p Path) places(program string) []string {
	if filepath.IsAbs(program) {
		return []string{program}
	}
	var paths []string
	for _, dirs := range [][]string{p.trusted, p.refused} {
		for _, dir := range dirs {
			paths = append(paths, filepath.Join(dir, program))
		}
	}
	return paths
}

// inside looks at path as written too: a link in the candidate may lead to any program.
func (p Path) inside(path string) bool {
	if p.candidate == nil {
		return false
	}
	dir, _ := filepath.EvalSymlinks(filepath.Dir(path))
	whole, _ := filepath.EvalSymlinks(path)
	return p.below(path) || p.below(dir) || p.below(whole)
}

func (p Path) below(path string) bool {
	for last := ""; path != last; last, path = path, filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && os.SameFile(info, p.candidate) {
			return true
		}
	}
	return false
}
