package match

import "unicode/utf8"

// NextWide returns the offset of the next byte that is not ASCII.
func NextWide(text string, at int) int {
	const highBits = 0x8080808080808080
	for ; at < len(text)-32; at += 32 {
		if b := text[at : at+32]; (eight(b)|eight(b[8:])|eight(b[16:])|eight(b[24:]))&highBits != 0 {
			break
		}
	}
	for at < len(text)-8 && eight(text[at:])&highBits == 0 {
		at += 8
	}
	for at < len(text) && text[at] < utf8.RuneSelf {
		at++
	}
	return at
}

// eight compiles to one load.
func eight(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 | uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}
