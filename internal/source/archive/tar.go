package archive

import (
	"archive/tar"
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"io"
	"path"
	"strings"

	"trustwarden/internal/source/tree"
)

const tarBlock = 512

// compressed opens a compressed stream, which holds a tar or a single file.
func (x *expander) compressed(name, data string, format Format) error {
	stream := bzip2.NewReader(strings.NewReader(data))
	if format == Gzip {
		unzipped, err := gzip.NewReader(strings.NewReader(data))
		if err != nil {
			return ErrFormat
		}
		if len(unzipped.Extra)+len(unzipped.Comment) > maxRemark {
			x.gap(gapMissed)
		}
		stream = unzipped
	}
	r := bufio.NewReader(stream)
	if head, _ := r.Peek(tarBlock); Detect(string(head)) == Tar { // an error comes again at the next read
		return x.tar(r)
	}
	if err := x.count(); err != nil {
		return err
	}
	f := tree.File{Path: strings.TrimSuffix(path.Base(name), path.Ext(name))}
	err := x.fill(&f, meter{r, &x.budget.Bytes})
	x.add(f)
	return err
}

// tar meters the whole stream, since headers and skipped members cost time too.
func (x *expander) tar(stream io.Reader) error {
	stream = meter{stream, &x.budget.Bytes}
	headers := &headerLog{Reader: stream}
	r := tar.NewReader(headers)
	for {
		h, err := r.Next()
		switch {
		case errors.Is(err, io.EOF):
			return x.padding(stream)
		case errors.Is(err, ErrBytes):
			return ErrBytes
		case err != nil && !errors.Is(err, tar.ErrInsecurePath):
			x.gap(gapDamaged)
			return nil
		}
		if err := x.count(); err != nil {
			return err
		}
		if !headers.isPlain(h) {
			x.gap(gapDisputed)
		}
		if err := x.tarMember(h, r); err != nil {
			return err
		}
	}
}

func (x *expander) tarMember(h *tar.Header, r io.Reader) (err error) {
	f := tree.File{Path: h.Name, Size: h.Size}
	switch h.Typeflag {
	case tar.TypeDir, tar.TypeXGlobalHeader:
		return nil
	case tar.TypeSymlink:
		f.Mode, f.Data = tree.Link, h.Linkname
	case tar.TypeLink: // its target is named from the archive's root
		f.Mode, f.Data = tree.Link, strings.Repeat("../", strings.Count(path.Clean(h.Name), "/"))+h.Linkname
	case tar.TypeChar, tar.TypeBlock, tar.TypeFifo:
		f.Mode = tree.Special
	default:
		if h.Mode&0o111 != 0 {
			f.Mode = tree.Executable
		}
		// The holes of a sparse member never pass the stream's meter.
		left := x.budget.Bytes
		err = x.fill(&f, meter{r, &left})
		x.budget.Bytes = min(x.budget.Bytes, left)
	}
	x.add(f)
	return err
}

// padding checks that only zeros follow the end marker: tar -i reads on.
func (x *expander) padding(stream io.Reader) error {
	block := make([]byte, 16*tarBlock)
	var err error
	for err == nil {
		var n int
		n, err = stream.Read(block)
		if len(bytes.TrimLeft(block[:n], "\x00")) > 0 || errors.Is(err, gzip.ErrHeader) {
			x.gap(gapMissed)
			return nil
		}
	}
	if errors.Is(err, ErrBytes) {
		return err
	}
	if !errors.Is(err, io.EOF) {
		x.gap(gapDamaged)
	}
	return nil
}
