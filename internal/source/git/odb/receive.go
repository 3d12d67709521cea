package odb

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"

	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
)

// ErrTooMany is a pack with more objects than were allowed.
var ErrTooMany = errors.New("too many objects")

// Adopt indexes the pack in the file at path and moves it into the store.
// charge is told of all work in bytes, where possible beforehand, and stops it
// by returning an error. go-git's own indexer holds each object in memory,
// whatever its size; here they stream past.
func (s *Store) Adopt(path string, maxObjects int, charge func(bytes int64) error) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	x := indexer{file: f, z: newInflater(), charge: charge, offsets: map[ID]int64{}, onOffset: map[int64][]span{}, onID: map[ID][]span{}}
	defer x.z.release()
	checksum, err := x.scan(maxObjects)
	if err == nil {
		err = x.resolve()
	}
	f.Close()
	if err != nil {
		return err
	}
	stem := filepath.Join(s.dirs[0], "pack", "pack-"+checksum.String())
	if _, err := os.Stat(stem + ".pack"); err == nil {
		return os.Remove(path)
	}
	if err := x.write(stem+".idx", checksum); err != nil {
		return err
	}
	if err := os.Rename(path, stem+".pack"); err != nil {
		return err
	}
	p, err := openPack(stem)
	if err == nil {
		s.packs = append(s.packs, p)
	}
	return err
}

// A span is where an object lies in a pack.
type span struct{ start, end int64 }

type indexer struct {
	file   io.ReaderAt
	z      *inflater
	charge func(int64) error

	index    idxfile.Writer
	offsets  map[ID]int64
	onOffset map[int64][]span // deltas that wait for their base
	onID     map[ID][]span
	ready    []span // deltas whose base is known
	buffer   [32 << 10]byte
}

// scan goes through the pack once, naming whole objects and noting deltas.
func (x *indexer) scan(maxObjects int) (checksum ID, err error) {
	x.z.seek(x.file, 0)
	var header [12]byte
	if _, err := io.ReadFull(x.z.in, header[:]); err != nil || !bytes.HasPrefix(header[:], []byte("PACK\x00\x00\x00\x02")) {
		return checksum, ErrDamaged
	}
	count := binary.BigEndian.Uint32(header[8:])
	if int64(count) > int64(maxObjects) {
		return checksum, ErrTooMany
	}
	var whole []span
	var ids []ID
	for range count {
		at := span{start: x.z.offset()}
		e, id, err := x.pass()
		if err != nil {
			return checksum, err
		}
		switch at.end = x.z.offset(); {
		case !e.kind.IsDelta():
			whole, ids = append(whole, at), append(ids, id)
		case e.base > 0:
			x.onOffset[e.base] = append(x.onOffset[e.base], at)
		default:
			x.onID[e.baseID] = append(x.onID[e.baseID], at)
		}
	}
	if _, err := io.ReadFull(x.z.in, checksum[:]); err != nil {
		return checksum, ErrDamaged
	}
	for i, at := range whole {
		if err := x.name(at, ids[i]); err != nil {
			return checksum, err
		}
	}
	return checksum, nil
}

// pass moves over one object. The id means nothing for a delta.
func (x *indexer) pass() (e entry, id ID, err error) {
	if e, err = x.z.entry(); err != nil {
		return e, id, err
	}
	if err := x.charge(e.size); err != nil {
		return e, id, err
	}
	r, err := x.z.stream()
	if err != nil {
		return e, id, err
	}
	h := newHash(e.kind, e.size)
	if n, err := io.CopyBuffer(h, io.LimitReader(r, e.size+1), x.buffer[:]); err != nil || n != e.size {
		return e, id, ErrDamaged
	}
	if _, err := x.z.in.Discard(4); err != nil { // the zlib checksum
		return e, id, ErrDamaged
	}
	return e, ID(h.Sum(nil)), nil
}

// name enters an object in the index, and frees the deltas that waited for it.
func (x *indexer) name(at span, id ID) error {
	crc := crc32.NewIEEE()
	if _, err := io.CopyBuffer(crc, io.NewSectionReader(x.file, at.start, at.end-at.start), x.buffer[:]); err != nil {
		return err
	}
	if _, known := x.offsets[id]; !known {
		x.offsets[id] = at.start
		x.index.Add(id, uint64(at.start), crc.Sum32())
	}
	x.ready = append(append(x.ready, x.onOffset[at.start]...), x.onID[id]...)
	delete(x.onOffset, at.start)
	delete(x.onID, id)
	return nil
}

// resolve names the deltas, depth first so that each base is still cached. One
// that is too large, or whose base never came, stays missing: a gap, later on.
func (x *indexer) resolve() error {
	var s Store
	locate := func(id ID) (int64, bool) {
		offset, ok := x.offsets[id]
		return offset, ok
	}
	for len(x.ready) > 0 {
		at := x.ready[len(x.ready)-1]
		x.ready = x.ready[:len(x.ready)-1]
		o, err := s.unpack(x.z, x.file, at.start, maxLink, locate)
		if err == nil {
			err = x.name(at, Hash(o.Type, o.Data))
		}
		if _, large := errors.AsType[*TooLargeError](err); err != nil && !large && !errors.Is(err, ErrCostly) {
			return err
		}
		if err := x.charge(s.spent.Swap(0)); err != nil {
			return err
		}
	}
	return nil
}

func (x *indexer) write(path string, checksum ID) error {
	if err := x.index.OnFooter(checksum); err != nil {
		return err
	}
	index, err := x.index.Index()
	if err != nil {
		return err
	}
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(f)
	_, err = idxfile.NewEncoder(w).Encode(index)
	return errors.Join(err, w.Flush(), f.Close())
}
