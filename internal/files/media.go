package files

import (
	"strings"

	"trustwarden/ledger"
)

// endOf follows the structure of media to where it ends. If that breaks off, or
// the format is one that we do not walk, intact is false.
func endOf(data string) (end int, intact bool) {
	switch at := func(offset int, magic string) bool { return strings.HasPrefix(data[min(offset, len(data)):], magic) }; {
	case at(0, "\x89PNG"):
		return pngEnd(data)
	case at(0, "\xff\xd8\xff"):
		return jpegEnd(data)
	case at(0, "GIF8"):
		return gifEnd(data)
	case at(0, "%PDF-"):
		return pdfEnd(data)
	case at(4, "ftyp"):
		return boxesEnd(data)
	case at(0, "RIFF"):
		return declared(data, 8+number(data, 4, 4, little))
	case at(0, "BM"):
		return declared(data, number(data, 2, 4, little))
	case at(0, "glTF"):
		return declared(data, number(data, 8, 4, little))
	case at(0, "icns"):
		return declared(data, number(data, 4, 4, big))
	case at(0, "wOFF"), at(0, "wOF2"):
		return declared(data, number(data, 8, 4, big))
	case at(0, "\x00\x01\x00\x00"), at(0, "OTTO"):
		return tablesEnd(data, 12, number(data, 4, 2, big), big)
	case at(0, "\x00\x00\x01\x00"):
		return tablesEnd(data, 6, number(data, 4, 2, little), little)
	}
	return len(data), false
}

// isPayload reports whether what follows media is more than padding or further
// pictures, which cameras append. Where the structure broke off, the rest may
// be the media itself, and only text or another format counts.
func isPayload(rest string, intact bool) bool {
	const maxPictures, slack = 8, 8
	for range maxPictures {
		if !strings.HasPrefix(rest, "\xff\xd8\xff") {
			break
		}
		end, _ := jpegEnd(rest)
		rest = strings.TrimLeft(rest[end:], "\x00")
	}
	trimmed := strings.Trim(rest, "\x00\r\n\t ")
	if class := sniff("", rest).class; class != "" && class != ledger.Media {
		return true
	}
	return len(trimmed) > slack && (intact || isText(trimmed, false))
}

type byteOrder bool

const little, big byteOrder = false, true

// number returns the unsigned number of the given size at an offset, or 0 past
// the end. One too large for any file is capped, so that sums cannot overflow.
func number(data string, at, size int, order byteOrder) int {
	if at+size > len(data) {
		return 0
	}
	var n uint64
	for i := range size {
		if order == little {
			i = size - 1 - i
		}
		n = n<<8 | uint64(data[at+i])
	}
	return int(min(n, 1<<29))
}

func declared(data string, size int) (int, bool) {
	if size < magicSize || size > len(data) {
		return min(len(data), magicSize), false
	}
	return size, true
}

func pngEnd(data string) (int, bool) {
	const signature, framing = 8, 12
	at := min(len(data), signature)
	for at+framing+number(data, at, 4, big) <= len(data) {
		last := data[at+4:at+8] == "IEND"
		if last {
			return at + framing, true
		}
		at += framing + number(data, at, 4, big)
	}
	return at, false
}

func jpegEnd(data string) (int, bool) {
	at := 2
	for {
		skip := strings.IndexByte(data[at:], 0xff)
		if skip < 0 || at+skip+1 == len(data) {
			return at, false
		}
		next := at + skip + 2
		switch marker := data[next-1]; {
		case marker == 0xd9:
			return next, true
		case marker == 0xff: // filler
			next--
		case marker > 1 && (marker < 0xd0 || marker > 0xd8): // all but escapes and restarts have a length
			next += number(data, next, 2, big)
		}
		if next > len(data) {
			return at, false
		}
		at = next
	}
}

func gifEnd(data string) (int, bool) {
	palette := func(flagsAt int) int {
		flags := number(data, flagsAt, 1, big)
		return (flags >> 7) * 3 << (flags&7 + 1)
	}
	reached := min(len(data), 6)
	for at := 13 + palette(10); at < len(data); at++ {
		switch data[at] {
		case ';':
			return at + 1, true
		case '!':
			reached, at = at, at+2
		case ',':
			reached, at = at, at+11+palette(at+9)
		default:
			return reached, false
		}
		for at < len(data) && data[at] != 0 {
			at += 1 + int(data[at])
		}
	}
	return reached, false
}

// pdfEnd wants the marker where it belongs, just after the last "startxref".
func pdfEnd(data string) (int, bool) {
	const marker = "%%EOF"
	from := max(strings.LastIndex(data, "startxref"), 0)
	if at := strings.Index(data[from:], marker); at >= 0 {
		return from + at + len(marker), true
	}
	return len(data), false
}

// boxesEnd walks MP4 and its kin.
func boxesEnd(data string) (int, bool) {
	at := 0
	for at+8 <= len(data) {
		size := number(data, at, 4, big)
		switch size {
		case 0: // to the end of the file
			return len(data), true
		case 1:
			size = number(data, at+8, 8, big)
		}
		if size < 8 || at+size > len(data) {
			return at, false
		}
		at += size
	}
	return at, true
}

// tablesEnd reads the directory of a font or an icon. Each entry has 16 bytes,
// and ends with an offset and a length, in one order or the other.
func tablesEnd(data string, first, count int, order byteOrder) (int, bool) {
	end := 0
	for at := first; at < min(first+16*count, len(data)); at += 16 {
		end = max(end, number(data, at+8, 4, order)+number(data, at+12, 4, order))
	}
	return declared(data, end)
}
