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

// An interruptible is a context that a signal cancels.
//
// Catching signals takes three threads, a twentieth of a small vet. So it starts only when something
// waits on the context, as a download or another program does, or after a moment. Before that a
// signal kills, as it does during start-up, and a later run clears any scratch.
type interruptible struct {
	context.Context
	catch func()
}

func (i interruptible) Done() <-chan struct{} {
	i.catch()
	return i.Context.Done()
}

// untilInterrupted returns the process's context. The first interrupt lets scratch
// be removed; a second one kills, and so does work that goes on regardless.
func untilInterrupted() context.Context {
	const moment, grace = 50 * time.Millisecond, 3 * time.Second
	ctx, cancel := context.WithCancel(context.Background())
	catch := sync.OnceFunc(func() {
		signals := make(chan os.Signal, 1)
		signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		go func() {
			<-signals
			signal.Stop(signals)
			cancel()
			time.Sleep(grace)
			fmt.Fprintln(os.Stderr, program+": interrupted")
			os.Exit(exitUnfinished)
		}()
	})
	time.AfterFunc(moment, catch)
	return interruptible{ctx, catch}
}
