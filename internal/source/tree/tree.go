// Package tree is a candidate's files, whether they came from git objects, a
// folder or an archive. Each file is read once and then held, so the bytes that
// were compared with the commit are the bytes that every reader sees. It also has
// the limits on a tree, and the means to work through one: [Parallel] and [Memo].
package tree

import (
	"slices"
	"strings"
)

// A Mode is what kind of thing a path is.
type Mode uint8

// The modes.
const (
	Regular Mode = iota
	Executable
	Link      // Data is the target as written
	Submodule // Object is the commit it points to
	Special   // a device, pipe or socket, which is never opened
)

// A File is one path of a candidate.
type File struct {
	Path   string // relative to the candidate, with forward slashes
	Mode   Mode
	Size   int64
	Data   string
	Object string // the git object id, where the file came from a commit
	// Gap says, in our words, why the file cannot count as read. Data is then
	// empty, unless the fault lies only in the name.
	Gap string
}

// A Tree is files sorted by path.
type Tree []File

// New sorts files into a Tree.
func New(files []File) Tree {
	slices.SortStableFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return files
}

// FromMap makes a Tree of regular files from paths and contents.
func FromMap(contents map[string]string) Tree {
	files := make([]File, 0, len(contents))
	for path, data := range contents {
		files = append(files, File{Path: path, Size: int64(len(data)), Data: data})
	}
	return New(files)
}

// Find returns the file at path.
func (t Tree) Find(path string) (File, bool) {
	i, ok := slices.BinarySearchFunc(t, path, func(f File, p string) int { return strings.Compare(f.Path, p) })
	if !ok {
		return File{}, false
	}
	return t[i], true
}

// Parent is path.Dir with "" for the root.
func Parent(name string) string { return name[:max(strings.LastIndexByte(name, '/'), 0)] }

// Within reports whether a path lies below a folder. The root is "".
func Within(name, folder string) bool {
	rest, ok := strings.CutPrefix(name, folder)
	return ok && (folder == "" || strings.HasPrefix(rest, "/"))
}

// Below returns the files in a folder, with their paths from there.
func (t Tree) Below(folder string) (inside Tree) {
	for _, f := range t {
		if Within(f.Path, folder) {
			f.Path = strings.TrimPrefix(f.Path[len(folder):], "/")
			inside = append(inside, f)
		}
	}
	return inside
}

// InNodeModules reports whether a path is below a node_modules folder.
func InNodeModules(name string) bool { return strings.Contains("/"+name, "/node_modules/") }
