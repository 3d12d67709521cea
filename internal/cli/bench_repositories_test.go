//go:build unix

package cli

import (
	"cmp"
	"flag"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"trustwarden/internal/home/confine"
)

// A subject is a folder of a commit, from an argument REPOSITORY[#REV[:FOLDER]].
type subject struct {
	repository, rev, folder string
	bytes                   int
}

// subjects returns the typical ones, which the ratio is claimed for, and all of them.
func subjects(b *testing.B) (typical, all []subject) {
	const largestTypical = 600_000
	for _, arg := range flag.Args() {
		repository, rest, _ := strings.Cut(arg, "#")
		rev, folder, _ := strings.Cut(rest, ":")
		s := subject{repository: repository, rev: cmp.Or(rev, "HEAD"), folder: cmp.Or(folder, ".")}
		listing, err := s.git("ls-tree", "-r", "--long").Output()
		if err != nil {
			b.Fatalf("git cannot list %s: %v", arg, err)
		}
		for line := range strings.Lines(string(listing)) {
			n, _ := strconv.Atoi(strings.Fields(line)[3]) // a submodule has no size
			s.bytes += n
		}
		if all = append(all, s); s.bytes <= largestTypical {
			typical = append(typical, s)
		}
	}
	if len(all) == 0 {
		b.Skip("no repositories were given")
	}
	return typical, all
}

// git returns a command whose last argument is the subject's tree.
func (s subject) git(args ...string) *exec.Cmd {
	tree := s.rev
	if s.folder != "." {
		tree += ":" + s.folder
	}
	return exec.Command("git", append(append([]string{"-C", s.repository}, args...), tree)...)
}

func (s subject) vet(b *testing.B) cost {
	return measureVet(b, s.repository, "--ref", s.rev, "--path", s.folder)
}

// compare runs a scanner and git archive in turn, so that a busy machine slows
// both, and returns the ratio of their CPU times.
func compare(b *testing.B, subjects []subject, scan func(subject) time.Duration) float64 {
	if len(subjects) == 0 {
		b.Skip("every repository is larger than a typical extension")
	}
	var scanning, archiving time.Duration
	var times []time.Duration
	var bytes int
	for b.Loop() {
		for _, s := range subjects {
			cpu := scan(s)
			times, scanning, bytes = append(times, cpu), scanning+cpu, bytes+s.bytes
			archiving += measure(b, s.git("archive", "--format=tar.gz"), 0).cpu
		}
	}
	b.ReportMetric(float64(len(subjects)), "trees")
	b.ReportMetric(milliseconds(median(times)), "median-cpu-ms")
	b.ReportMetric(float64(bytes)/1e6/scanning.Seconds(), "MB/cpu-s")
	return scanning.Seconds() / archiving.Seconds()
}

func BenchmarkVet(b *testing.B) {
	typical, _ := subjects(b)
	claim(b, compare(b, typical, func(s subject) time.Duration { return s.vet(b).cpu }), 2.5, "times-git")
}

func BenchmarkSlowestVet(b *testing.B) {
	_, all := subjects(b)
	var slowest time.Duration
	for b.Loop() {
		for _, s := range all {
			slowest = max(slowest, s.vet(b).wall)
		}
	}
	claim(b, milliseconds(slowest), 2000, "wall-ms")
}

// BenchmarkPeers runs each as a second reader is run: with no network and none of our environment.
func BenchmarkPeers(b *testing.B) {
	for _, peer := range []confine.Command{
		{Program: "aguara"},
		{Program: "skill-scanner", Args: []string{"--lenient"}, Env: []string{"LITELLM_LOCAL_MODEL_COST_MAP=True"}},
		{Program: "skillspector", Args: []string{"--no-llm"}, Env: []string{"SKILLSPECTOR_OSV_TIMEOUT=0"}},
	} {
		b.Run(peer.Program, func(b *testing.B) {
			var err error
			peer.Path, peer.Deadline = confine.PathOutside(""), 5*time.Minute
			if peer.Program, err = peer.Path.Find(peer.Program); err != nil {
				b.Skip(err)
			}
			probe := confine.Command{Program: *binary, Args: []string{"--version"}, Home: b.TempDir(), Deadline: time.Minute}
			if out, _ := probe.Run(b.Context()); !out.Isolated {
				b.Skip("this system cannot keep a program from the network")
			}
			typical, _ := subjects(b)
			b.ReportMetric(compare(b, typical, func(s subject) time.Duration { return s.scanWith(b, peer) }), "times-git")
			b.ReportMetric(0, "ns/op")
		})
	}
}

// scanWith gives a peer a copy without links, and counts only the peer's time.
func (s subject) scanWith(b *testing.B, peer confine.Command) time.Duration {
	dir, archive := b.TempDir(), b.TempDir()+"/tree.tar"
	measure(b, s.git("archive", "--output", archive), 0)
	measure(b, exec.Command("tar", "-xf", archive, "-C", dir), 0)
	measure(b, exec.Command("find", dir, "-type", "l", "-delete"), 0)
	peer.Args, peer.Home = append([]string{"scan", dir, "--format", "json"}, peer.Args...), b.TempDir()
	before := childrenCPU(b)
	out, err := peer.Run(b.Context())
	if err != nil {
		b.Fatal(err)
	}
	if !strings.Contains(out.Stdout, "{") {
		b.Logf("no report for %s %s, so its time flatters it: %s", s.repository, s.folder, out.Ending)
	}
	return childrenCPU(b) - before
}

func childrenCPU(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
