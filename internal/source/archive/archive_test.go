package archive

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"
	"testing"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// zipOf takes names and contents in turn. A name that starts with "!" is marked encrypted.
func zipOf(t testing.TB, members ...string) string {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for pair := range slices.Chunk(members, 2) {
		h := &zip.FileHeader{Name: pair[0], Method: zip.Deflate}
		if name, ok := strings.CutPrefix(h.Name, "!"); ok {
			h.Name, h.Flags = name, 1
		}
		member, err := w.CreateHeader(h)
		must(t, err)
		_, err = io.WriteString(member, pair[1])
		must(t, err)
	}
	must(t, w.Close())
	return data.String()
}

func tarOf(t testing.TB, headers ...tar.Header) string {
	var data bytes.Buffer
	w := tar.NewWriter(&data)
	for _, h := range headers {
		must(t, w.WriteHeader(&h))
		_, err := w.Write(bytes.Repeat([]byte("x"), int(h.Size)))
		must(t, err)
	}
	must(t, w.Close())
	return data.String()
}

func gzipOf(t testing.TB, content string) string {
	var data bytes.Buffer
	w := gzip.NewWriter(&data)
	_, err := io.WriteString(w, content)
	must(t, errors.Join(err, w.Close()))
	return data.String()
}

func TestExpand(t *testing.T) {
	plainZip, plainTar := zipOf(t, "b", "2", "dir/", "", "a", "1"), tarOf(t, tar.Header{Name: "./a", Size: 2})
	other := zipOf(t, "hidden", "3")
	unlisted, _, _ := strings.Cut(other, directoryRecord)
	links := tarOf(t, tar.Header{Name: "d/hard", Typeflag: tar.TypeLink, Linkname: "a"}, tar.Header{Name: "soft", Typeflag: tar.TypeSymlink, Linkname: "/etc"})
	for name, c := range map[string]struct{ data, files, gap string }{
		"zip":                    {plainZip, "a=1 b=2", ""},
		"empty zip":              {zipOf(t), "", ""},
		"tar":                    {plainTar, "a=xx", ""},
		"compressed tar":         {gzipOf(t, plainTar), "a=xx", ""},
		"compressed file":        {gzipOf(t, "1"), "data.json=1", ""},
		"links":                  {links, "d/hard=../a soft=/etc", ""},
		"bytes before a zip":     {"#!/bin/sh\n" + plainZip, "a=1 b=2", gapMissed},
		"bytes after a zip":      {plainZip + "echo hello", "a=1 b=2", gapMissed},
		"unlisted member":        {unlisted + plainZip, "a=1 b=2", gapMissed},
		"two names for a member": {strings.Replace(other, "hidden", "run.sh", 1), "hidden=3", gapMissed},
		"tar after a tar":        {plainTar + links, "a=xx", gapMissed},
		"bytes after a stream":   {gzipOf(t, plainTar) + "echo hello world", "a=xx", gapMissed},
		"tar cut short":          {plainTar[:tarBlock+1], "a?", gapDamaged},
		"encrypted":              {zipOf(t, "!a", "1"), "a?", ""},
		"one name twice":         {zipOf(t, "a.sh", "1", "./a.sh", "2"), "a.sh=1 a~2.sh=2", "has two members with one name"},
		"escaping name":          {zipOf(t, `..\..\a`, "1"), "a=1", "has a member that would land outside its folder"},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := Expand("x/data.json.gz", c.data, new(DefaultBudget()))
			must(t, err)
			var files []string
			for _, f := range got.Files {
				if f.Gap != "" {
					files = append(files, f.Path+"?")
				} else {
					files = append(files, f.Path+"="+f.Data)
				}
			}
			if strings.Join(files, " ") != c.files || strings.Join(got.Gaps, "; ") != c.gap {
				t.Errorf("got %q with gaps %q, want %q with %q", files, got.Gaps, c.files, c.gap)
			}
		})
	}
}

func TestBudget(t *testing.T) {
	large := strings.Repeat("0", 1<<20)
	for name, c := range map[string]struct {
		data string
		want error
	}{
		"zip bytes":   {zipOf(t, "a", large), ErrBytes},
		"gzip bytes":  {gzipOf(t, large), ErrBytes},
		"tar bytes":   {gzipOf(t, tarOf(t, tar.Header{Name: "a", Size: 1 << 20})), ErrBytes},
		"tar padding": {gzipOf(t, tarOf(t, tar.Header{Name: "a"})+strings.Repeat("\x00", 1<<20)), ErrBytes},
		"members":     {zipOf(t, "a/", "", "b/", "", "c/", ""), ErrMembers},
		"no archive":  {"hello", ErrFormat},
	} {
		if _, err := Expand("a", c.data, &Budget{Members: 2, Bytes: 1 << 16}); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func FuzzExpand(f *testing.F) {
	f.Add(zipOf(f, "a", "1", "d/b", "2"))
	f.Add(tarOf(f, tar.Header{Name: "a", Size: 3}))
	f.Add(gzipOf(f, "hello"))
	f.Fuzz(func(t *testing.T, data string) {
		const allowed = 1 << 16
		got, _ := Expand("a.gz", data, &Budget{Members: 50, Bytes: allowed})
		total := 0
		for i, file := range got.Files {
			if total += len(file.Data); !fs.ValidPath(strings.ToValidUTF8(file.Path, "?")) || i > 0 && file.Path == got.Files[i-1].Path {
				t.Errorf("bad path %q", file.Path)
			}
		}
		if total > allowed {
			t.Errorf("expanded to %d bytes", total)
		}
	})
}
