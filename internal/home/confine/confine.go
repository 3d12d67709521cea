// Package confine runs another program on a stranger's files: from outside the
// candidate, with none of the user's environment, for a bounded time and
// output, and on Linux without a network.
package confine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"
)

// MaxOutput is the most that is taken from a stream or a report.
const MaxOutput = 32 << 20

var errFlood = fmt.Errorf("printed more than %d MiB", MaxOutput>>20)

// A Command is a program and all that it is given.
type Command struct {
	Program  string // from Path.Find
	Args     []string
	Input    string   // its standard input
	Env      []string // NAME=VALUE, besides HOME, TMPDIR, PATH and LANG
	Path     Path
	Home     string // an empty folder: its home and working folder
	Deadline time.Duration
	Online   bool // leave it the network
}

// An Output is what a program left behind.
type Output struct {
	Stdout, Stderr string
	Ending         string // such as "exit status 2"
	Isolated       bool   // the kernel kept it from the network
}

// Run runs c to its end, and then ends whatever it started. No exit code is an
// error, since scanners disagree on what theirs mean; being killed is.
func (c Command) Run(ctx context.Context) (Output, error) {
	ctx, stop := context.WithTimeoutCause(ctx, c.Deadline, fmt.Errorf("did not finish in %s", c.Deadline))
	defer stop()
	ctx, cut := context.WithCancelCause(ctx)
	defer cut(nil)

	stdout, stderr := &capped{cut: cut}, &capped{cut: cut}
	cmd := c.prepare(ctx, stdout, stderr)
	isolated := !c.Online && isolate(cmd) && cmd.Start() == nil
	if !isolated { // many kernels and containers allow no namespaces
		cmd = c.prepare(ctx, stdout, stderr)
		if err := cmd.Start(); err != nil {
			return Output{}, errors.Join(context.Cause(ctx), fmt.Errorf("could not be started: %w", err))
		}
	}
	_ = cmd.Wait() // ProcessState says it all
	_ = endGroup(cmd)

	out := Output{Stdout: stdout.text.String(), Stderr: stderr.text.String(), Ending: cmd.ProcessState.String(), Isolated: isolated}
	if ctx.Err() == nil && cmd.ProcessState.ExitCode() < 0 {
		return out, fmt.Errorf("was ended by %s", out.Ending)
	}
	return out, context.Cause(ctx)
}

func (c Command) prepare(ctx context.Context, stdout, stderr *capped) *exec.Cmd {
	cmd := exec.CommandContext(ctx, c.Program, c.Args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = c.Home, stdout, stderr
	cmd.Stdin = strings.NewReader(c.Input)
	cmd.Env = []string{"HOME=" + c.Home, "TMPDIR=" + c.Home, "PATH=" + c.Path.String(), "LANG=C.UTF-8"}
	if runtime.GOOS == "windows" {
		cmd.Env = append(cmd.Env, "USERPROFILE="+c.Home, "TEMP="+c.Home, "TMP="+c.Home, "SYSTEMROOT="+os.Getenv("SYSTEMROOT"))
	}
	cmd.Env = append(cmd.Env, c.Env...)
	cmd.Cancel = func() error { return endGroup(cmd) }
	cmd.WaitDelay = time.Second // a child may outlive it and hold the pipes open
	ownGroup(cmd)
	return cmd
}

type capped struct {
	text bytes.Buffer
	cut  context.CancelCauseFunc
}

func (c *capped) Write(p []byte) (int, error) {
	if c.text.Len()+len(p) > MaxOutput {
		c.cut(errFlood)
		return 0, errFlood
	}
	return c.text.Write(p)
}
