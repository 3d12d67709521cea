package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// floor is the heap size below which nothing is collected.
	floor = 64 << 20
	// ceiling is the memory above which the heap may grow only by half, and freed
	// pages go back to the system at once. It never refuses an allocation.
	ceiling = 240 << 20
	// growth is the least percentage by which the heap grows between cycles, below the ceiling.
	growth = 300
	// usual is the runtime's own percentage, and smallest its floor at that percentage.
	usual    = 100
	smallest = 4 << 20
)

// PaceCollector holds the collector back while the heap is small. The user's own
// GOGC or GOMEMLIMIT wins.
func PaceCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		set(0)
	}
}

// set paces the next cycle, and has itself called again when that is over.
func set(live uint64) {
	debug.SetGCPercent(percent(live))
	debug.SetMemoryLimit(int64(max(ceiling, live*3/2)))
	runtime.AddCleanup(new(*byte), func(struct{}) { set(liveHeap()) }, struct{}{})
}

// percent returns what lets a live heap reach the floor, and at least growth.
func percent(live uint64) int {
	const most = usual * floor / smallest
	return min(max(int(usual*floor/max(live, smallest/4))-usual, growth), most)
}

func liveHeap() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
