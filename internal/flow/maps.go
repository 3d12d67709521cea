package flow

// put sets a key of a map that is made when it is first needed.
func put[K comparable, V any](m *map[K]V, key K, v V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = v
}

// isNew adds a key to such a set, and reports whether it was not there. A long key is hashed once.
func isNew[K comparable](set *map[K]bool, key K) bool {
	before := len(*set)
	put(set, key, true)
	return len(*set) > before
}

// A byHash is a map that holds its first entry in place, since most functions are called in one way.
type byHash[V any] struct {
	used   bool
	hash   uint64
	first  V
	others map[uint64]V
}

func (m *byHash[V]) get(hash uint64) V {
	if m.used && hash == m.hash {
		return m.first
	}
	return m.others[hash]
}

func (m *byHash[V]) set(hash uint64, v V) {
	if m.used && hash != m.hash {
		put(&m.others, hash, v)
		return
	}
	m.used, m.hash, m.first = true, hash, v
}

func (m *byHash[V]) len() int {
	if !m.used {
		return 0
	}
	return 1 + len(m.others)
}
