package odb

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"trustwarden/internal/home"
	"trustwarden/internal/source/tree"
)

const (
	maxChain     = 4096    // git never writes a longer chain of deltas
	maxChainWork = 1 << 30 // bytes produced on the way to one object
	maxLink      = 2 * tree.MaxRead
)

// ErrCostly is an object whose chain of deltas is too much work to follow.
var ErrCostly = errors.New("object is stored as an oversized chain of deltas")

type pack struct {
	file  *os.File
	index *index
}

func openPack(stem string) (*pack, error) {
	x, err := openIndex(stem + ".idx")
	if err != nil {
		return nil, err
	}
	f, _, err := home.OpenRegular(stem + ".pack")
	if err != nil {
		x.file.Close()
		return nil, err
	}
	return &pack{file: f, index: x}, nil
}

// An entry is the header of one object in a pack.
type entry struct {
	kind   plumbing.ObjectType
	size   int64 // inflated; for a delta, of the delta itself
	base   int64 // where an offset delta's base is
	baseID ID    // what a reference delta's base is
}

// entry reads the header at the current offset.
func (z *inflater) entry() (entry, error) {
	at := z.offset()
	b, err := z.in.ReadByte()
	e := entry{kind: plumbing.ObjectType(b >> 4 & 7), size: int64(b & 15)}
	for shift := 4; err == nil && b >= 0x80 && shift < 56; shift += 7 {
		b, err = z.in.ReadByte()
		e.size |= int64(b&0x7f) << shift
	}
	if err != nil || b >= 0x80 {
		return e, ErrDamaged
	}
	switch e.kind {
	case plumbing.CommitObject, plumbing.TreeObject, plumbing.BlobObject, plumbing.TagObject:
	case plumbing.REFDeltaObject:
		_, err = io.ReadFull(z.in, e.baseID[:])
	case plumbing.OFSDeltaObject:
		back := int64(-1)
		for b = 0x80; err == nil && b >= 0x80 && back < at; {
			b, err = z.in.ReadByte()
			back = (back+1)<<7 | int64(b&0x7f)
		}
		if e.base = at - back; back <= 0 || e.base <= 0 {
			return e, ErrDamaged
		}
	default:
		return e, ErrDamaged
	}
	if err != nil {
		return e, ErrDamaged
	}
	return e, nil
}

// A link is a delta that waits for its base.
type link struct {
	offset int64
	delta  string
}

// unpack reads the object at offset: down its chain of deltas to a whole or a
// cached object, and back up. locate finds the base of a reference delta.
func (s *Store) unpack(z *inflater, file io.ReaderAt, offset, limit int64, locate func(ID) (int64, bool)) (Object, error) {
	var chain []link
	for held := int64(0); len(chain) < maxChain; {
		if o, ok := s.bases.get(file, offset); ok {
			return s.climb(file, o, chain, limit)
		}
		z.seek(file, offset)
		e, err := z.entry()
		if err == nil && len(chain) == 0 {
			err = z.refuseOver(limit, e)
		}
		if err != nil {
			return Object{}, err
		}
		if held += e.size; held > maxLink {
			break
		}
		s.spent.Add(e.size)
		data, err := z.inflate(e.size)
		if err != nil {
			return Object{}, err
		}
		if !e.kind.IsDelta() {
			if len(chain) > 0 {
				s.bases.put(file, offset, Object{e.kind, data})
			}
			return s.climb(file, Object{e.kind, data}, chain, limit)
		}
		chain = append(chain, link{offset, data})
		if offset = e.base; e.kind == plumbing.REFDeltaObject {
			var ok bool
			if offset, ok = locate(e.baseID); !ok {
				return Object{}, ErrMissing
			}
		}
	}
	return Object{}, ErrCostly
}

// refuseOver fails if e stands for more than limit bytes. It leaves z where it was.
func (z *inflater) refuseOver(limit int64, e entry) error {
	size := e.size
	if e.kind.IsDelta() {
		// Peeking costs a second start, which a small delta can spare: climb checks it.
		if limit > 0 && e.size <= limit {
			return nil
		}
		at := z.offset()
		start, err := z.inflate(min(e.size, 2*binary.MaxVarintLen64))
		if err != nil {
			return err
		}
		if _, size, _, err = deltaHeader(start); err != nil {
			return err
		}
		z.seek(z.from.file, at)
	}
	if size > limit {
		return &TooLargeError{size}
	}
	return nil
}

// climb applies chain to o, last delta first.
func (s *Store) climb(file io.ReaderAt, o Object, chain []link, limit int64) (Object, error) {
	size := int64(len(o.Data))
	if len(chain) > 0 {
		_, size, _, _ = deltaHeader(chain[0].delta)
	}
	if size > limit {
		return Object{}, &TooLargeError{size}
	}
	work := 0
	for _, l := range slices.Backward(chain) {
		var err error
		if o.Data, err = patch(o.Data, l.delta, maxLink); err != nil {
			return Object{}, err
		}
		s.spent.Add(int64(len(o.Data)))
		if work += len(o.Data); work > maxChainWork {
			return Object{}, ErrCostly
		}
		s.bases.put(file, l.offset, o)
	}
	return o, nil
}
