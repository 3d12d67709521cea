package home

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"trustwarden/internal/problem"
)

const scratchPrefix = name + "-scratch-"

// inUse has a lock on each scratch folder of this process. The system lets go of
// them when the process dies, which is how another knows that nobody needs the folder.
var inUse struct {
	sync.Mutex
	locks []*flock.Flock
	swept string // the temporary folder that has been cleared
}

// Scratch makes a private temporary folder, which the caller removes. The first
// call also removes those that a killed run left.
func Scratch() (string, error) {
	inUse.Lock()
	defer inUse.Unlock()
	if temp := os.TempDir(); inUse.swept != temp {
		inUse.swept = temp
		sweep(temp)
	}
	inUse.locks = slices.DeleteFunc(inUse.locks, func(l *flock.Flock) bool { return isGone(l.Path()) && l.Close() == nil })
	for {
		dir, err := temporary(scratchPrefix)
		if err != nil {
			return "", err
		}
		lock := folderLock(dir)
		held, err := lock.TryLock()
		if (held || err != nil) && !isGone(dir) {
			inUse.locks = append(inUse.locks, lock)
			return dir, nil
		}
		lock.Close() // another run's sweep came between the making and the locking
	}
}

// Kept makes a private temporary folder that is the user's to remove.
func Kept() (string, error) { return temporary(name + "-") }

func temporary(prefix string) (string, error) {
	dir, err := os.MkdirTemp("", prefix)
	if err != nil {
		return "", problem.New(problem.Unfinished, "cannot make a scratch folder: %w", err).
			WithHint("set TMPDIR to a folder that you can write to")
	}
	return filepath.Abs(dir)
}

func folderLock(dir string) *flock.Flock { return flock.New(dir, flock.SetFlag(os.O_RDONLY)) }

func isGone(dir string) bool {
	_, err := os.Lstat(dir)
	return os.IsNotExist(err)
}

// sweep removes the scratch in temp that no process holds. Where folders cannot
// be locked, as on Windows, only age can tell.
func sweep(temp string) {
	const abandoned = 24 * time.Hour
	entries, _ := os.ReadDir(temp) // what cannot be cleared must not stop a vet
	for _, e := range entries {
		number, ours := strings.CutPrefix(e.Name(), scratchPrefix)
		if !ours || !e.IsDir() || number == "" || strings.Trim(number, "0123456789") != "" {
			continue
		}
		lock := folderLock(filepath.Join(temp, e.Name()))
		free, err := lock.TryLock()
		if err != nil {
			info, err := e.Info()
			free = err == nil && time.Since(info.ModTime()) > abandoned
		}
		if free {
			os.RemoveAll(lock.Path())
		}
		lock.Close()
	}
}
