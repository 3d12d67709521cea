package report_test

import (
	"encoding/json"
	"flag"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aymanbagabas/go-udiff"
	"github.com/charmbracelet/lipgloss"

	"trustwarden/internal/report"
	"trustwarden/internal/report/inert"
	"trustwarden/redflags"
	"trustwarden/revet"
	"trustwarden/vet"
)

var update = flag.Bool("update", false, "rewrite the files under testdata")

type renderer func(io.Writer, *vet.Report, report.Options) error

var brief = report.Brief

func render(t *testing.T, format renderer, r *vet.Report, opts report.Options) string {
	t.Helper()
	var out strings.Builder
	opts.Rerun = []string{"trustwarden", "vet", "my plugin"}
	opts.Date = time.Date(2026, 1, 2, 0, 0, 0, 0, time.UTC)
	if err := format(&out, r, opts); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestLayout(t *testing.T) {
	for name, got := range map[string]string{
		"conditional.txt": render(t, report.Text, conditional(), report.Options{}),
		"verbose.txt":     render(t, report.Text, conditional(), report.Options{Verbose: true}),
		"hold.txt":        render(t, report.Text, stopped(redflags.Hold, 2), report.Options{}),
		"fail.txt":        render(t, report.Text, stopped(redflags.Fail, 1), report.Options{}),
		"conditional.md":  render(t, report.Markdown, conditional(), report.Options{}),
		"hold.json":       render(t, brief, stopped(redflags.Hold, 2), report.Options{}),
	} {
		path := filepath.Join("testdata", name)
		if *update {
			if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if want, err := os.ReadFile(path); err != nil || string(want) != got {
			t.Errorf("%s differs (%v); -update rewrites it\n%s", path, err, udiff.Unified("want", "got", string(want), got))
		}
	}
}

func TestOnlyWhatWasShownCanBeAccepted(t *testing.T) {
	r := stopped(redflags.Hold, 30)
	r.Findings = append(r.Findings, finding("dirty-tree", redflags.Hold, "new.sh", 0, "the file is untracked"))
	for verbose, want := range map[bool]int{false: 0, true: 30} {
		out := render(t, report.Text, r, report.Options{Verbose: verbose})
		if got := strings.Count(out, "--accept="); got != want || strings.HasSuffix(out, " --verbose\n") == verbose {
			t.Errorf("verbose %v: accepts %d findings, want %d\n%s", verbose, got, want, out)
		}
	}
}

func TestSeveralHoldsTakeTheRoomOfLesserRows(t *testing.T) {
	for n, want := range map[int]bool{1: true, 3: false} {
		r := stopped(redflags.Hold, n)
		r.Capabilities = append(r.Capabilities, vet.Capability{Kind: "exec", Subject: "tool"})
		out := render(t, report.Text, r, report.Options{Width: 100})
		if strings.Contains(out, "Can also") != want || strings.Count(out, "--accept=") != n {
			t.Errorf("%d holds:\n%s", n, out)
		}
	}
}

func TestTheVerdictStaysOnTheScreen(t *testing.T) {
	for n := 1; n < 9; n++ {
		for _, r := range []*vet.Report{stopped(redflags.Hold, n), stopped(redflags.Fail, n)} {
			out := render(t, report.Text, r, report.Options{Width: 100})
			lines := strings.Split(strings.TrimSpace(out), "\n")
			if len(lines) > 38 || !strings.Contains(strings.Join(lines[len(lines)-6:], " "), string(r.Verdict)+": ") {
				t.Errorf("%d lines:\n%s", len(lines), out)
			}
		}
	}
}

func TestAFailGetsNoAdvice(t *testing.T) {
	r := stopped(redflags.Fail, 1)
	r.Findings = append(r.Findings, finding("sample-hold", redflags.Hold, "b.sh", 1, "something else"))
	for _, format := range []renderer{report.Text, report.Markdown, brief} {
		if out := render(t, format, r, report.Options{Verbose: true}); strings.Contains(out, "--accept") || strings.Contains(out, "Read the script") {
			t.Errorf("advice in:\n%s", out)
		}
	}
}

func TestSnippetsOnlyWhenAskedFor(t *testing.T) {
	for _, format := range []renderer{report.SARIF, report.Markdown} {
		for _, asked := range []bool{false, true} {
			if out := render(t, format, conditional(), report.Options{Snippets: asked}); strings.Contains(out, "own words") != asked {
				t.Errorf("asked for snippets: %v\n%s", asked, out)
			}
		}
	}
}

func TestLongTextKeepsToTheWidth(t *testing.T) {
	for _, text := range []string{strings.Repeat("x", 300), strings.Repeat("dir/", 80), strings.Repeat("日本語 ", 60)} {
		for _, opts := range []report.Options{{Width: 80}, {Width: 80, Verbose: true}, {Width: 64}} {
			for line := range strings.Lines(render(t, report.Text, tainted(stopped(redflags.Hold, 1), text), opts)) {
				if lipgloss.Width(line) > opts.Width {
					t.Errorf("wider than %d columns: %s", opts.Width, line)
				}
			}
		}
	}
}

func TestALongPathBreaksOnlyAfterASlash(t *testing.T) {
	name := strings.Repeat("long-", 11) + "name.sh"
	r := stopped(redflags.Hold, 1)
	r.Source = "tests/" + name
	if out := render(t, report.Text, r, report.Options{}); !strings.Contains(out, "tests/\n") || !strings.Contains(out, name) {
		t.Errorf("the name is not whole in:\n%s", out)
	}
}

func TestFoldedCommandsStillRun(t *testing.T) {
	sh, err := exec.LookPath("sh")
	if err != nil {
		t.Skip("no sh")
	}
	words := []string{"it's got  spaces", `a "quote" and a \ too`, "$HOME and more", strings.Repeat("long ", 30)}
	command := []string{`printf '%s|' "two  words"`}
	for _, word := range words {
		command = append(command, inert.ShellWord(word))
	}
	var script strings.Builder
	p := report.NewPage(&script, report.Options{Width: 30})
	p.Commands(4, "true", strings.Join(command, " "))
	if err := p.Flush(); err != nil {
		t.Fatal(err)
	}
	out, err := exec.CommandContext(t.Context(), sh, "-c", script.String()).Output()
	if want := "two  words|" + strings.Join(words, "|") + "|"; err != nil || string(out) != want || !strings.Contains(script.String(), "\\\n") {
		t.Errorf("%s\nprinted %q (%v), want %q", script.String(), out, err, want)
	}
}

func TestABriefCountsWhatItLeavesOut(t *testing.T) {
	const held = 500
	for _, r := range []*vet.Report{stopped(redflags.Hold, held), tainted(stopped(redflags.Hold, held), strings.Repeat("\U000e0041", 900))} {
		out := render(t, brief, r, report.Options{})
		var got struct {
			Verdict     string
			ReadingList []any `json:"reading_list"`
			Omitted     int
		}
		if err := json.Unmarshal([]byte(out), &got); err != nil || len(out) >= 4096 || got.Verdict != "HOLD" || len(got.ReadingList)+got.Omitted != held {
			t.Errorf("%d bytes (%v): %s", len(out), err, out)
		}
	}
}

func TestARevetsBriefStaysSmallToo(t *testing.T) {
	for _, letter := range []string{"\U000e0041", "\U0001d167", "\u0301", "<", `"`} {
		text := strings.Repeat(letter, 5000)
		r := &revet.Report{Report: tainted(stopped(redflags.Hold, 50), text), Gained: slices.Repeat([]revet.Ability{{Kind: "credential", Subject: text}}, 50)}
		var out strings.Builder
		if err := report.RevetBrief(&out, r, report.Options{}); err != nil || out.Len() >= 4096 {
			t.Errorf("%+q: %d bytes (%v)", letter, out.Len(), err)
		}
	}
}

func TestSARIF(t *testing.T) {
	type location struct {
		PhysicalLocation struct {
			ArtifactLocation struct{ URI string }
			Region           *struct{ StartLine int }
		}
	}
	var log struct {
		Version string
		Runs    []struct {
			Tool struct {
				Driver struct{ Rules []struct{ ID string } }
			}
			Invocations []struct{ ToolExecutionNotifications []any }
			Results     []struct {
				RuleID, Level       string
				RuleIndex           int
				Message             struct{ Text string }
				Locations           []location
				PartialFingerprints map[string]string
				CodeFlows           []struct{ ThreadFlows []struct{ Locations []any } }
			}
		}
	}
	r := stopped(redflags.Hold, 1)
	r.Findings = append(r.Findings, finding("no-sha", redflags.Hold, "", 0, "[see](1) {0}"), finding("no-sha", redflags.Hold, "c:a b#.md", 0, "x"))
	if err := json.Unmarshal([]byte(render(t, report.SARIF, r, report.Options{})), &log); err != nil || log.Version != "2.1.0" {
		t.Fatal(log.Version, err)
	}
	run := log.Runs[0]
	var got []string
	for i, result := range run.Results {
		at := result.Locations[0].PhysicalLocation
		got = append(got, result.Level+" "+at.ArtifactLocation.URI)
		if f := r.Findings[i]; run.Tool.Driver.Rules[result.RuleIndex].ID != f.Rule ||
			result.PartialFingerprints["trustwardenFinding/v1"] != f.ID || (at.Region == nil) != (f.Line == 0) {
			t.Errorf("%+v does not stand for %+v", result, f)
		}
	}
	if want := []string{"error scripts/part0.sh", "warning .mcp.json", "note README.md", "error .", "error ./c:a%20b%23.md"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if text := run.Results[3].Message.Text; text != `\[see\](1) {{0}}` {
		t.Errorf("a viewer would interpret %q", text)
	}
	if steps, unread := len(run.Results[0].CodeFlows[0].ThreadFlows[0].Locations), len(run.Invocations[0].ToolExecutionNotifications); steps != 3 || unread != 1 {
		t.Errorf("got %d steps and %d unread files, want 3 and 1", steps, unread)
	}
}

func FuzzCandidateTextStaysText(f *testing.F) {
	for _, text := range []string{"\x1b[2J", "a\nPASS  fine", "\u202egnp.sh", "::error::x ##[error]y", "\xff\x9b", "a|b\n```", ""} {
		f.Add(text)
	}
	whole := func(w io.Writer, r *vet.Report, _ report.Options) error { return report.JSON(w, r) }
	f.Fuzz(func(t *testing.T, text string) {
		for _, r := range []*vet.Report{tainted(conditional(), text), tainted(stopped(redflags.Hold, 1), text)} {
			for _, format := range []renderer{report.Text, report.Markdown, report.SARIF, brief, whole} {
				out := render(t, format, r, report.Options{Verbose: len(text)%2 == 0, Snippets: true})
				for line := range strings.SplitSeq(out, "\n") {
					if inert.Log(inert.Terminal(line)) != line || strings.HasPrefix(line, "PASS") {
						t.Errorf("not inert: %q", line)
					}
				}
			}
		}
	})
}
