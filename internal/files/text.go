package files

import (
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"trustwarden/internal/syntax"
)

// isPlain is the fast path: nearly every file is UTF-8 without a NUL.
func isPlain(data string) bool { return strings.IndexByte(data, 0) < 0 && utf8.ValidString(data) }

func tidy(text string) string {
	text = strings.TrimPrefix(text, "\ufeff")
	if strings.IndexByte(text, '\r') < 0 {
		return text
	}
	return strings.ReplaceAll(text, "\r\n", "\n")
}

// withLineFeeds ends f's lines with LF where most of them end otherwise, unless its reader
// knows no such line end: a shell takes CR for a letter, and only prose breaks at U+2028 and U+0085.
// An odd one among LFs stays, since it may be there to hide something.
func (f *File) withLineFeeds(text string) string {
	prose := f.Lang == "" && isProse(strings.ToLower(path.Base(f.File)))
	if !prose && f.Lang != syntax.Python && f.Lang != syntax.PowerShell && !f.Lang.IsJS() && !isConfig(f.File) {
		return text
	}
	ends := []string{"\r"}
	if prose {
		ends = append(ends, "\u2028", "\u0085")
	}
	for _, end := range ends {
		if n := strings.Count(text, end); n > 0 && n > strings.Count(text, "\n") {
			return strings.ReplaceAll(text, end, "\n")
		}
	}
	return text
}

// decodeWide decodes UTF-16 and UTF-32.
func decodeWide(data string) (string, bool) {
	wide := wideEncoding(data)
	if wide == nil {
		return "", false
	}
	text, err := wide.NewDecoder().String(data)
	if err != nil || !isText(text, false) || strings.Count(text, "\ufffd") > 1+len(text)/500 {
		return "", false
	}
	// A shell knows nothing of byte order marks. What it would read as a command
	// must not vanish into ideographs, so it is added at the end.
	var narrow strings.Builder
	printableRuns(data, 12, func(run string) {
		if strings.ContainsAny(run, " $") {
			narrow.WriteString("\n" + run)
		}
	})
	return tidy(strings.ReplaceAll(text, "\x00", "")) + narrow.String(), true
}

func wideEncoding(data string) encoding.Encoding {
	switch {
	case strings.IndexByte(data, 0) < 0: // even one line end would have a NUL
		return nil
	case strings.HasPrefix(data, "\xff\xfe\x00\x00"), strings.HasPrefix(data, "\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case strings.HasPrefix(data, "\xff\xfe"), strings.HasPrefix(data, "\xfe\xff"):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	}
	// Without a mark, ASCII shows as a printable byte beside each NUL.
	head := data[:min(len(data), 1024)]
	little, big := 0, 0
	for i := 0; i+1 < len(head); i += 2 {
		if head[i+1] == 0 && printable(head[i]) {
			little++
		} else if head[i] == 0 && printable(head[i+1]) {
			big++
		}
	}
	switch enough := max(len(head)/4, 2); {
	case little >= enough:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case big >= enough:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

func printable(b byte) bool { return ' ' <= b && b <= '~' || b == '\n' || b == '\r' || b == '\t' }

// control reports whether b is a byte that no text has a use for, NUL aside.
func control(b byte) bool { return 0 < b && b < '\a' || '\r' < b && b < ' ' && b != 0x1b && b != 0x1a }

// isText reports whether data is text in some 8-bit encoding. A tenth of
// compressed or compiled bytes are control codes. A shell skips NULs, so any
// number may pad a file that is taken for text, or that is otherwise clean.
func isText(data string, takenAsText bool) bool {
	nuls, controls, high := 0, 0, 0
	for i := range len(data) {
		switch b := data[i]; {
		case b == 0:
			nuls++
		case b >= utf8.RuneSelf:
			high++
		case control(b):
			controls++
		}
	}
	if few := (len(data) - nuls) / 100; takenAsText { // a bundle may hold tables of odd characters
		return controls <= 2+min(few, 32) || controls <= few && utf8.ValidString(data)
	}
	return nuls+controls <= min(len(data)/100, 32) || controls+high == 0
}

// decodeLoose drops NULs and reads each byte that is not UTF-8 as Windows-1252,
// so that one stray byte does not garble the characters round it.
func decodeLoose(data string) string {
	var text strings.Builder
	text.Grow(len(data))
	for data = strings.TrimPrefix(data, "\xff\xfe"); data != ""; {
		r, size := utf8.DecodeRuneInString(data)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(data[0])
		}
		if r != 0 {
			text.WriteRune(r)
		}
		data = data[size:]
	}
	return tidy(text.String())
}

// salvage returns the text among binary data, each piece on its own line number.
func salvage(data string) string {
	var text strings.Builder
	for line := range strings.SplitSeq(data, "\n") {
		line = strings.ReplaceAll(line, "\x00", "")
		if utf8.ValidString(line) && isText(line, false) {
			text.WriteString(line)
		} else {
			printableRuns(line, 16, func(run string) { text.WriteString(run + " ") })
		}
		text.WriteByte('\n')
	}
	return tidy(strings.TrimRight(text.String(), "\n"))
}

// printableRuns visits each stretch of ASCII text of at least the given length.
func printableRuns(data string, least int, visit func(string)) {
	start := 0
	for i := range len(data) + 1 {
		if i < len(data) && printable(data[i]) {
			continue
		}
		if i-start >= least {
			visit(data[start:i])
		}
		start = i + 1
	}
}
