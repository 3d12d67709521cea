// Package odb reads git's object database: loose objects, packs and alternates.
//
// go-git's own storage decodes and hashes every pack index in full before its
// first answer, serves one goroutine, and lets a small pack of deltas take
// hundreds of megabytes; docs/speed.md has the figures. This reader touches only
// the pages it needs, is safe for concurrent use, and refuses an object by its
// header. Whatever it returns hashes to the id that was asked for, so a doctored
// repository cannot pass other bytes off as a commit.
package odb

import (
	"crypto/sha1"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/go-git/go-git/v5/plumbing"

	"trustwarden/internal/home"
)

// An ID names an object.
type ID = plumbing.Hash

// An Object is a commit, tree, blob or tag.
type Object struct {
	Type plumbing.ObjectType
	Data string
}

// Why an object cannot be had, besides a [TooLargeError].
var (
	ErrMissing = errors.New("object is missing")
	ErrDamaged = errors.New("object is damaged")
)

// A TooLargeError is an object that was not inflated because of its size.
type TooLargeError struct{ Size int64 }

func (e *TooLargeError) Error() string { return fmt.Sprintf("object of %d bytes is too large", e.Size) }

// A Store is an objects folder and its alternates.
type Store struct {
	dirs  []string
	packs []*pack
	bases cache
	spent atomic.Int64
}

// Open opens the objects folder dir. A pack that cannot be opened is passed
// over, which leaves its objects missing.
func Open(dir string) *Store {
	s := &Store{}
	s.add(dir)
	return s
}

func (s *Store) add(dir string) {
	const maxAlternates = 16
	if slices.Contains(s.dirs, dir) || len(s.dirs) > maxAlternates {
		return
	}
	s.dirs = append(s.dirs, dir)
	entries, _ := os.ReadDir(filepath.Join(dir, "pack"))
	for _, e := range entries {
		if stem, ok := strings.CutSuffix(e.Name(), ".idx"); ok {
			if p, err := openPack(filepath.Join(dir, "pack", stem)); err == nil {
				s.packs = append(s.packs, p)
			}
		}
	}
	alternates, _ := home.ReadRegular(filepath.Join(dir, "info", "alternates"), 1<<16)
	for line := range strings.Lines(alternates) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		if !filepath.IsAbs(line) {
			line = filepath.Join(dir, line)
		}
		s.add(line)
	}
}

// Close releases the packs. Objects already read stay valid.
func (s *Store) Close() {
	for _, p := range s.packs {
		p.file.Close()
		p.index.file.Close()
	}
}

// Read returns the object id if it has at most limit bytes.
func (s *Store) Read(id ID, limit int64) (Object, error) {
	z := newInflater()
	defer z.release()
	o, err := s.read(z, id, limit)
	if err == nil && Hash(o.Type, o.Data) != id {
		return Object{}, ErrDamaged
	}
	return o, err
}

func (s *Store) read(z *inflater, id ID, limit int64) (Object, error) {
	for _, p := range s.packs {
		if offset, ok := p.index.find(id); ok {
			return s.unpack(z, p.file, offset, limit, p.index.find)
		}
	}
	name := id.String()
	for _, dir := range s.dirs {
		if f, _, err := home.OpenRegular(filepath.Join(dir, name[:2], name[2:])); err == nil {
			o, err := z.loose(f, limit)
			f.Close()
			return o, err
		}
	}
	return Object{}, ErrMissing
}

// Size returns the size that the object id claims, without inflating it.
func (s *Store) Size(id ID) (int64, error) {
	z := newInflater()
	defer z.release()
	o, err := s.read(z, id, 0)
	if large, ok := errors.AsType[*TooLargeError](err); ok {
		return large.Size, nil
	}
	return int64(len(o.Data)), err
}

// Spent returns how many bytes have been produced from packs, delta bases
// included. Chains of deltas can make that far more than the objects hold.
func (s *Store) Spent() int64 { return s.spent.Load() }

// WithPrefix returns the objects whose ids start with prefix, which is at least
// two lower-case hex digits.
func (s *Store) WithPrefix(prefix string) []ID {
	var ids []ID
	keep := func(id ID) {
		if strings.HasPrefix(id.String(), prefix) && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	for _, p := range s.packs {
		p.index.bucket(plumbing.NewHash(prefix[:2])[0], keep)
	}
	for _, dir := range s.dirs {
		entries, _ := os.ReadDir(filepath.Join(dir, prefix[:2]))
		for _, e := range entries {
			if name := prefix[:2] + e.Name(); plumbing.IsHash(name) {
				keep(plumbing.NewHash(name))
			}
		}
	}
	return ids
}

// Hash returns the id that git gives to data.
func Hash(t plumbing.ObjectType, data string) (id ID) {
	h := newHash(t, int64(len(data)))
	h.Write(unsafe.Slice(unsafe.StringData(data), len(data)))
	h.Sum(id[:0])
	return id
}

// HashFrom is [Hash] for content that is too large to hold.
func HashFrom(t plumbing.ObjectType, size int64, r io.Reader) (id ID, err error) {
	h := newHash(t, size)
	_, err = io.CopyN(h, r, size)
	h.Sum(id[:0])
	return id, err
}

func newHash(t plumbing.ObjectType, size int64) hash.Hash {
	h := sha1.New()
	header := append(append(make([]byte, 0, 32), t.String()...), ' ')
	h.Write(append(strconv.AppendInt(header, size, 10), 0))
	return h
}

// frozen turns data, which must never be written again, into a string without a copy.
func frozen(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }
