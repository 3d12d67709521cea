package manifest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"trustwarden/internal/home"
	"trustwarden/internal/source/git/odb"
	"trustwarden/internal/source/tree"
)

// ReadCheckedOut returns a suspect as git would add it over was, which is the zero File for
// a new one. Its Object is "" if it is gone, and that of was if it has not changed.
func ReadCheckedOut(root, name string, was tree.File) (tree.File, error) {
	f, abs := tree.File{Path: name, Mode: was.Mode}, filepath.Join(root, filepath.FromSlash(name))
	if dir, err := filepath.EvalSymlinks(filepath.Dir(abs)); err != nil || dir != filepath.Dir(abs) {
		return f, nil //nolint:nilerr // its folder is gone, or is now a link
	}
	info, err := os.Lstat(abs)
	switch {
	case errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir():
		return f, nil
	case err != nil:
	case info.Mode()&fs.ModeSymlink != 0:
		f.Data, err = os.Readlink(abs)
		f.Mode, f.Data = tree.Link, filepath.ToSlash(f.Data)
	default:
		f.Data, err = home.ReadRegular(abs, tree.MaxRead)
		if runtime.GOOS != "windows" { // which has no executable bit, and may write a link as a file
			if f.Mode = tree.Regular; info.Mode()&0o100 != 0 {
				f.Mode = tree.Executable
			}
		}
	}
	f.Size, f.Object = int64(len(f.Data)), blobID(f.Data)
	if f.Object != was.Object && blobID(strings.ReplaceAll(f.Data, "\r\n", "\n")) == was.Object {
		f.Object = was.Object
	}
	return f, err
}

func blobID(data string) string { return odb.Hash(plumbing.BlobObject, data).String() }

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
