package files

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"strings"
	"testing"

	"trustwarden/internal/source/tree"
	"trustwarden/ledger"
)

func readOne(name, data string) *File {
	return Read(tree.FromMap(map[string]string{name: data})).Get(name)
}

func zipOf(t testing.TB, name, content string) string {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	member, err := w.Create(name)
	if err != nil {
		t.Fatal(err)
	}
	_, err = io.WriteString(member, content)
	if err = errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func samples(t testing.TB) map[string]string {
	picture := image.NewGray(image.Rect(0, 0, 40, 40))
	for i := range picture.Pix {
		picture.Pix[i] = byte(i * i)
	}
	var p, j, g bytes.Buffer
	if err := errors.Join(png.Encode(&p, picture), jpeg.Encode(&j, picture, nil), gif.Encode(&g, picture, nil)); err != nil {
		t.Fatal(err)
	}
	return map[string]string{
		"a.png": p.String(), "a.jpg": j.String(), "a.gif": g.String(), "two.jpg": j.String() + j.String(),
		"a.pdf":   "%PDF-1.4\n1 0 obj <<>> endobj\nstartxref\n9\n%%EOF\n",
		"a.webp":  "RIFF\x10\x00\x00\x00WEBPVP8L\x04\x00\x00\x00\x2f\x01\x02\x03",
		"a.woff2": "wOF2\x00\x01\x00\x00\x00\x00\x00\x10\x00\x01\x02\x03",
		"a.ttf":   "\x00\x01\x00\x00\x00\x02\x00\x20\x00\x01\x00\x00FFTM" + strings.Repeat("\x00", 12) + "maxp\x01\x02\x03\x04\x00\x00\x00\x2c\x00\x00\x00\x02\x01\x02",
		"a.mp4":   "\x00\x00\x00\x10ftypisom\x00\x00\x02\x00\x00\x00\x00\x0cmdat\x01\x02\x03\x04",
	}
}

func TestMediaEndsWhereItsStructureDoes(t *testing.T) {
	for name, data := range samples(t) {
		if f := readOne(name, data+"\n\x00\x00"); !f.Inert || f.Class != ledger.Media || f.Status != ledger.Unread {
			t.Errorf("%s: got %+v", name, f.Row)
		}
		for _, tail := range []string{"\necho something else\n", zipOf(t, "run.sh", "echo hello")} {
			s := Read(tree.FromMap(map[string]string{name: data + tail}))
			if last := s.Files[len(s.Files)-1]; s.Get(name).Inert || !strings.Contains(last.Text, "echo") {
				t.Errorf("%s hides %q: %+v", name, tail, last.Row)
			}
		}
	}
}

func TestDecoding(t *testing.T) {
	for name, c := range map[string]struct{ data, want string }{
		"mark and CRLF":        {"\ufeffa\r\nb", "a\nb"},
		"UTF-16 big":           {"\xfe\xff\x00h\x00\xe9\x00\r\x00\n", "hé\n"},
		"UTF-16 with no mark":  {"e\x00c\x00h\x00o\x00 \x00\x16\x04", "echo Ж"},
		"UTF-32":               {"\xff\xfe\x00\x00h\x00\x00\x00i\x00\x00\x00", "hi"},
		"Windows-1252":         {"caf\xe9 \x93x\x94", "café “x”"},
		"one stray byte":       {"\xe9 a\u200bb", "é a\u200bb"},
		"NUL inside a command": {"ec\x00ho hello", "echo hello"},
		"a mark that lies":     {"\xff\xfe\necho hello\n", "\necho hello\n"},
		"a magic number":       {"MZ\xe9\necho hello", "MZé\necho hello"},
	} {
		if f := readOne("run.sh", c.data); f.Text != c.want || f.Status != ledger.Read {
			t.Errorf("%s: got %q (%s), want %q", name, f.Text, f.Status, c.want)
		}
	}
}

func TestTextAmongOtherBytesIsKept(t *testing.T) {
	const command = "echo what a shell would run"
	for name, data := range map[string]string{
		"after a wide mark": "\xff\xfea\x00\n\x00\n" + command + "\n\n",
		"after a picture":   samples(t)["a.png"] + "\n" + command,
		"before a zip":      command + "\n" + zipOf(t, "a", "b"),
		"after binary":      strings.Repeat("\x01\x80", 500) + command,
	} {
		if f := readOne("run.sh", data); !strings.Contains(f.Text, command) || f.Inert {
			t.Errorf("%s: got %q", name, f.Text)
		}
	}
}

func TestWhatHasNoBytes(t *testing.T) {
	s := Read(tree.Tree{{Path: "a", Mode: tree.Submodule}, {Path: "b", Mode: tree.Special}, {Path: "c", Gap: "the object is missing"}})
	for i, class := range []ledger.Class{ledger.Submodule, ledger.Special, ledger.Unknown} {
		if f := s.Files[i]; f.Class != class || f.Status != ledger.Unread || f.Reason == "" {
			t.Errorf("got %+v, want an unread %s", f.Row, class)
		}
	}
}

func TestStartingRoles(t *testing.T) {
	for file, want := range map[string]ledger.Role{
		"src/a.py": ledger.Dormant, "docs/a.sh": ledger.Dormant, "latest.js": ledger.Dormant, "skills/testing/a.py": ledger.Dormant,
		"a/__tests__/b.js": ledger.Dev, "a.test.ts": ledger.Dev, "a_test.go": ledger.Dev, "Makefile": ledger.Dev, ".github/a.yml": ledger.Dev,
		"README.md": ledger.Doc, "how-to-test.md": ledger.Doc, "LICENSE": ledger.Doc, "data/a.csv": ledger.Asset,
	} {
		if got := readOne(file, "x").Role; got != want {
			t.Errorf("%s: got %s, want %s", file, got, want)
		}
	}
}

func TestLinkIsReadUnderItsOwnName(t *testing.T) {
	s := Read(tree.Tree{{Path: "notes.txt", Data: "echo hello"}, {Path: "run.sh", Mode: tree.Link, Data: "./notes.txt"}})
	if f := s.Get("run.sh"); f.Text != "echo hello" || f.Lang != "shell" || f.Target != s.Get("notes.txt") || f.Role != ledger.Dormant {
		t.Errorf("got %+v", f)
	}
}

func TestLinksToFoldersAreBounded(t *testing.T) {
	files := []tree.File{{Path: "d9/leaf", Data: "x"}, {Path: "up/root", Mode: tree.Link, Data: ".."}}
	for level := range 9 {
		for i := range 10 {
			files = append(files, tree.File{Path: fmt.Sprintf("d%d/%d", level, i), Mode: tree.Link, Data: fmt.Sprintf("../d%d", level+1)})
		}
	}
	s := Read(tree.New(files))
	if len(s.Files) > len(files)+maxAliases || s.Get("d0/0").Status != ledger.Unread || s.Get("up/root").Status != ledger.Unread {
		t.Errorf("got %d rows and %+v", len(s.Files), s.Get("d0/0").Row)
	}
}

func TestFolderCannotShadowAMember(t *testing.T) {
	s := Read(tree.FromMap(map[string]string{"a.zip": zipOf(t, "b", "member"), "a.zip!/b": "real"}))
	if len(s.Files) != 3 || s.Get("a.zip!/b").Text != "real" || s.Files[2].Text != "member" || s.Files[2].File == "a.zip!/b" {
		t.Errorf("got %+v", s.Files[2])
	}
}

func FuzzRead(f *testing.F) {
	for name, data := range samples(f) {
		f.Add(name, data, "../x")
	}
	f.Add("a.zip", zipOf(f, "a", "b"), "d")
	f.Add("a.sh", "\xff\xfea\x00", "link/..")
	f.Fuzz(func(t *testing.T, name, data, target string) {
		s := Read(tree.New([]tree.File{{Path: "d/" + name, Data: data}, {Path: "link", Mode: tree.Link, Data: target}}))
		if s.Get("d/"+name) == nil || s.Get("link") == nil {
			t.Fatal("a file has no row")
		}
		for i, f := range s.Files {
			if f.Status != ledger.Read && f.Reason == "" || i > 0 && s.Files[i-1].File >= f.File {
				t.Errorf("bad row %+v", f.Row)
			}
		}
	})
}

func TestOtherLineEndsCountOnlyWhereTheReaderKnowsThem(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"SKILL.md", "---\rname: a\r---\r", "---\nname: a\n---\n"},
		{"SKILL.md", "a\u2028b\u2028c\n", "a\nb\nc\n"},
		{"SKILL.md", "a\nb\rc\n", "a\nb\rc\n"},
		{"a.sh", "a\rb\r", "a\rb\r"},
		{"a.js", "'a\u2028b'", "'a\u2028b'"},
	} {
		if got := Read(tree.FromMap(map[string]string{c.name: c.text})).Files[0].Text; got != c.want {
			t.Errorf("%s %q: got %q", c.name, c.text, got)
		}
	}
}

func TestASubmoduleIsNamedLikeAFolder(t *testing.T) {
	s := Read(tree.Tree{{Path: "lib", Mode: tree.Submodule}, {Path: "testdata", Mode: tree.Submodule}})
	for i, role := range []ledger.Role{ledger.Dormant, ledger.Dev} {
		if f := s.Files[i]; f.Role != role {
			t.Errorf("%s is %s, want %s", f.File, f.Role, role)
		}
	}
}
