package archive

import (
	"archive/tar"
	"io"
	"slices"
	"strconv"
	"strings"
)

// Extractors read an odd header in different ways. One renames the member where another does
// not, or takes its content for further headers. So only the forms that packers write go without a gap.

const gapDisputed = "has a header that extractors read in different ways"

// A headerLog keeps the raw blocks that come before a member, of which package tar gives only its own reading.
type headerLog struct {
	io.Reader
	at, from int64 // offsets in the stream: of the next byte, and of the first to keep
	blocks   []byte
}

func (l *headerLog) Read(p []byte) (int, error) {
	const most = 64 << 10 // far more than a name and a file's attributes take
	n, err := l.Reader.Read(p)
	if skip := max(l.from-l.at, 0); skip < int64(n) && len(l.blocks) < most {
		l.blocks = append(l.blocks, p[skip:n]...)
	}
	l.at += int64(n)
	return n, err
}

// isPlain reports whether all extractors read the latest header as h, and goes on to the next.
func (l *headerLog) isPlain(h *tar.Header) bool {
	blocks := string(l.blocks)
	l.blocks, l.from = l.blocks[:0], padded(l.at+sizeOf(h))
	name, extensions := "", ""
	for len(blocks) >= tarBlock {
		b, rest := block(blocks[:tarBlock]), blocks[tarBlock:]
		size, ok := b.size()
		switch kind := b[156]; {
		case !ok || b.name() == "":
			return false
		case kind == tar.TypeXGlobalHeader:
			return extensions == "" && hasPlainRecords(h) && !hasRecord(h, "path", "linkpath", "size")
		case kind != tar.TypeXHeader && kind != tar.TypeGNULongName && kind != tar.TypeGNULongLink:
			if hasRecord(h, "path") {
				name = h.PAXRecords["path"]
			} else if !strings.Contains(extensions, "L") {
				name = b.name()
			}
			return slices.Contains([]string{"", "x", "L", "K", "KL", "LK"}, extensions) &&
				name == h.Name && size == h.Size && isPlainMember(h, b) && hasPlainRecords(h)
		case padded(size) > int64(len(rest)):
			return false
		case kind == tar.TypeGNULongName:
			name = strings.TrimRight(rest[:size], "\x00")
		}
		blocks, extensions = rest[padded(size):], extensions+string(b[156:157])
	}
	return false
}

func isPlainMember(h *tar.Header, b block) bool {
	switch leads := b.field(157, 100) != ""; h.Typeflag {
	case tar.TypeReg, tar.TypeCont:
		return !leads && (h.Size == 0 || !strings.HasSuffix(h.Name, "/"))
	case tar.TypeDir: // all take it to have no content, whatever its size
		return true
	case tar.TypeSymlink, tar.TypeLink, tar.TypeChar, tar.TypeBlock, tar.TypeFifo:
		return h.Size == 0
	}
	return false
}

// hasPlainRecords refuses a sparse file, and a value in which one that reads by lines would find another record.
func hasPlainRecords(h *tar.Header) bool {
	for key, value := range h.PAXRecords {
		_, later, _ := strings.Cut(key+"="+value, "\n")
		if strings.HasPrefix(key, "GNU.sparse.") || strings.Contains(later, "path=") || strings.Contains(later, "size=") {
			return false
		}
	}
	return true
}

func hasRecord(h *tar.Header, keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool {
		_, ok := h.PAXRecords[key]
		return ok
	})
}

// sizeOf returns how many bytes of content follow a header.
func sizeOf(h *tar.Header) int64 {
	if h.Typeflag == tar.TypeDir {
		return 0
	}
	return h.Size
}

func padded(size int64) int64 { return (size + tarBlock - 1) / tarBlock * tarBlock }

// A block is one raw header.
type block string

// field keeps whatever follows a first NUL, since not all extractors drop it.
func (b block) field(at, size int) string { return strings.TrimRight(string(b[at:at+size]), "\x00") }

func (b block) number(at, size int) (int64, bool) {
	n, err := strconv.ParseInt("0"+strings.TrimLeft(strings.TrimRight(b.field(at, size), " \x00"), " "), 8, 64)
	return n, err == nil
}

func (b block) name() string {
	prefix := b.field(345, 155)
	if b[475] == 0 { // npm's packer keeps times in the rest
		prefix = b.field(345, 130)
	}
	if b[257:265] == "ustar\x0000" && prefix != "" {
		return prefix + "/" + b.field(0, 100)
	}
	return b.field(0, 100)
}

// size also reports whether the checksum is the unsigned one, the only one that all take.
func (b block) size() (int64, bool) {
	sum := int64(8 * ' ') // the checksum's own field counts as blanks
	for _, c := range []byte(b[:148] + b[156:]) {
		sum += int64(c)
	}
	listed, _ := b.number(148, 8)
	size, ok := b.number(124, 12)
	return size, ok && sum == listed
}
