package home

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"trustwarden/internal/problem"
)

// Write replaces the file at path in one step, so that a reader or a crash sees
// the old content or the new and never a part. It makes missing folders. A new
// file is private; an old one keeps its permissions, and a link to it stays.
func Write(path string, data []byte) error {
	if err := replace(path, data); err != nil {
		return problem.New(problem.Unfinished, "cannot write %s: %w", path, err).
			WithHint("check the folder's permissions and free space")
	}
	return nil
}

func replace(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	old, err := os.Stat(path)
	exists := err == nil
	if exists && !old.Mode().IsRegular() {
		return fs.ErrInvalid
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	f, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	_, err = f.Write(data)
	if err == nil && exists {
		err = f.Chmod(old.Mode().Perm())
	}
	if err := cmp.Or(err, f.Sync(), f.Close()); err != nil {
		return err
	}
	return Rename(f.Name(), path)
}

// Rename is [os.Rename] with patience. Windows refuses to replace a file that
// is open, as it may be for a moment in another trustwarden or a virus scanner.
func Rename(from, to string) error {
	err := os.Rename(from, to)
	for pause := time.Millisecond; err != nil && runtime.GOOS == "windows" && pause < time.Second; pause *= 2 {
		time.Sleep(pause)
		err = os.Rename(from, to)
	}
	return err
}

// Append adds text to the file at path in one write, so that what several processes add does not mix.
func Append(path string, text []byte, perm fs.FileMode) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, perm)
	if err != nil {
		return err
	}
	_, err = f.Write(text)
	return cmp.Or(err, f.Close())
}
