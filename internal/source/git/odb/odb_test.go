package odb

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"

	"trustwarden/internal/testutil"
)

func free(int64) error { return nil }

// adopted returns a new store that was given pack.
func adopted(t testing.TB, pack []byte, charge func(int64) error) (*Store, error) {
	dir := t.TempDir()
	testutil.WriteFiles(t, dir, map[string]string{"pack/incoming": string(pack)})
	s := Open(dir)
	t.Cleanup(s.Close)
	return s, s.Adopt(filepath.Join(dir, "pack", "incoming"), 1000, charge)
}

func TestAgreesWithGit(t *testing.T) {
	g, text := testutil.NewRepo(t), strings.Repeat("a line that every version has\n", 3000)
	for i := range 12 {
		text = fmt.Sprintln("version", i) + text[40:]
		g.Commit(map[string]string{"grows": text, "empty": "", "dir/" + strconv.Itoa(i): text[:500]})
	}
	objects := filepath.Join(g.Dir, ".git", "objects")
	compare := func(s *Store) {
		t.Helper()
		defer s.Close()
		for line := range strings.Lines(g.Git("cat-file", "--batch-all-objects", "--batch-check")) {
			id := plumbing.NewHash(line[:40])
			o, err := s.Read(id, 1<<20)
			size, _ := s.Size(id)
			if got := fmt.Sprint(id, " ", o.Type, " ", size); err != nil || got != strings.TrimSpace(line) || int64(len(o.Data)) != size {
				t.Errorf("got %s, %v, want %s", got, err, line)
			}
			if _, err := s.Read(id, size-1); size > 0 && !errors.As(err, new(*TooLargeError)) {
				t.Errorf("%s passed a lower limit: %v", id, err)
			}
		}
		if _, err := s.Read(ID{1}, 1<<20); !errors.Is(err, ErrMissing) {
			t.Errorf("an absent object: %v", err)
		}
	}
	compare(Open(objects))
	for _, byOffset := range []string{"true", "false"} {
		g.Git("-c", "repack.useDeltaBaseOffset="+byOffset, "repack", "-adfq")
		compare(Open(objects))

		packs, _ := filepath.Glob(filepath.Join(objects, "pack", "*.pack"))
		pack, _ := os.ReadFile(packs[0])
		s, err := adopted(t, pack, free)
		if err != nil {
			t.Fatal(err)
		}
		name := strings.TrimSuffix(filepath.Base(packs[0]), ".pack") + ".idx"
		ours, _ := os.ReadFile(filepath.Join(s.dirs[0], "pack", name))
		if gits, err := os.ReadFile(filepath.Join(objects, "pack", name)); err != nil || !bytes.Equal(ours, gits) {
			t.Errorf("our index is not git's: %v", err)
		}
		compare(s)
	}
}

// The ids crowd one end of one bucket, so that the first guess is wrong.
func TestIndexSearchSurvivesSkewAndLargeOffsets(t *testing.T) {
	id := func(i int) ID { return ID{7, 0, 0, byte(i >> 8), byte(i)} }
	x := indexer{index: idxfile.Writer{}}
	for i := 0; i < 2000; i += 2 {
		x.index.Add(id(i), uint64(i)<<24, 0)
	}
	path := filepath.Join(t.TempDir(), "x.idx")
	if err := x.write(path, ID{}); err != nil {
		t.Fatal(err)
	}
	index, err := openIndex(path)
	if err != nil {
		t.Fatal(err)
	}
	defer index.file.Close()
	for i := range 2001 {
		if offset, ok := index.find(id(i)); ok != (i%2 == 0 && i < 2000) || ok && offset != int64(i)<<24 {
			t.Fatalf("id %d: got %d, %v", i, offset, ok)
		}
	}
}

// packOf makes a pack of one blob and deltas on it.
func packOf(base string, deltas ...[]byte) []byte {
	pack := binary.BigEndian.AppendUint32([]byte("PACK\x00\x00\x00\x02"), uint32(1+len(deltas)))
	add := func(kind plumbing.ObjectType, baseID, data []byte) {
		pack = binary.AppendUvarint(append(pack, 0x80|byte(kind)<<4|byte(len(data)&15)), uint64(len(data)>>4))
		var deflated bytes.Buffer
		w := zlib.NewWriter(&deflated)
		_, _ = w.Write(data)
		w.Close()
		pack = append(append(pack, baseID...), deflated.Bytes()...)
	}
	add(plumbing.BlobObject, nil, []byte(base))
	id := Hash(plumbing.BlobObject, base)
	for _, delta := range deltas {
		add(plumbing.REFDeltaObject, id[:], delta)
	}
	return append(pack, make([]byte, idSize)...)
}

