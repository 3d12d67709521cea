package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"trustwarden/internal/engine"
	"trustwarden/internal/report/inert"
)

const (
	progressDelay = 400 * time.Millisecond // most vets are over by then
	progressTick  = 100 * time.Millisecond
	eraseLine     = "\r\x1b[K"
)

// progress shows the current stage on stderr, if that is a terminal and the
// work is slow. Call done before writing anything else: it erases the line.
func (s *session) progress() (stage func(string), done func()) {
	columns, ok := terminalWidth(s.stderr)
	if !ok || os.Getenv("TERM") == "dumb" {
		return func(string) {}, func() {}
	}
	var current atomic.Value
	current.Store("reading")
	var shown sync.WaitGroup
	stop := make(chan struct{})
	shown.Go(func() { showProgress(s.stderr, cmp.Or(columns, 80), &current, stop) })
	return func(stage string) { current.Store(engine.Conceal(nil, stage)) }, sync.OnceFunc(func() {
		close(stop)
		shown.Wait()
	})
}

func showProgress(w io.Writer, columns int, stage *atomic.Value, stop <-chan struct{}) {
	frames := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	start, wait := time.Now(), progressDelay
	for frame := 0; ; frame++ {
		select {
		case <-stop:
			if frame > 0 {
				fmt.Fprint(w, eraseLine)
			}
			return
		case <-time.After(wait):
		}
		// A line that wrapped could not be erased.
		const margin = len("x  (1000s) ")
		fmt.Fprintf(w, "%s%c %.*s (%ds)", eraseLine, frames[frame%len(frames)],
			max(columns-margin, 0), inert.Terminal(fmt.Sprint(stage.Load())), int(time.Since(start).Seconds()))
		wait = progressTick
	}
}
