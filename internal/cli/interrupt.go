package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

// untilInterrupted returns a context that ends at the first interrupt, which lets scratch be removed.
// A second one kills, and so does work that goes on regardless.
//
// Listening takes two threads, a tenth of the cost of a short run. So it begins when something
// waits on the context, as every download, program and prompt does, or else after a moment.
func untilInterrupted() context.Context {
	const moment, grace = 100 * time.Millisecond, 3 * time.Second
	ctx, cancel := context.WithCancel(context.Background())
	listen := sync.OnceFunc(func() {
		heard, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		context.AfterFunc(heard, func() {
			stop()
			cancel()
			time.Sleep(grace)
			fmt.Fprintln(os.Stderr, program+": interrupted")
			os.Exit(exitUnfinished)
		})
	})
	time.AfterFunc(moment, listen)
	return listening{ctx, listen}
}

type listening struct {
	context.Context
	listen func()
}

func (l listening) Done() <-chan struct{} {
	l.listen()
	return l.Context.Done()
}
