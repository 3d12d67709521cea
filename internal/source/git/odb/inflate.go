package odb

import (
	"bufio"

	"io"
	"strconv"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/klauspost/compress/flate"
)

// An inflater reads zlib streams at any offset of a file. It is pooled because
// a decompressor costs more to make than a typical object does to read.
type inflater struct {
	in    *bufio.Reader
	from  cursor
	flate io.ReadCloser
}

// A cursor reads on from an offset. Most objects are small, so its first reads are too.
type cursor struct {
	file   io.ReaderAt
	offset int64
	step   int
}

func (c *cursor) Read(p []byte) (int, error) {
	n, err := c.file.ReadAt(p[:min(len(p), c.step)], c.offset)
	c.offset += int64(n)
	c.step = min(c.step*4, 1<<20)
	if n > 0 {
		return n, nil
	}
	return 0, err
}

var inflaters = sync.Pool{New: func() any {
	z := &inflater{}
	z.in = bufio.NewReaderSize(&z.from, 32<<10)
	z.flate = flate.NewReader(z.in)
	return z
}}

func newInflater() *inflater { return inflaters.Get().(*inflater) }
func (z *inflater) release() { inflaters.Put(z) }

func (z *inflater) seek(file io.ReaderAt, offset int64) {
	z.from = cursor{file: file, offset: offset, step: 2 << 10}
	z.in.Reset(&z.from)
}

func (z *inflater) offset() int64 { return z.from.offset - int64(z.in.Buffered()) }

// stream starts on the zlib stream at the current offset. Its header and
// checksum are skipped, since the object's id is the stronger check.
func (z *inflater) stream() (io.Reader, error) {
	if _, err := z.in.Discard(2); err != nil {
		return nil, ErrDamaged
	}
	return z.flate, z.flate.(flate.Resetter).Reset(z.in, nil)
}

// inflate returns the first size bytes of the stream at the current offset.
func (z *inflater) inflate(size int64) (string, error) {
	r, err := z.stream()
	if err != nil {
		return "", err
	}
	return fill(r, nil, size)
}

// fill returns size bytes: those of start, and the rest from r.
func fill(r io.Reader, start []byte, size int64) (string, error) {
	data := make([]byte, size)
	if _, err := io.ReadFull(r, data[copy(data, start):]); err != nil {
		return "", ErrDamaged
	}
	return frozen(data), nil
}

// loose reads a loose object: "TYPE SIZE\x00DATA", deflated.
func (z *inflater) loose(file io.ReaderAt, limit int64) (Object, error) {
	z.seek(file, 0)
	r, err := z.stream()
	if err != nil {
		return Object{}, err
	}
	start := make([]byte, 32)
	n, _ := io.ReadFull(r, start)
	header, _, ended := strings.Cut(string(start[:n]), "\x00")
	word, digits, _ := strings.Cut(header, " ")
	kind, kindErr := plumbing.ParseObjectType(word)
	size, sizeErr := strconv.ParseInt(digits, 10, 64)
	switch {
	case !ended || kindErr != nil || sizeErr != nil || size < 0:
		return Object{}, ErrDamaged
	case size > limit:
		return Object{}, &TooLargeError{size}
	}
	data, err := fill(r, start[len(header)+1:n], size)
	return Object{kind, data}, err
}
