package git

import (
	"strings"

	"trustwarden/internal/source/git/odb"
	"trustwarden/internal/source/tree"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// BlobID returns the hash that git would give a file.
func BlobID(data string) string { return odb.Hash(plumbing.BlobObject, data).String() }

// TreeID returns the hash that git would give the folder of files, whose paths all start with prefix.
func TreeID(files tree.Tree, prefix string) string {
	modes := map[tree.Mode]filemode.FileMode{
		tree.Regular: filemode.Regular, tree.Executable: filemode.Executable, tree.Link: filemode.Symlink, tree.Submodule: filemode.Submodule,
	}
	var text strings.Builder
	for len(files) > 0 { // sorted by whole paths, which is git's order
		name, _, isFolder := strings.Cut(strings.TrimPrefix(files[0].Path, prefix), "/")
		mode, object, n := modes[files[0].Mode], files[0].Object, 1
		if folder := prefix + name + "/"; isFolder {
			for n < len(files) && strings.HasPrefix(files[n].Path, folder) {
				n++
			}
			mode, object = filemode.Dir, TreeID(files[:n], folder)
		}
		id := plumbing.NewHash(object)
		text.WriteString(strings.TrimLeft(mode.String(), "0") + " " + name + "\x00" + string(id[:]))
		files = files[n:]
	}
	return odb.Hash(plumbing.TreeObject, text.String()).String()
}
