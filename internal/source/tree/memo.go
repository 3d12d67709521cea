package tree

import (
	"sync"
	"sync/atomic"
)

// budget bounds the bytes of source behind results that are many times its size.
const budget = 16 << 20

// A Memo is safe for concurrent use. A nil Memo keeps nothing.
type Memo struct {
	results sync.Map
	spent   atomic.Int64
}

// Memoize returns what work gives, which must depend on key alone and is then
// read-only. Results of different types never meet. A small one costs 0.
func Memoize[K comparable, V any](c *Memo, key K, cost int, work func() V) V {
	if c == nil {
		return work()
	}
	slot := slot[K, V]{key}
	if kept, ok := c.results.Load(slot); ok {
		return kept.(V)
	}
	result := work()
	if cost == 0 || c.spent.Add(int64(cost)) <= budget {
		c.results.Store(slot, result)
	}
	return result
}

type slot[K comparable, V any] struct{ key K }
