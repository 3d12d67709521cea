//go:build unix

package confine_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"trustwarden/internal/home/confine"
)

func shell(t *testing.T, script string) confine.Command {
	return confine.Command{Program: "/bin/sh", Args: []string{"-c", script}, Path: confine.PathOutside(""), Home: t.TempDir(), Deadline: time.Minute}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// The child holds a pipe open, which ends only when the child does.
func TestChildrenEndWithTheProgram(t *testing.T) {
	for script, deadline := range map[string]time.Duration{"wait": 2 * time.Second, "exit": time.Minute} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			c := shell(t, "exec 3>pipe; sleep 900 >/dev/null 2>&1 & "+script)
			c.Deadline = deadline
			must(t, syscall.Mkfifo(filepath.Join(c.Home, "pipe"), 0o600))
			ended := make(chan error)
			go func() {
				pipe, err := os.Open(filepath.Join(c.Home, "pipe"))
				if err == nil {
					_, err = io.ReadAll(pipe)
					pipe.Close()
				}
				ended <- err
			}()
			if _, err := c.Run(t.Context()); (err != nil) != (script == "wait") {
				t.Errorf("got %v", err)
			}
			select {
			case err := <-ended:
				must(t, err)
			case <-time.After(time.Minute):
				t.Error("the child lives on")
			}
		})
	}
}

func TestTheNetworkIsCutUnlessItIsNeeded(t *testing.T) {
	ours, err := os.Readlink("/proc/self/ns/net")
	if err != nil {
		t.Skip("this system has no network namespaces")
	}
	for _, online := range []bool{true, false} {
		c := shell(t, "readlink /proc/self/ns/net")
		c.Online = online
		out, err := c.Run(t.Context())
		must(t, err)
		if theirs := strings.TrimSpace(out.Stdout); theirs == "" || (theirs != ours) != out.Isolated || online && out.Isolated {
			t.Errorf("online %v: got %+v, and ours is %s", online, out, ours)
		}
		if !online && !out.Isolated {
			t.Skip("this kernel gives an ordinary user no namespace")
		}
	}
}

func TestNoProgramComesFromTheCandidate(t *testing.T) {
	candidate, elsewhere := t.TempDir(), t.TempDir()
	must(t, os.Mkdir(filepath.Join(candidate, "bin"), 0o700))
	must(t, os.WriteFile(filepath.Join(candidate, "bin", "theirs"), nil, 0o700))
	must(t, os.WriteFile(filepath.Join(elsewhere, "ours"), nil, 0o700))
	must(t, os.Symlink(filepath.Join(candidate, "bin"), filepath.Join(elsewhere, "folder")))
	must(t, os.Symlink(filepath.Join(candidate, "bin", "theirs"), filepath.Join(elsewhere, "linked")))
	must(t, os.Symlink(filepath.Join(elsewhere, "ours"), filepath.Join(candidate, "bin", "disguised")))
	t.Chdir(candidate)
	t.Setenv("PATH", strings.Join([]string{"bin", "", candidate + "/bin", elsewhere + "/folder", elsewhere}, ":"))

	path := confine.PathOutside(candidate)
	for program, want := range map[string]error{
		"ours": nil, "theirs": confine.ErrInside, "linked": confine.ErrInside, "disguised": confine.ErrInside,
		candidate + "/bin/theirs": confine.ErrInside, "absent": confine.ErrMissing,
	} {
		if _, err := path.Find(program); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", program, err, want)
		}
	}
	if path.String() != elsewhere {
		t.Errorf("a scanner would get PATH=%s", path)
	}
}
