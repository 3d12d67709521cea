package match

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func lower(s string) string {
	b := []byte(s)
	for i, c := range b {
		if 'A' <= c && c <= 'Z' {
			b[i] += 'a' - 'A'
		}
	}
	return string(b)
}

func FuzzSetAgreesWithPlainSearch(f *testing.F) {
	f.Add("he,she,hers,ushers,s,he", "uSHErs he")
	f.Add("[abc],`,@,,é", "{abc} [ABC] @ É é`")
	f.Add("aaaa,aaaaa,aa", "aaaaaa")
	f.Fuzz(func(t *testing.T, list, text string) {
		literals := strings.SplitN(list, ",", 100)
		var want []Hit
		for at := range len(text) {
			for i, literal := range literals {
				if literal != "" && strings.HasPrefix(lower(text[at:]), lower(literal)) {
					want = append(want, Hit{i, at, at + len(literal)})
				}
			}
		}
		set := New(literals...)
		got := slices.Collect(set.All(text))
		if !slices.IsSortedFunc(got, func(a, b Hit) int { return a.Start - b.Start }) {
			t.Errorf("out of order: %v", got)
		}
		slices.SortFunc(got, func(a, b Hit) int { return cmp.Or(a.Start-b.Start, a.Index-b.Index) })
		if !slices.Equal(got, want) || set.In(text) != (len(want) > 0) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestNearSeesOnlyItsWindow(t *testing.T) {
	const text = "set key=12345 now"
	hit, pattern := Hit{Start: 4, End: 7}, Regexp(`^key=(\d+)(x)?`)
	if got, want := pattern.Near(text, hit, 0, 3), []int{4, 10, 8, 10, -1, -1}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := pattern.Near(text, hit, 99, 99); got != nil {
		t.Errorf("^ matched inside the window: %v", got)
	}
}

func TestLines(t *testing.T) {
	lines := NewLines("a\n\nbc")
	for offset, want := range []int{1, 1, 2, 3, 3, 3} {
		if got := lines.At(offset); got != want {
			t.Errorf("offset %d is on line %d, want %d", offset, got, want)
		}
	}
	for line, want := range []string{"", "a", "", "bc", ""} {
		if got := lines.Text(line); got != want {
			t.Errorf("line %d is %q, want %q", line, got, want)
		}
	}
}

func manyLiterals() []string {
	literals := make([]string, 300)
	for i := range literals {
		literals[i] = fmt.Sprintf("%x-literal", i*7919)
	}
	return literals
}

func BenchmarkBuild(b *testing.B) {
	literals := manyLiterals()
	for b.Loop() {
		New(literals...).In("")
	}
}

func BenchmarkAll(b *testing.B) {
	set, text := New(manyLiterals()...), strings.Repeat("The quick brown fox jumps over the lazy dog, and runs `ls -l`.\n", 1<<14)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		set.In(text)
	}
}

func TestAmong(t *testing.T) {
	for word, want := range map[string]bool{"bash": true, "sh": true, "zsh": true, "ash": false, "z": false, "": false, "sh zsh": false} {
		if got := Among(word, "bash sh zsh"); got != want {
			t.Errorf("%q: got %v", word, got)
		}
	}
}
