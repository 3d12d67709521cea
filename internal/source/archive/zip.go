package archive

import (
	"archive/zip"
	"cmp"
	"compress/flate"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"slices"
	"strings"

	"trustwarden/internal/source/tree"
)

// The signatures of a zip's records.
const (
	localHeader     = "PK\x03\x04"
	directoryRecord = "PK\x01\x02"
	directoryEnd    = "PK\x05\x06"
	directoryEnd64  = "PK\x06\x06"
)

const (
	endSize = 22
	// maxRemark is the most that comments and extra fields hold in ordinary use.
	maxRemark = 2048
)

// EndsAsZip reports whether data ends with a zip's directory. Extractors look
// there, so a script or a picture can be a zip as well.
func EndsAsZip(data string) bool {
	tail := data[max(len(data)-endSize-0xffff, 0):]
	at := strings.LastIndex(tail, directoryEnd)
	return at >= 0 && at+endSize+u16(tail, at+20) <= len(tail) && strings.Contains(tail[:at], directoryRecord)
}

// A located is a member and where its compressed bytes are.
type located struct {
	*zip.File
	start, end int
}

func (x *expander) zip(data string) error {
	// The library holds the whole directory before we can count it.
	if strings.Count(data, directoryRecord) > 16*max(x.budget.Members, 1024) {
		return ErrMembers
	}
	r, err := zip.NewReader(strings.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return ErrFormat
	}
	members := x.locate(r.File, len(data))
	if !accountedFor(data, members) {
		x.gap(gapMissed)
	}
	inflater := flate.NewReader(strings.NewReader(""))
	reached := 0
	for _, m := range members {
		if err := x.count(); err != nil {
			return err
		}
		if m.start < reached { // one stream under many names is how the best bombs work
			x.gap("has members that overlap")
			continue
		}
		reached = m.end
		if err := x.zipMember(m.File, data[m.start:m.end], inflater); err != nil {
			return err
		}
	}
	return nil
}

// locate returns the members in the order in which they are stored.
func (x *expander) locate(files []*zip.File, size int) []located {
	var members []located
	for _, f := range files {
		start, err := f.DataOffset()
		if err != nil || start < 0 || start > int64(size) || f.CompressedSize64 > uint64(int64(size)-start) {
			x.gap(gapDamaged)
			continue
		}
		members = append(members, located{f, int(start), int(start) + int(f.CompressedSize64)})
	}
	slices.SortStableFunc(members, func(a, b located) int { return cmp.Compare(a.start, b.start) })
	return members
}

// zipMember inflates by itself, to see whether bytes follow the stream's end.
func (x *expander) zipMember(m *zip.File, stored string, inflater io.Reader) (err error) {
	f := tree.File{Path: m.Name, Size: int64(min(m.UncompressedSize64, 1<<62)), Mode: modeOf(m.Mode())}
	source := strings.NewReader(stored)
	switch {
	case m.Flags&1 != 0:
		f.Gap = "it is encrypted"
	case m.Method == zip.Store:
		err = x.fill(&f, meter{source, &x.budget.Bytes})
	case m.Method == zip.Deflate && inflater.(flate.Resetter).Reset(source, nil) == nil:
		err = x.fill(&f, meter{inflater, &x.budget.Bytes})
	default:
		f.Gap = "it is compressed by a method that is not read"
	}
	if f.Gap == "" && source.Len() > 0 {
		x.gap(gapMissed)
	}
	if f.Gap == "" && crc32.ChecksumIEEE([]byte(f.Data)) != m.CRC32 {
		x.gap(gapDamaged)
	}
	if isFolder := m.Mode().IsDir() || strings.HasSuffix(m.Name, `\`); !isFolder || f.Size > 0 {
		x.add(f)
	}
	return err
}

func modeOf(mode fs.FileMode) tree.Mode {
	switch {
	case mode&fs.ModeSymlink != 0:
		return tree.Link
	case mode&0o111 != 0:
		return tree.Executable
	}
	return tree.Regular
}

// accountedFor reports whether data is these members, their directory and no
// more. An extractor that streams would find a member that the directory omits.
func accountedFor(data string, members []located) bool {
	const localSize, recordSize, descriptorFlag = 30, 46, 8
	at := 0
	is := func(offset int, signature string) bool {
		return offset <= len(data) && strings.HasPrefix(data[offset:], signature)
	}
	for _, m := range members {
		name, extra := u16(data, at+26), u16(data, at+28)
		if !is(at, localHeader) || at+localSize+name+extra != m.start || name != len(m.Name) || !is(at+localSize, m.Name) ||
			max(extra, len(m.Extra)+len(m.Comment)) > maxRemark {
			return false
		}
		at = m.end
		if m.Flags&descriptorFlag != 0 {
			for _, size := range []int{16, 24, 12, 20} {
				if is(at+size, localHeader) || is(at+size, directoryRecord) {
					at += size
					break
				}
			}
		}
	}
	for range members {
		if !is(at, directoryRecord) {
			return false
		}
		at += recordSize + u16(data, at+28) + u16(data, at+30) + u16(data, at+32)
	}
	if is(at, directoryEnd64) {
		at += 56 + 20 // the record and its locator
	}
	comment := u16(data, at+20)
	return is(at, directoryEnd) && comment <= maxRemark && strings.Trim(data[min(at+endSize+comment, len(data)):], "\x00") == ""
}

// u16 returns the little-endian number at an offset, or 0 past the end.
func u16(data string, at int) int {
	if at+2 > len(data) {
		return 0
	}
	return int(data[at]) | int(data[at+1])<<8
}
