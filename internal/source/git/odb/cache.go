package odb

import (
	"io"
	"sync"
)

// generation is how many bytes the cache takes in before it drops its older half.
const generation = 16 << 20

// A cache keeps the objects that deltas were recently built on, since similar
// files share the lower part of their chains.
type cache struct {
	mu         sync.Mutex
	young, old map[place]Object
	bytes      int
}

type place struct {
	pack   io.ReaderAt
	offset int64
}

func (c *cache) get(pack io.ReaderAt, offset int64) (Object, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	o, ok := c.young[place{pack, offset}]
	if !ok {
		o, ok = c.old[place{pack, offset}]
	}
	return o, ok
}

func (c *cache) put(pack io.ReaderAt, offset int64, o Object) {
	const overhead = 64 // of a map entry
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.young == nil || c.bytes > generation {
		c.young, c.old, c.bytes = map[place]Object{}, c.young, 0
	}
	c.young[place{pack, offset}] = o
	c.bytes += len(o.Data) + overhead
}
