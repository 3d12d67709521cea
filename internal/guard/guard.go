// Package guard is the hook that an agent's host asks before each tool call. It says
// nothing unless the call installs an extension, and denies one that is not both
// acceptable and pinned. It never allows: that stays with the host and its user.
//
// An event is read into a call, the call into a plan, and each install in the plan is judged.
// Only the last step reads the policy, the record or the network.
package guard

import (
	"cmp"
	"context"
	"io"
	"sync/atomic"
	"time"

	"trustwarden/internal/engine"
	"trustwarden/internal/host"
)

// Deadline is below the shortest timeout that a host gives a hook by default, which is 30 s.
const Deadline = 25 * time.Second

// Timeout returns how long the host is to wait. A host lets the call run when its hook is late.
func Timeout(deadline time.Duration) time.Duration { return deadline + 15*time.Second }

// Options says how to judge.
type Options struct {
	Host     *host.Host     // whose protocol to answer in, where the event does not show it
	Vet      engine.Options // its Policy is as for policy.InForce
	Lock     string         // the record that the user names, or ""
	Deadline time.Duration
}

// A Denial stops a call.
type Denial struct {
	Host   *host.Host // nil if it is not known who asked
	Reason string
}

// Run reads one event, and returns nil if it has nothing to say. Whatever goes wrong is a denial.
func Run(ctx context.Context, stdin io.Reader, opts Options) *Denial {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(opts.Deadline, Deadline))
	defer cancel()
	var asker atomic.Pointer[host.Host]
	asker.Store(opts.Host)
	done := make(chan string, 1)
	go func() {
		reason := crashed
		defer func() {
			_ = recover()
			done <- reason
		}()
		c, err := readCall(stdin)
		// One host may run the hooks in another's settings, and then wants its own answer.
		asker.Store(cmp.Or(c.sender, opts.Host))
		if err != nil {
			reason = unreadable
			return
		}
		reason = decide(ctx, c, opts)
	}()
	var reason string
	select {
	case reason = <-done:
	case <-ctx.Done():
		select { // a fetch that is cut short still has its scratch to remove
		case <-done:
		case <-time.After(time.Second):
		}
	}
	if ctx.Err() != nil {
		reason = late
	}
	if reason == "" {
		return nil
	}
	return &Denial{asker.Load(), "trustwarden stopped this call. " + engine.Conceal(nil, reason)}
}

func decide(ctx context.Context, c call, opts Options) string {
	if c.script == "" && c.file == "" {
		return ""
	}
	m, err := host.Here(c.dir)
	if err != nil {
		return unknown("it finds no home folder")
	}
	p := newPlan(m)
	if p.read(c); p.fault != "" {
		return unknown(p.fault)
	}
	if len(p.installs)+len(p.writes) == 0 {
		return ""
	}
	j, reason := newJudge(m, c, opts)
	if j == nil {
		return reason
	}
	return j.plan(ctx, p)
}
