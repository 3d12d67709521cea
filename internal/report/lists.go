package report

// groupBy gathers items by key, in the order that each key first appears.
func groupBy[T any](items []T, key func(T) string) [][]T {
	var groups [][]T
	index := map[string]int{}
	for _, item := range items {
		k := key(item)
		i, ok := index[k]
		if !ok {
			i, index[k] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}

// distinct lists the different names that items have, in order, leaving out "".
func distinct[T any](items []T, name func(T) string) []string {
	var names []string
	seen := map[string]bool{"": true}
	for _, item := range items {
		if n := name(item); !seen[n] {
			seen[n] = true
			names = append(names, n)
		}
	}
	return names
}

// only returns the items that keep accepts, in a new slice.
func only[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func asIs(s string) string { return s }

// led puts lead before text, unless there is none.
func led(lead, text string) string {
	if text == "" {
		return ""
	}
	return lead + text
}

func or(clauses []string, otherwise string) []string {
	if len(clauses) == 0 {
		return []string{otherwise}
	}
	return clauses
}
