package manifest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"trustwarden/internal/home"
	"trustwarden/internal/source/git"
	"trustwarden/internal/source/tree"
)

// readCheckedOut returns a suspect as git would add it over was, which is the zero File for
// a new one. Its Object is "" if it is gone, and that of was if it has not changed.
func readCheckedOut(root, name string, was tree.File) (tree.File, error) {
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
	f.Size, f.Object = int64(len(f.Data)), git.BlobID(f.Data)
	if f.Object != was.Object && git.BlobID(strings.ReplaceAll(f.Data, "\r\n", "\n")) == was.Object {
		f.Object = was.Object
	}
	return f, err
}
