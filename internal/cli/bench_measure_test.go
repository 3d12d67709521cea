//go:build unix

package cli

import (
	"flag"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

var binary = flag.String("binary", "", "the build of trustwarden to measure")

// A cost is what one process took, with all that it started.
type cost struct {
	cpu, wall time.Duration
	peak      int // resident bytes
}

// ours runs the binary as on a first use: with an empty home, and so no cache.
func ours(b *testing.B, args ...string) cost {
	b.Helper()
	return measure(b, ourCommand(b, args...), 1) // any verdict, but no refusal
}

func ourCommand(b *testing.B, args ...string) *exec.Cmd {
	b.Helper()
	if *binary == "" {
		b.Skip("run scripts/bench, which builds the binary")
	}
	cmd := exec.Command(*binary, args...)
	cmd.Env = []string{"HOME=" + b.TempDir(), "PATH=" + os.Getenv("PATH")}
	return cmd
}

func measureVet(b *testing.B, target ...string) cost {
	b.Helper()
	return ours(b, append([]string{"vet", "--scanners", "none", "--offline", "--json"}, target...)...)
}

func measure(b *testing.B, cmd *exec.Cmd, worstExit int) cost {
	b.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	start := time.Now()
	err := cmd.Run()
	state := cmd.ProcessState
	if code := state.ExitCode(); code < 0 || code > worstExit {
		b.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	c := cost{cpu: state.UserTime() + state.SystemTime(), wall: time.Since(start)}
	c.peak = int(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		c.peak *= 1024
	}
	return c
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1e3 }

// claim reports a figure, and fails if it is over the limit that docs/speed.md gives.
func claim(b *testing.B, got, limit float64, unit string) {
	b.Helper()
	b.ReportMetric(0, "ns/op") // which would time the set-up too
	b.ReportMetric(got, unit)
	if got > limit {
		b.Errorf("%.1f %s is over the limit of %g", got, unit, limit)
	}
}

// BenchmarkGuard is the whole process, which a host starts before each command.
func BenchmarkGuard(b *testing.B) {
	var times []time.Duration
	for b.Loop() {
		for range 20 {
			cmd := ourCommand(b, "guard")
			cmd.Stdin = strings.NewReader(`{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "cd src && npx tsc > out.txt"}}`)
			times = append(times, measure(b, cmd, 0).cpu)
		}
	}
	claim(b, milliseconds(median(times)), 10, "cpu-ms")
}

func BenchmarkVersion(b *testing.B) {
	var times []time.Duration
	for b.Loop() {
		for range 20 {
			times = append(times, ours(b, "--version").cpu)
		}
	}
	claim(b, milliseconds(median(times)), 10, "cpu-ms")
}
