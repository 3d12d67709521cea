package home

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
	"unsafe"
)

// The reasons for refusing a path, each wrapped in an [fs.PathError].
var (
	errIrregular = errors.New("not a regular file")
	ErrTooLarge  = errors.New("too large")
	errChanged   = errors.New("changed while it was being read")
)

// OpenRegular opens the regular file at path, following links, and returns its size.
func OpenRegular(path string) (*os.File, int64, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, err
	}
	f, err := openSeen(path, info)
	return f, info.Size(), err
}

// openSeen opens path if it is still the regular file that seen describes.
func openSeen(path string, seen fs.FileInfo) (*os.File, error) {
	if !seen.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "open", Path: path, Err: errIrregular}
	}
	// O_NONBLOCK covers a pipe that was swapped in since the stat.
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	if now, err := f.Stat(); err != nil || !os.SameFile(seen, now) || now.Size() != seen.Size() {
		f.Close()
		return nil, &fs.PathError{Op: "open", Path: path, Err: errChanged}
	}
	return f, nil
}

// ReadRegular returns the regular file at path, if it has at most limit bytes.
func ReadRegular(path string, limit int64) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if info.Size() > limit {
		return "", &fs.PathError{Op: "read", Path: path, Err: ErrTooLarge}
	}
	return ReadSeen(path, info)
}

// ReadSeen reads path if it is still the regular file that seen describes.
func ReadSeen(path string, seen fs.FileInfo) (string, error) {
	f, err := openSeen(path, seen)
	if err != nil {
		return "", err
	}
	defer f.Close()
	data := make([]byte, seen.Size())
	if _, err := io.ReadFull(f, data); err != nil {
		return "", err
	}
	// Nothing else refers to data, so it can become the string without a copy.
	return unsafe.String(unsafe.SliceData(data), len(data)), nil
}

// Exists reports whether anything is at path, be it a link that leads nowhere.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
