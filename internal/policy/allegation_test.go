package policy

import (
	"slices"
	"testing"

	"github.com/BurntSushi/toml"

	"trustwarden/redflags"
	"trustwarden/references"
)

func TestTheAllegationsAreSound(t *testing.T) {
	text, _ := references.Read("allegations.toml")
	var doc struct {
		Version    int
		Allegation []allegation
	}
	meta, err := toml.Decode(string(text), &doc)
	if err != nil || len(meta.Undecoded()) > 0 {
		t.Fatal(err, meta.Undecoded())
	}
	listed := 0
	for _, a := range doc.Allegation {
		for _, rules := range a.Rules {
			listed += len(rules)
		}
		for _, id := range a.SameAs {
			if _, ok := redflags.Lookup(id); !ok {
				t.Errorf("%q: we have no rule %s", a.Says, id)
			}
		}
		if a.Says == "" || !slices.Contains([]string{"", "request", "comment"}, a.Checked) {
			t.Errorf("got %+v", a)
		}
	}
	if listed != len(allegations()) {
		t.Errorf("%d rules are listed, and only %d differ", listed, len(allegations()))
	}
}
