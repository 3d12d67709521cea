package odb

import (
	"bytes"
	"encoding/binary"
	"os"
	"sort"

	"trustwarden/internal/home"
)

const (
	indexMagic  = "\xfftOc\x00\x00\x00\x02"
	indexHeader = len(indexMagic) + 256*4
	idSize      = len(ID{})
	window      = 96 // ids read at a time
)

// An index is a version 2 pack index, searched on disk: sorted ids, then their
// checksums, then their offsets.
type index struct {
	file   *os.File
	fanout [257]int64 // ids that start with byte b are fanout[b] up to fanout[b+1]
}

func openIndex(path string) (*index, error) {
	f, size, err := home.OpenRegular(path)
	if err != nil {
		return nil, err
	}
	x := &index{file: f}
	var header [indexHeader]byte
	_, err = f.ReadAt(header[:], 0)
	for b := range 256 {
		x.fanout[b+1] = max(x.fanout[b], int64(binary.BigEndian.Uint32(header[len(indexMagic)+4*b:])))
	}
	if err != nil || string(header[:len(indexMagic)]) != indexMagic || x.column(idSize+8) > size {
		f.Close()
		return nil, ErrDamaged
	}
	return x, nil
}

// column returns where the table starts that follows width bytes per object.
func (x *index) column(width int) int64 { return int64(indexHeader) + x.fanout[256]*int64(width) }

// find returns the offset of id in the pack.
func (x *index) find(id ID) (int64, bool) {
	lo, hi := x.fanout[id[0]], x.fanout[int(id[0])+1]
	// Ids are spread evenly, so the first guess nearly always lands in the right window.
	guess := lo + (hi-lo)*int64(binary.BigEndian.Uint16(id[1:]))>>16
	var buf [window * idSize]byte
	for ; lo < hi; guess = (lo + hi) / 2 {
		first := max(lo, guess-window/2)
		n := int(min(window, hi-first))
		if _, err := x.file.ReadAt(buf[:n*idSize], x.column(0)+first*int64(idSize)); err != nil {
			break
		}
		i, found := sort.Find(n, func(i int) int { return bytes.Compare(id[:], buf[i*idSize:][:idSize]) })
		switch {
		case found:
			return x.offset(first + int64(i))
		case i == 0:
			hi = first
		case i == n:
			lo = first + int64(n)
		default:
			return 0, false
		}
	}
	return 0, false
}

func (x *index) offset(i int64) (int64, bool) {
	const large = 1 << 31 // marks a position in the table of 64-bit offsets
	var buf [8]byte
	_, err := x.file.ReadAt(buf[:4], x.column(idSize+4)+4*i)
	offset := int64(binary.BigEndian.Uint32(buf[:]))
	if err == nil && offset >= large {
		_, err = x.file.ReadAt(buf[:], x.column(idSize+8)+8*(offset-large))
		offset = int64(binary.BigEndian.Uint64(buf[:]))
	}
	return offset, err == nil
}

// bucket visits the ids that start with byte b.
func (x *index) bucket(b byte, visit func(ID)) {
	var buf [window * idSize]byte
	for i, end := x.fanout[b], x.fanout[int(b)+1]; i < end; i += window {
		ids := buf[:int(min(window, end-i))*idSize]
		if _, err := x.file.ReadAt(ids, x.column(0)+i*int64(idSize)); err != nil {
			return
		}
		for ; len(ids) > 0; ids = ids[idSize:] {
			visit(ID(ids))
		}
	}
}
