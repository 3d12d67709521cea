// Package frozen has tables that the compiler lays out in the binary, so that
// they cost nothing at start-up, as a Go map does. testutil.CheckGenerated
// writes their source.
package frozen

import (
	"maps"
	"slices"
)

// A Map is sorted by key. It is also a hash table, with as many buckets as entries.
type Map[V any] []Entry[V]

// An Entry is a key and its value.
type Entry[V any] struct {
	Key   string
	Value V
	// Head starts the bucket that has this entry's position, and Next goes on
	// in the entry's own. Each is a position plus one, or 0 for none.
	Head, Next int32
}

// From returns the entries of m.
func From[V any](m map[string]V) Map[V] {
	var entries Map[V]
	for _, key := range slices.Sorted(maps.Keys(m)) {
		entries = append(entries, Entry[V]{Key: key, Value: m[key]})
	}
	for i := range entries {
		head := &entries[bucket(entries[i].Key, len(entries))].Head
		entries[i].Next, *head = *head, int32(i+1)
	}
	return entries
}

// bucket samples a key, which costs the same however long a candidate makes it.
func bucket(key string, buckets int) int {
	n := len(key)
	if n == 0 {
		return 0
	}
	sample := uint64(n)<<40 | uint64(key[0])<<32 | uint64(key[n/4])<<24 | uint64(key[n/2])<<16 | uint64(key[3*n/4])<<8 | uint64(key[n-1])
	return int(sample * 0x9E3779B97F4A7C15 >> 32 * uint64(buckets) >> 32)
}

// Lookup returns the value of key, and whether there is one.
func (m Map[V]) Lookup(key string) (value V, ok bool) {
	if len(m) == 0 {
		return value, false
	}
	for at := m[bucket(key, len(m))].Head; at > 0; at = m[at-1].Next {
		if m[at-1].Key == key {
			return m[at-1].Value, true
		}
	}
	return value, false
}

// Get returns the value of key, or the zero value.
func (m Map[V]) Get(key string) V {
	value, _ := m.Lookup(key)
	return value
}
