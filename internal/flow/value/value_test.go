package value_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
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
		if all := a.Union(b); all.Union(a) != all || all.Hash() != b.Union(a).Hash() {
			t.Errorf("at size %d, equal sets differ", size)
		}
	}
}

func TestTooManyAlternativesLeaveAHole(t *testing.T) {
	var h value.Heap
	var all *value.Value
	for i := range 100 {
		all = h.Join(all, value.Text(strconv.Itoa(i)))
	}
	if !slices.ContainsFunc(all.Texts, value.Blank) || len(all.Texts) > 20 {
		t.Errorf("got %q", all.Texts)
	}
}
