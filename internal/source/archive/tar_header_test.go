package archive

import (
	"archive/tar"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// raw returns a header and its content. Package tar would refuse to write most of these.
// Each patch is text for an offset in the header.
func raw(kind byte, name, content string, patches map[int]string) string {
	header := make([]byte, tarBlock)
	for _, fields := range []map[int]string{{0: name, 124: fmt.Sprintf("%011o", len(content)), 148: "        ", 156: string(kind), 257: "ustar\x0000"}, patches} {
		for at, text := range fields {
			copy(header[at:], text)
		}
	}
	sum := 0
	for _, c := range header {
		sum += int(c)
	}
	copy(header[148:], fmt.Sprintf("%06o\x00", sum))
	return string(header) + content + strings.Repeat("\x00", int(padded(int64(len(content))))-len(content))
}

func pax(kind byte, record string) string {
	return raw(kind, "pax", fmt.Sprintf("%d %s\n", len(record)+len("10 \n"), record), nil)
}

func TestAHeaderThatExtractorsReadDifferentlyIsAGap(t *testing.T) {
	file, hidden := raw('0', "p/notes", "text", nil), raw('0', "p/main.js", "hidden", nil)
	for name, members := range map[string]string{
		"two extended headers":         pax('x', "path=p/main.js") + pax('x', "mtime=1") + file,
		"a long name and a path":       raw('L', "long", "p/notes\x00", nil) + pax('x', "path=p/main.js") + file,
		"a path before a global one":   pax('x', "path=p/main.js") + pax('g', "comment=a") + file,
		"a global size":                pax('g', "size=512") + file,
		"another size":                 pax('x', "size=512") + raw('0', "p/notes", "", nil) + hidden[:tarBlock],
		"a size after a NUL":           raw('0', "p/notes", hidden, map[int]string{124: "\x00"}),
		"a record in a comment":        pax('x', "comment=\n18 path=p/main.js") + file,
		"one that is repeated":         raw('x', "pax", "30 comment=\n18 path=p/main.js\n13 comment=a\n", nil) + file,
		"a length with a zero":         raw('x', "pax", "017 path=p/notes\n", nil) + hidden,
		"a path that is no text":       pax('x', "path=p/notes\xff") + hidden,
		"an empty size":                raw('x', "pax", "8 size=\n", nil) + file,
		"a huge owner":                 raw('0', "p/notes", hidden, map[int]string{108: "\x80\x7f"}),
		"a huge time after the prefix": raw('0', "p/notes", hidden, map[int]string{476: "\x81"}),
		"a link with a size":           raw('2', "p/link", file, map[int]string{157: "notes"}),
		"a file with a target":         raw('0', "p/notes", hidden, map[int]string{157: "a"}),
		"a file named as a folder":     raw('0', "p/notes/", hidden, nil),
		"a file with no name":          raw('0', "", hidden, nil),
		"more after a name's end":      raw('0', "p\x00\n/main.js", "hidden", nil),
		"a prefix of no version":       raw('0', "p/main.js", "hidden", map[int]string{263: "01", 345: "p/docs"}),
		"an old kind of long name":     raw('N', "long", "p/main.js", nil) + file,
	} {
		got, err := Expand("a.tar", file+members+strings.Repeat("\x00", 2*tarBlock), new(DefaultBudget()))
		if must(t, err); !slices.Contains(got.Gaps, gapDisputed) {
			t.Errorf("%s: the gaps are %q", name, got.Gaps)
		}
	}
}

func TestWhatPackersWriteIsNoGap(t *testing.T) {
	long := strings.Repeat("folder/", 20) + "é"
	archives := map[string]string{
		"times after the prefix": raw('0', "a", "text", map[int]string{345: "p", 476: "15113375750"}),
		"a folder with a size":   raw('5', "p/", "", map[int]string{124: "00000010000"}) + raw('0', "p/a", "text", nil),
		"a large owner":          raw('0', "a", "text", map[int]string{108: "\x80\x00\x00\x00\x7f\x00\x00\x01"}),
		"a commit's id":          pax('g', "comment=0123abc") + raw('0', "a", "text", nil),
		"a prefix":               tarOf(t, tar.Header{Name: strings.Repeat("folder/", 30) + "a", Size: 1, Format: tar.FormatUSTAR}),
	}
	for _, format := range []tar.Format{tar.FormatPAX, tar.FormatGNU} {
		archives[format.String()] = tarOf(t, tar.Header{Name: long, Size: 700, Format: format},
			tar.Header{Name: long + "2", Typeflag: tar.TypeSymlink, Linkname: long, Format: format}, tar.Header{Name: "b", Size: 1, Format: format})
	}
	for name, data := range archives {
		got, err := Expand("a.tar", data, new(DefaultBudget()))
		if must(t, err); len(got.Gaps) > 0 || len(got.Files) == 0 {
			t.Errorf("%s: got %d files and the gaps %q", name, len(got.Files), got.Gaps)
		}
	}
}

func TestAPackageLosesTheFirstPartOfEachName(t *testing.T) {
	got, err := ExpandPackage("a.tgz", tarOf(t, tar.Header{Name: "package/a"}, tar.Header{Name: "./lib/b"}, tar.Header{Name: `other\x/c`}), new(DefaultBudget()))
	must(t, err)
	for _, name := range []string{"a", "lib/b", "c"} {
		if _, ok := got.Files.Find(name); !ok {
			t.Errorf("%s is not among %v", name, got.Files)
		}
	}
}
