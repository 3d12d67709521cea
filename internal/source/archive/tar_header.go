package archive

import (
	"archive/tar"
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Extractors read an odd header in different ways. One renames the member where another does
// not, or takes its content for further headers. So only the usual forms go without a gap, and a sparse file is not among them.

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
		case strings.IndexByte("gxLK", kind) < 0: // the member's own, after any extended headers and long names
			if !strings.Contains(extensions, "L") {
				name = cmp.Or(h.PAXRecords["path"], b.name())
			}
			return slices.Contains([]string{"", "x", "L", "K", "KL", "LK"}, extensions) && name == h.Name && size == h.Size && isPlainMember(h, b)
		case size > int64(len(rest)):
			return false
		case kind == tar.TypeXGlobalHeader:
			return extensions == "" && arePlainRecords(rest[:size], true)
		case kind == tar.TypeXHeader && !arePlainRecords(rest[:size], false):
			return false
		case kind == tar.TypeGNULongName:
			name = strings.TrimRight(rest[:size], "\x00")
		}
		blocks, extensions = rest[min(padded(size), int64(len(rest))):], extensions+string(b[156:157])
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

// arePlainRecords reports whether one that reads records by their lengths, and one that reads
// them by lines of UTF-8, would give a member the same name and size. A global record may give neither.
func arePlainRecords(records string, global bool) bool {
	for records != "" {
		digits, _, _ := strings.Cut(records, " ")
		length, _ := strconv.Atoi(digits)
		if strconv.Itoa(length) != digits || length <= len(digits)+1 || length > len(records) {
			return false
		}
		record, later, _ := strings.Cut(records[len(digits)+1:length], "\n")
		switch key, value, _ := strings.Cut(record, "="); {
		case strings.HasPrefix(key, "GNU.sparse."), strings.Contains(later, "path="), strings.Contains(later, "size="):
			return false
		case key != "path" && key != "linkpath" && key != "size":
		case global, value == "", later != "", !utf8.ValidString(value), key == "size" && strings.Trim(value, "0123456789") != "":
			return false
		}
		records = records[length:]
	}
	return true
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

// size also reports whether all extractors take b for a header. One that does not looks for the next in the content.
func (b block) size() (int64, bool) {
	sum := int64(8 * ' ') // the checksum's own field counts as blanks
	for _, c := range []byte(b[:148] + b[156:]) {
		sum += int64(c)
	}
	listed, _ := b.number(148, 8)
	size, ok := b.number(124, 12)
	return size, ok && sum == listed && b[155] <= ' ' && !b.hasHugeNumber()
}

// hasHugeNumber reports whether an id, a time or the like is in binary, and takes more than the six bytes that JavaScript's numbers hold.
func (b block) hasHugeNumber() bool {
	fields := []block{b[100:108], b[108:116], b[116:124], b[136:148], b[329:337], b[337:345]}
	if b[475] == 0 {
		fields = append(fields, b[476:488], b[488:500])
	}
	return slices.ContainsFunc(fields, func(f block) bool {
		high := string(f[:len(f)-6])
		return f[0] >= 0x80 && strings.TrimRight(high, "\x00") != "\x80" && high != strings.Repeat("\xff", len(high))
	})
}
