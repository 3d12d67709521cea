package value_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/value"
)

func TestArmsStartAlikeAndAreJoinedAfter(t *testing.T) {
	var h value.Heap
	scope := &value.Object{}
	h.Put(scope, "both", value.Text("old"))
	h.Put(scope, "one", value.Text("old"))
	first := h.Try(func() {
		h.Put(scope, "both", value.Text("a"))
		h.Put(scope, "one", value.Text("a"))
	})
	second := h.Try(func() {
		if got := scope.Get("both").Texts; !slices.Equal(got, []string{"old"}) {
			t.Errorf("the second arm sees %q", got)
		}
		h.Put(scope, "both", value.Text("b"))
	})
	h.Merge(value.Taint{}, first, second)
	for name, want := range map[string][]string{"both": {"a", "b"}, "one": {"old", "a"}} {
		if got := scope.Get(name).Texts; !slices.Equal(got, want) {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestAHoleKeepsItsValuesTaint(t *testing.T) {
	var h value.Heap
	secret := &value.Value{Taint: h.Mark(fact.Origin{Source: fact.Secret, Name: "TOKEN"})}
	line := h.Concat(value.Text("curl -d "), secret, value.Text(" "), &value.Value{}).Texts[0]
	if got := h.Piece(line[len("curl -d "):]).Taint; got != secret.Taint {
		t.Errorf("the arguments have taint %v", got)
	}
	if got := h.Piece(line[len(line)-4:]); !got.Taint.Empty() || !value.Blank(got.Texts[0]) {
		t.Errorf("the last word is %+v", got)
	}
}

func TestATaintIsASetOfAnySize(t *testing.T) {
	var h value.Heap
	random := rand.New(rand.NewPCG(1, 2))
	sources := []fact.Source{fact.Secret, fact.Download, fact.Argument}
	draw := func(size int) (value.Taint, map[fact.Origin]bool) {
		taint, set := value.Taint{}, map[fact.Origin]bool{}
		for range size {
			o := fact.Origin{Source: sources[random.IntN(len(sources))], Name: strconv.Itoa(random.IntN(size))}
			taint.Add(h.Mark(o))
			set[o] = true
		}
		return taint, set
	}
	for _, size := range []int{0, 1, 2, 3, 5, 8, 46, 64, 65, 300, 5000} {
		a, inA := draw(size)
		b, inB := draw(size)
		either := maps.Clone(inA)
		maps.Copy(either, inB)
		check := func(name string, got value.Taint, member func(fact.Origin) bool) {
			want := maps.Clone(either)
			maps.DeleteFunc(want, func(o fact.Origin, _ bool) bool { return !member(o) })
			origins := got.Origins(sources...)
			if len(origins) != len(want) || slices.ContainsFunc(origins, func(o fact.Origin) bool { return !want[o] }) {
				t.Errorf("%s at size %d has %d origins, want %d", name, size, len(origins), len(want))
			}
		}
		check("Union", a.Union(b), func(fact.Origin) bool { return true })
		check("Minus", a.Minus(b), func(o fact.Origin) bool { return !inB[o] })
		check("Common", a.Common(b), func(o fact.Origin) bool { return inA[o] && inB[o] })
		check("Only", a.Only(fact.Download), func(o fact.Origin) bool { return inA[o] && o.Source == fact.Download })
		check("Without", a.Without(fact.Download), func(o fact.Origin) bool { return inA[o] && o.Source != fact.Download })
		if all := a.Union(b); all.Union(a) != all || (&value.Value{Taint: all}).Sketch() != (&value.Value{Taint: b.Union(a)}).Sketch() {
			t.Errorf("at size %d, equal sets differ", size)
		}
	}
}

func TestEveryAlternativeIsKept(t *testing.T) {
	var h value.Heap
	var all, half *value.Value
	for i := range 3000 {
		if all = h.Join(all, value.Text(strconv.Itoa(i))); i == 1500 {
			half = all
		}
	}
	other := h.Join(half, value.Text("other")) // shares the storage of all, and must not write over it
	if len(all.Texts) != 3000 || all.Is("other") || len(other.Texts) != 1502 || !other.Is("other") || other.Is("1501") {
		t.Errorf("got %d and %d alternatives", len(all.Texts), len(other.Texts))
	}
}

func TestOptionalPartsDoNotDoubleAText(t *testing.T) {
	var h value.Heap
	line := value.Text("run")
	for i := range 40 {
		line = h.Join(line, h.Concat(line, value.Text(" -o"+strconv.Itoa(i)+";")))
	}
	if len(line.Texts) > 100 {
		t.Errorf("%d alternatives", len(line.Texts))
	}
	for i := range 40 {
		if part := " -o" + strconv.Itoa(i) + ";"; !strings.Contains(strings.Join(line.Texts, "\n"), part) {
			t.Errorf("%q is lost", part)
		}
	}
}

func TestWhatOnlyOneAlternativeHasIsPossible(t *testing.T) {
	var h value.Heap
	both, one := h.Mark(fact.Origin{Name: "BOTH"}), h.Mark(fact.Origin{Name: "ONE"})
	joined := h.Join(&value.Value{Taint: both.Union(one)}, &value.Value{Taint: both}).Taint
	want := map[fact.Origin]value.Grade{{Name: "BOTH"}: value.Certain, {Name: "ONE"}: value.Possible}
	if got := maps.Collect(joined.All(fact.Secret)); !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	if got := joined.Weaken(value.Guessed).Union(one).AtLeast(value.Certain); got != one {
		t.Errorf("the better of two ways does not count: %v", got.Origins(fact.Secret))
	}
}
