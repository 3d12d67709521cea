package known

import (
	"strings"
	"testing"

	"trustwarden/internal/testutil"
)

func TestTablesAreCurrent(t *testing.T) {
	fresh, err := compile()
	if err != nil {
		t.Fatal(err)
	}
	testutil.CheckGenerated(t, "tables_gen.go", "table", fresh)
}

// The index must find what trying every pattern in turn would.
func TestTheFirstPlaceThatMatchesWins(t *testing.T) {
	for _, outer := range table.places {
		for _, inner := range table.places {
			file := strings.ReplaceAll(strings.Join(outer.parts, "/")+"/"+strings.Join(inner.parts, "/"), "*", "x")
			var want Place
			for _, p := range table.places {
				if p.within(pathParts(file)) {
					want = p.Place
					break
				}
			}
			if got := PlaceOf(file); got != want && (want.Kind != "plain" || got != Place{}) {
				t.Fatalf("%s is %v, want %v", file, got, want)
			}
		}
	}
}
