package scanners

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/home"
	"trustwarden/internal/home/confine"
	"trustwarden/internal/problem"
	"trustwarden/internal/source"
)

const defaultDeadline = 2 * time.Minute

// A job is one scanner's turn with one candidate.
type job struct {
	*adapter
	candidate *source.Candidate
	e         *evidence.Evidence
	opts      Options
	offline   bool
	path      confine.Path

	scratch string
	staged  []string // sorted paths of the candidate
	report  string   // from the report file, or else standard output
	stderr  string

	result  Result
	opinion evidence.Opinion
	missed  []string
}

func (j *job) dir() string        { return filepath.Join(j.scratch, "candidate") }
func (j *job) home() string       { return filepath.Join(j.scratch, "home") }
func (j *job) reportFile() string { return filepath.Join(j.scratch, "report") }

func (j *job) run(ctx context.Context) {
	j.result, j.opinion = Result{Name: j.name, Status: NotRun}, evidence.Opinion{Reader: j.name, Suits: j.suits(j.e.Kind)}
	if err := j.attempt(ctx); err != nil {
		j.result.Reason = j.tidy(err.Error())
	}
}

// attempt moves the status on as it goes: from NOT-RUN to CRASH once the
// program is started, and to RUN only when its report has been understood.
func (j *job) attempt(ctx context.Context) error {
	program, err := j.admit()
	if err != nil {
		return err
	}
	if j.scratch, err = newScratch(); err != nil {
		return err
	}
	defer os.RemoveAll(j.scratch)
	if err := j.stage(ctx); err != nil {
		return err
	}
	call, err := j.command(j)
	if err != nil {
		return err
	}

	j.result.Status = Crashed
	cmd := confine.Command{
		Program: program, Args: call.args, Env: slices.Concat(j.env, call.env), Path: j.path, Home: j.home(),
		Deadline: cmp.Or(j.opts.Deadline, defaultDeadline), Online: j.online,
	}
	out, err := cmd.Run(ctx)
	j.stderr, j.result.Isolated = out.Stderr, out.Isolated
	if err != nil {
		return err
	}
	if j.report, err = home.ReadRegular(j.reportFile(), confine.MaxOutput); errors.Is(err, fs.ErrNotExist) {
		j.report = out.Stdout
	}
	found, err := j.parse(j)
	j.takeHits(found.hits)
	j.result.Version = cmp.Or(versionIn(found.version), j.askVersion(ctx, cmd))
	if err != nil {
		return j.crash(err, out)
	}
	j.takeCoverage(found)
	j.result.Status, j.result.Reason, j.missed = Ran, cmp.Or(found.remark, j.coverage(j.e.Kind, j.opinion.Read)), found.missed
	return nil
}

// crash adds what there is to say of why a report is of no use.
func (j *job) crash(err error, out confine.Output) error {
	err = fmt.Errorf("%w (%s)", err, out.Ending)
	if !errors.Is(err, errNoReport) {
		return err
	}
	if said := complaintIn(out.Stderr); said != "" {
		err = fmt.Errorf("%w; it says: %s", err, j.quote(said))
	}
	if j.result.Version != "" && !Reads(j.name, j.result.Version) {
		j.result.Install = referenceFor(j.name).Install
		err = fmt.Errorf("%w; trustwarden is not known to read version %s", err, j.result.Version)
	}
	return err
}

// complaintIn returns the line of a log that starts an error, or else the last, as in a traceback.
func complaintIn(log string) (last string) {
	for line := range strings.Lines(log) {
		if line = strings.TrimSpace(line); strings.HasPrefix(strings.ToLower(line), "error") {
			return line
		}
		last = cmp.Or(line, last)
	}
	return last
}

// quote cuts a scanner's words after redacting them, so that no half of a secret is left.
func (j *job) quote(said string) string { return fmt.Sprintf("%.200s", j.tidy(said)) }

// admit returns the program, if it is there and may run.
func (j *job) admit() (string, error) {
	program, err := j.path.Find(j.program)
	switch {
	case err != nil:
		j.result.Install = referenceFor(j.name).Install
		return "", err
	case j.online && j.offline:
		return "", errors.New("it needs the network, and --offline is set")
	case j.warning != "" && !j.opts.SendContent:
		return "", errors.New("it sends the candidate's text out, which needs your yes: --send-content")
	}
	return program, nil
}

// newScratch resolves links, so that a scanner's paths compare equal to ours.
func newScratch() (string, error) {
	scratch, err := home.Scratch()
	if err != nil {
		return "", err
	}
	if resolved, err := filepath.EvalSymlinks(scratch); err == nil {
		scratch, _ = filepath.Abs(resolved)
	}
	return scratch, os.Mkdir(filepath.Join(scratch, "home"), 0o700)
}

// askVersion runs cmd's program again, and returns "" if it does not say.
func (a *adapter) askVersion(ctx context.Context, cmd confine.Command) string {
	if a.versionArgs == nil {
		return ""
	}
	cmd.Args, cmd.Online, cmd.Deadline = a.versionArgs, false, min(cmd.Deadline, 20*time.Second)
	out, _ := cmd.Run(ctx)
	return versionIn(out.Stdout)
}

func versionIn(text string) string {
	for word := range strings.FieldsSeq(text[:min(len(text), 200)]) {
		if word = strings.TrimPrefix(word, "v"); strings.Contains(word, ".") && strings.IndexAny(word, "0123456789") == 0 {
			return identifier(word)
		}
	}
	return ""
}

// tidy takes out of a scanner's words what is secret, or differs from run to run.
func (j *job) tidy(text string) string {
	if j.scratch != "" {
		text = strings.ReplaceAll(text, j.scratch, "")
	}
	return j.e.Redactor.Redact(text)
}

// save keeps what the scanner wrote, if the user asked for that.
func (j *job) save() error {
	if j.opts.OutDir == "" {
		return nil
	}
	for suffix, text := range map[string]string{".json": j.report, ".log": j.stderr} {
		if text == "" {
			continue
		}
		if err := home.Write(filepath.Join(j.opts.OutDir, j.name+suffix), []byte(j.tidyReport(text))); err != nil {
			return problem.New(problem.Unfinished, "cannot save %s's report: %w", j.name, err).WithHint("give --out-dir a folder that you can write to")
		}
	}
	return nil
}
