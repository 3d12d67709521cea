package tree

import "testing"

func TestWorkIsDoneOnceWithinTheBudget(t *testing.T) {
	for name, c := range map[string]struct {
		cache      *Memo
		cost, want int
	}{
		"kept":            {&Memo{}, budget, 1},
		"over the budget": {&Memo{}, budget + 1, 2},
		"no cache":        {nil, 0, 2},
	} {
		calls := 0
		for range 2 {
			Memoize(c.cache, "text", c.cost, func() int { calls++; return calls })
		}
		if other := Memoize(c.cache, "text", 0, func() string { return "other" }); calls != c.want || other != "other" {
			t.Errorf("%s: worked %d times, want %d; the other type gave %q", name, calls, c.want, other)
		}
	}
}
