package git

import (
	"strings"
	"testing"
)

func FuzzParseTree(f *testing.F) {
	id := strings.Repeat("\x01", 20)
	f.Add("100644 a\x00" + id + "40000 b\x00" + id)
	f.Add("120000 cut\x00short")
	f.Fuzz(func(t *testing.T, text string) {
		entries, _ := parseTree(text)
		for _, e := range entries {
			if !strings.Contains(text, " "+e.name+"\x00"+string(e.id[:])) {
				t.Errorf("%+v is not in the tree", e)
			}
		}
	})
}

func FuzzParseCommit(f *testing.F) {
	id := strings.Repeat("a", 40)
	f.Add("tree " + id + "\nparent " + id + "\ncommitter x <x@example.test> 1 +0000\n\ntree " + strings.Repeat("b", 40))
	f.Fuzz(func(t *testing.T, text string) {
		if c, ok := parseCommit(text); ok && !strings.HasPrefix(strings.ToLower(text), "tree "+c.tree.String()) {
			t.Errorf("the tree %s is not that of the first line", c.tree)
		}
	})
}
