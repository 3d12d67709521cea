package frozen

import (
	"testing"

	"pgregory.net/rapid"
)

func TestAgreesWithAMap(t *testing.T) {
	keys := rapid.StringOfN(rapid.RuneFrom([]rune("abé")), 0, 3, -1)
	rapid.Check(t, func(t *rapid.T) {
		m, key := rapid.MapOf(keys, rapid.Int()).Draw(t, "map"), keys.Draw(t, "key")
		want, present := m[key]
		if got, ok := From(m).Lookup(key); got != want || ok != present {
			t.Fatalf("got %d, %t; want %d, %t", got, ok, want, present)
		}
	})
}
