package lint

import (
	"fmt"
	"time"

	"trustwarden/internal/home"
)

// A bucket holds a minute's worth of calls, and refills evenly.
type bucket struct {
	Schema int       `json:"schema"`
	Used   float64   `json:"used"`
	At     time.Time `json:"at"`
}

func (b *bucket) take(now time.Time, perMinute int) bool {
	refill := max(now.Sub(b.At).Minutes(), 0) * float64(perMinute)
	b.Schema, b.Used, b.At = Schema, max(min(b.Used, float64(perMinute))-refill, 0), now
	if b.Used+1 > float64(perMinute) {
		return false
	}
	b.Used++
	return true
}

// admit applies the rate limit. A hook is a new process for each call, so those share a file.
func (l *Linter) admit() (admitted bool, err error) {
	if l.Config.PerMinute == 0 {
		return true, nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.opts.Resident {
		return l.bucket.take(l.opts.Now(), l.Config.PerMinute), nil
	}
	path, err := home.Cache(fmt.Sprintf("lint-rate-%d.json", l.Config.PerMinute))
	if err != nil {
		return false, err
	}
	err = update(path, func(b bucket) bucket {
		admitted = b.take(l.opts.Now(), l.Config.PerMinute)
		return b
	})
	return admitted, err
}
