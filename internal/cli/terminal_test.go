//go:build unix

package cli_test

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
)

// inTerminal starts trustwarden on a pseudo-terminal that answers no query.
func inTerminal(t *testing.T, columns uint16, env []string, args ...string) (*exec.Cmd, *os.File) {
	cmd := exec.CommandContext(t.Context(), "trustwarden", args...)
	cmd.Env = append([]string{"TERM=xterm-256color", "HOME=" + t.TempDir()}, env...)
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: columns})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { terminal.Close() })
	return cmd, terminal
}

// finish reads all that is left; a pseudo-terminal ends with an error, not with EOF.
func finish(cmd *exec.Cmd, terminal io.Reader) (screen string, code int) {
	out, _ := io.ReadAll(terminal)
	_ = cmd.Wait()
	return strings.ReplaceAll(string(out), "\r\n", "\n"), cmd.ProcessState.ExitCode()
}

func TestATerminalGetsColourAndNoQuery(t *testing.T) {
	coloured, _ := finish(inTerminal(t, 60, nil, "rules"))
	plain, _ := finish(inTerminal(t, 60, []string{"NO_COLOR=1"}, "rules"))
	if strings.Contains(plain, "\x1b") || !strings.Contains(plain, "no-sha") {
		t.Errorf("under NO_COLOR:\n%q", plain)
	}
	if stripped := regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(coloured, ""); stripped != plain || coloured == plain {
		t.Errorf("want the plain text with colours and no other sequence, got:\n%q", coloured)
	}
	for line := range strings.SplitSeq(plain, "\n") {
		if len(line) > 60 {
			t.Errorf("wider than the terminal: %s", line)
		}
	}
}

func TestSlowWorkShowsProgressAndAnInterruptLeavesNothing(t *testing.T) {
	asked := make(chan struct{}, 1)
	stalled := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		select {
		case asked <- struct{}{}:
		default:
		}
		<-r.Context().Done()
	}))
	t.Cleanup(stalled.Close)
	scratch := t.TempDir()
	cmd, terminal := inTerminal(t, 80, []string{"TMPDIR=" + scratch}, "vet", stalled.URL+"/team/slow.git")

	screen := bufio.NewReader(terminal)
	if seen, err := screen.ReadString(')'); err != nil || !strings.HasSuffix(seen, "s)") {
		t.Fatalf("no progress in %q: %v", seen, err)
	}
	<-asked
	// Typing Ctrl-C would race: the terminal signals first, and only then drops
	// pending output and echoes "^C", which may by then be the program's last words.
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	rest, code := finish(cmd, screen)
	if code != 4 || !strings.Contains(rest, "\r\x1b[Ktrustwarden: interrupted\n") {
		t.Errorf("exit code %d after %q", code, rest)
	}
	if left, err := os.ReadDir(scratch); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v (%v)", left, err)
	}
}

func TestOneSignalEndsWorkThatDoesNotHeedIt(t *testing.T) {
	target := filepath.Join(t.TempDir(), "tidy")
	if err := os.MkdirAll(target, 0o700); err != nil {
		t.Fatal(err)
	}
	page := "---\nname: tidy\ndescription: Tidies.\n---\n"
	if err := os.WriteFile(filepath.Join(target, "SKILL.md"), []byte(page), 0o600); err != nil {
		t.Fatal(err)
	}
	for i := range 2000 { // a report too long for a pipe, so that writing it blocks
		if err := os.WriteFile(filepath.Join(target, fmt.Sprint(i, ".txt")), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.CommandContext(t.Context(), "trustwarden", "vet", target, "--offline", "--scanners", "none", "--json")
	cmd.Env = []string{"HOME=" + t.TempDir()}
	out, err := cmd.StdoutPipe()
	if err = cmp.Or(err, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	if _, err := out.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	time.Sleep(time.Second) // nothing here waits on the context, so signals are caught only after a moment
	_ = cmd.Process.Signal(syscall.SIGTERM)
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 4 {
		t.Errorf("it ended with %v", cmd.ProcessState)
	}
}
