//go:build unix

package home_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"trustwarden/internal/home"
)

func TestScratchOfAKilledRunIsCleared(t *testing.T) {
	if os.Getenv("HOLD_SCRATCH") != "" {
		dir, _ := home.Scratch()
		fmt.Println(dir)
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	temp, elsewhere := t.TempDir(), t.TempDir()
	t.Setenv("TMPDIR", temp)
	start := func() (*exec.Cmd, string) {
		run := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		run.Env = append(run.Environ(), "HOLD_SCRATCH=1")
		_, _ = run.StdinPipe()
		out, _ := run.StdoutPipe()
		if err := run.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = run.Wait() })
		dir, _ := bufio.NewReader(out).ReadString('\n')
		if dir = strings.TrimSpace(dir); filepath.Dir(dir) != temp {
			t.Fatalf("the scratch is %q", dir)
		}
		return run, dir
	}
	_, living := start()
	run, killed := start()
	kept, _ := home.Kept()
	link := filepath.Join(temp, "trustwarden-scratch-1")
	for _, err := range []error{os.Mkdir(filepath.Join(killed, "clone"), 0o700), os.Symlink(elsewhere, link), run.Process.Kill()} {
		if err != nil {
			t.Fatal(err)
		}
	}
	_ = run.Wait()
	own, _ := home.Scratch()
	for dir, stays := range map[string]bool{killed: false, living: true, kept: true, own: true, link: true} {
		if _, err := os.Stat(dir); (err == nil) != stays {
			t.Errorf("%s: should stay: %v, but got %v", dir, stays, err)
		}
	}
}
