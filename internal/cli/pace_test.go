package cli

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"
	"time"
)

func currentPercent() uint64 {
	sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// settle collects until the percentage is one that ok accepts.
func settle(t *testing.T, ok func(uint64) bool) {
	t.Helper()
	for range 2000 {
		if runtime.GC(); ok(currentPercent()) {
			return
		}
		time.Sleep(5 * time.Millisecond)
	}
	t.Fatalf("the percentage stays at %d", currentPercent())
}

func TestOnlyASmallHeapIsSpared(t *testing.T) {
	before := currentPercent()
	t.Setenv("GOGC", "100")
	if PaceCollector(); currentPercent() != before {
		t.Fatal("the user's GOGC was overruled")
	}
	t.Setenv("GOGC", "")
	t.Setenv("GOMEMLIMIT", "")
	if PaceCollector(); currentPercent()*smallest/usual != floor {
		t.Fatalf("starts at %d per cent", currentPercent())
	}
	large := make([]byte, ceiling)
	settle(t, func(percent uint64) bool { return percent == growth && debug.SetMemoryLimit(-1) > ceiling })
	runtime.KeepAlive(large)
	settle(t, func(percent uint64) bool { return percent > growth })
}
