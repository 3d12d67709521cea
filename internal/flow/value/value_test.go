package value_test

import (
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
	h.Merge(0, first, second)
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
		t.Errorf("the arguments have taint %b", got)
	}
	if got := h.Piece(line[len(line)-4:]); got.Taint != 0 || !value.Blank(got.Texts[0]) {
		t.Errorf("the last word is %+v", got)
	}
}

func TestDecoysCannotCrowdOutAnOrigin(t *testing.T) {
	var h value.Heap
	for i := range 200 {
		h.Mark(fact.Origin{Source: fact.Setting, Name: strconv.Itoa(i)})
	}
	named := fact.Origin{Source: fact.Secret, Name: "TOKEN"}
	if got := h.Origins(h.Mark(named), fact.Secret); !slices.Equal(got, []fact.Origin{named}) {
		t.Errorf("after lesser origins: %v", got)
	}
	for i := range 200 {
		h.Mark(fact.Origin{Source: fact.Secret, Name: strconv.Itoa(i)})
	}
	if got := h.Origins(h.Mark(fact.Origin{Source: fact.Secret, Name: "LAST"}), fact.Secret); !slices.Equal(got, []fact.Origin{{Source: fact.Secret}}) {
		t.Errorf("after other secrets: %v", got)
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
