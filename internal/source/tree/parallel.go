package tree

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// Patience is how long Parallel works alone. A second thread costs CPU and fresh
// pages, and on less work than this it saves nothing that anybody could feel.
// Only tests change it.
var Patience = 25 * time.Millisecond

// Parallel returns f of each item, in the items' order whatever the number of workers.
func Parallel[T, R any](items []T, f func(T) R) []R {
	results := make([]R, len(items))
	done := 0
	for start := time.Now(); done < len(items) && time.Since(start) < Patience; done++ {
		results[done] = f(items[done])
	}
	if done < len(items) {
		share(items[done:], results[done:], f)
	}
	return results
}

func share[T, R any](items []T, results []R, f func(T) R) {
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < len(items); i = int(next.Add(1)) - 1 {
			results[i] = f(items[i])
		}
	}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) - 1 {
		workers.Go(work)
	}
	work()
	workers.Wait()
}

// AtOnce calls work for each item and its index, n at a time. Unlike [Parallel], it is for work that waits for a server.
func AtOnce[T any](n int, items []T, work func(int, T)) {
	var workers errgroup.Group
	workers.SetLimit(n)
	for i, item := range items {
		workers.Go(func() error {
			work(i, item)
			return nil
		})
	}
	_ = workers.Wait() // none returns an error
}
