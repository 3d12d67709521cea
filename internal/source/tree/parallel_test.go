package tree

import (
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"time"
)

func withPatience(t *testing.T, d time.Duration) {
	was, workers := Patience, runtime.GOMAXPROCS(4)
	Patience = d
	t.Cleanup(func() { Patience = was; runtime.GOMAXPROCS(workers) })
}

func TestEachItemIsWorkedOnOnceAndKeepsItsPlace(t *testing.T) {
	for _, patience := range []time.Duration{0, 5 * time.Microsecond, time.Hour} {
		withPatience(t, patience)
		for _, n := range []int{0, 1, 3, 5000} {
			items := make([]int, n)
			for i := range items {
				items[i] = i + 1
			}
			var calls atomic.Int64
			got := Parallel(items, func(i int) int { calls.Add(1); return i })
			if !slices.Equal(got, items) || int(calls.Load()) != n {
				t.Errorf("patience %v: %d calls for %d items, or the order differs", patience, calls.Load(), n)
			}
		}
	}
}

func TestSlowWorkIsShared(t *testing.T) {
	withPatience(t, time.Millisecond)
	meeting := make(chan struct{})
	meet := func() bool {
		select {
		case meeting <- struct{}{}:
		case <-meeting:
		case <-time.After(time.Minute):
			return false
		}
		return true
	}
	slow := func() bool { time.Sleep(Patience); return true }
	if got := Parallel([]func() bool{slow, meet, meet}, func(f func() bool) bool { return f() }); slices.Contains(got, false) {
		t.Errorf("the last two items never ran together: %v", got)
	}
}
