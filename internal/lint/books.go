package lint

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"trustwarden/internal/home"
	"trustwarden/internal/problem"
)

// books are what a linter remembers from call to call.
type books struct {
	mu       sync.Mutex
	counters Counters
	bucket   bucket
}

// Counters count decisions by action, and findings by rule and action.
type Counters struct {
	Schema    int                       `json:"schema"`
	Decisions map[Action]int            `json:"decisions"`
	Rules     map[string]map[Action]int `json:"rules"`
}

func newCounters() Counters {
	return Counters{Schema: Schema, Decisions: map[Action]int{}, Rules: map[string]map[Action]int{}}
}

func count(r *Result) Counters {
	c := newCounters()
	c.Decisions[r.Action] = 1
	for _, f := range r.Findings {
		c.addRule(f.Rule, f.Action, 1)
	}
	return c
}

func (c Counters) addRule(rule string, action Action, n int) {
	if c.Rules[rule] == nil {
		c.Rules[rule] = map[Action]int{}
	}
	c.Rules[rule][action] += n
}

func (c Counters) add(more Counters) {
	for action, n := range more.Decisions {
		c.Decisions[action] += n
	}
	for rule, byAction := range more.Rules {
		for action, n := range byAction {
			c.addRule(rule, action, n)
		}
	}
}

// Counters returns the counts since the linter was made.
func (l *Linter) Counters() Counters {
	l.mu.Lock()
	defer l.mu.Unlock()
	c := newCounters()
	c.add(l.counters)
	return c
}

func (l *Linter) tally(counts Counters) error {
	if !l.Config.Metrics {
		return nil
	}
	if l.counters.add(counts); l.Config.MetricsFile == "" {
		return nil
	}
	return update(l.Config.MetricsFile, func(stored Counters) Counters {
		counts.add(stored)
		return counts
	})
}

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

// update changes a file that several processes share. One that is not ours, or is of another version, is left as it is.
func update[T any](path string, change func(T) T) error {
	_ = os.MkdirAll(filepath.Dir(path), 0o700) // if it fails, locking says why
	lock := flock.New(path + ".lock")
	err := lock.Lock()
	defer lock.Close()
	var stored T
	if err == nil {
		err = load(path, &stored)
	}
	if err == nil {
		doc, _ := json.Marshal(change(stored)) // strings and finite numbers cannot fail
		err = home.Write(path, append(doc, '\n'))
	}
	if err != nil {
		return problem.New(problem.Unfinished, "cannot update %s: %w", path, err).WithHint("check that it can be written, or move it aside to start afresh")
	}
	return nil
}

func load(path string, into any) error {
	doc, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(doc) == 0 {
		return nil
	}
	var head struct{ Schema int }
	if err == nil && (json.Unmarshal(doc, &head) != nil || head.Schema != Schema) {
		err = fmt.Errorf("it is not JSON of schema %d", Schema)
	}
	if err != nil {
		return err
	}
	return json.Unmarshal(doc, into)
}