func TestDeltaBombs(t *testing.T) {
	base := strings.Repeat("x", 1<<16)
	repeat := func(n int) []byte {
		header := binary.AppendUvarint(binary.AppendUvarint(nil, 1<<16), uint64(n)<<16)
		return append(header, bytes.Repeat([]byte{0x80}, n)...)
	}
	var spent int64
	overspent := errors.New("overspent")
	charge := func(n int64) error {
		if spent += n; spent > 10<<20 {
			return overspent
		}
		return nil
	}
	if _, err := adopted(t, packOf(base, repeat(1<<20)), charge); err != nil {
		t.Errorf("a delta that makes 64 GiB should be left out: %v", err)
	}
	if _, err := adopted(t, packOf(base, repeat(100), repeat(101), repeat(102)), charge); !errors.Is(err, overspent) {
		t.Errorf("deltas were not charged for: %v", err)
	}
}

func FuzzPatch(f *testing.F) {
	base := strings.Repeat("some text to copy from\n", 4)
	f.Add(base, packfile.DiffDelta([]byte(base), []byte("new "+base+" end")))
	f.Add("ab", []byte{2, 9, 0x91, 1, 9})
	f.Fuzz(func(t *testing.T, base string, delta []byte) {
		got, err := patch(base, string(delta), 1<<20)
		if err != nil {
			return
		}
		if want, err := packfile.PatchDelta([]byte(base), delta); err == nil && got != string(want) {
			t.Errorf("got %q, and go-git %q", got, want)
		}
	})
}

func FuzzPack(f *testing.F) {
	f.Add(packOf("base", []byte{4, 5, 0x90, 4, 1, '!'}))
	f.Fuzz(func(t *testing.T, pack []byte) {
		var s Store
		z, file := newInflater(), bytes.NewReader(pack)
		defer z.release()
		for offset := range int64(min(len(pack), 64)) {
			o, err := s.unpack(z, file, offset, 100, func(ID) (int64, bool) { return 12, true })
			if err == nil && (len(o.Data) > 100 || o.Type.IsDelta()) {
				t.Errorf("at %d: got a %s of %d bytes", offset, o.Type, len(o.Data))
			}
		}
		if o, err := z.loose(file, 100); err == nil && len(o.Data) > 100 {
			t.Errorf("got a loose object of %d bytes", len(o.Data))
		}
	})
}

// A pack comes from a stranger's server. Whatever is taken from it must have the name that its content gives.
func FuzzAdopt(f *testing.F) {
	f.Add(packOf("base", []byte{4, 5, 0x90, 4, 1, '!'}))
	f.Add(packOf("base", []byte{9, 1, 1, '!'}))
	f.Fuzz(func(t *testing.T, pack []byte) {
		left := int64(1 << 20)
		s, err := adopted(t, pack, func(n int64) error {
			if left -= n; left < 0 {
				return errors.New("too much")
			}
			return nil
		})
		if err != nil {
			return
		}
		for b := range 256 {
			s.packs[0].index.bucket(byte(b), func(id ID) {
				if o, err := s.Read(id, 1<<20); err == nil && Hash(o.Type, o.Data) != id {
					t.Errorf("%s has other content", id)
				}
			})
		}
	})
}

func FuzzIndex(f *testing.F) {
	id, path := ID{7, 1}, filepath.Join(f.TempDir(), "x.idx")
	var x indexer
	x.index.Add(id, 1<<40, 0)
	if err := x.write(path, ID{}); err != nil {
		f.Fatal(err)
	}
	whole, _ := os.ReadFile(path)
	f.Add(whole)
	f.Add(whole[:len(whole)-50])
	f.Fuzz(func(t *testing.T, content []byte) {
		dir := t.TempDir()
		testutil.WriteFiles(t, dir, map[string]string{"x.idx": string(content)})
		index, err := openIndex(filepath.Join(dir, "x.idx"))
		if err != nil {
			return
		}
		defer index.file.Close()
		if _, found := index.find(id); found && !bytes.Contains(content, id[:]) {
			t.Error("found an id that is not in the index")
		}
	})
}
