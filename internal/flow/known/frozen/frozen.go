// Package frozen has tables that the compiler lays out in the binary, so that
// they cost nothing at start-up, as a Go map does. Package frozentest writes
// their source.
package frozen

import (
	"maps"
	"slices"
)

// A Map is sorted by key.
type Map[V any] []Entry[V]

// An Entry is a key and its value.
type Entry[V any] struct {
	Key   string
	Value V
}

// From returns the entries of m.
func From[V any](m map[string]V) Map[V] {
	var entries Map[V]
	for _, key := range slices.Sorted(maps.Keys(m)) {
		entries = append(entries, Entry[V]{key, m[key]})
	}
	return entries
}

// Lookup returns the value of key, and whether there is one.
func (m Map[V]) Lookup(key string) (value V, ok bool) {
	lo, hi := 0, len(m)
	for key != "" && lo < hi {
		// The first byte settles most steps, without a call.
		mid := int(uint(lo+hi) / 2)
		if k := m[mid].Key; k == "" || k[0] < key[0] || k[0] == key[0] && k < key {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	if lo < len(m) && m[lo].Key == key {
		return m[lo].Value, true
	}
	return value, false
}

// Get returns the value of key, or the zero value.
func (m Map[V]) Get(key string) V {
	value, _ := m.Lookup(key)
	return value
}
