// Command compare vets a list of local clones with two trustwarden binaries, and
// prints how their verdicts and findings differ.
//
//	CLONES='../clones/{owner}+{name}/repo' go run ./scripts/compare [-keep DIR] OLD NEW LIST.tsv
//
// The list is tab-separated, with a header that names at least id, repo
// (OWNER/NAME), commit and path. A line that starts with - is OLD's alone, one
// with + is NEW's, and ~ is a finding of both that changed. It exits 1 if
// anything differs, and 2 if a row could not be compared.
package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/csv"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	jobs     = 2
	patience = 5 * time.Minute
)

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

func run(args []string, stdout, stderr io.Writer) int {
	flags := flag.NewFlagSet("compare", flag.ContinueOnError)
	flags.SetOutput(stderr)
	keep := flags.String("keep", "", "keep OLD's reports in this `folder`, and reuse them")
	flags.Usage = func() {
		fmt.Fprintln(stderr, "usage: CLONES='DIR/{owner}/{name}' compare [-keep DIR] OLD NEW LIST.tsv")
		flags.PrintDefaults()
	}
	if flags.Parse(args) != nil {
		return 2
	}
	if flags.NArg() != 3 {
		flags.Usage()
		return 2
	}
	before, errOld := findBinary(flags.Arg(0), *keep)
	after, errNew := findBinary(flags.Arg(1), "")
	rows, errList := readList(flags.Arg(2), cmp.Or(os.Getenv("CLONES"), "{owner}/{name}"))
	if err := errors.Join(errOld, errNew, errList); err != nil {
		fmt.Fprintln(stderr, "compare:", err)
		return 2
	}

	pairs := make([]pair, len(rows))
	var group errgroup.Group
	group.SetLimit(jobs)
	for i, r := range rows {
		group.Go(func() error {
			var errOld, errNew error
			p := &pairs[i]
			p.before, errOld = before.vet(r)
			p.after, errNew = after.vet(r)
			p.id, p.err = r.id, cmp.Or(errOld, errNew)
			return nil
		})
	}
	_ = group.Wait() // a row keeps its own error, so that the others are still compared
	return show(stdout, pairs)
}

type row struct{ id, clone, commit, path string }

func readList(file, template string) ([]row, error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	reader := csv.NewReader(f)
	reader.Comma, reader.LazyQuotes = '\t', true
	lines, err := reader.ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if len(lines) < 2 {
		return nil, fmt.Errorf("%s has no rows", file)
	}
	column := map[string]int{}
	for _, name := range []string{"id", "repo", "commit", "path"} {
		if column[name] = slices.Index(lines[0], name); column[name] < 0 {
			return nil, fmt.Errorf("%s has no column %q", file, name)
		}
	}
	var rows []row
	for _, line := range lines[1:] {
		owner, name, _ := strings.Cut(line[column["repo"]], "/")
		clone, err := filepath.Abs(strings.NewReplacer("{owner}", owner, "{name}", name).Replace(template))
		if err != nil {
			return nil, err
		}
		rows = append(rows, row{line[column["id"]], clone, line[column["commit"]], line[column["path"]]})
	}
	return rows, nil
}

type binary struct {
	path string
	kept string // the folder of its reports, or ""
}

func findBinary(name, keep string) (binary, error) {
	path, err := exec.LookPath(name)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil || keep == "" {
		return binary{path: path}, err
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return binary{}, err
	}
	// The folder is named by the binary's bytes, so that another build is never answered with these reports.
	kept := filepath.Join(keep, digest(content))
	return binary{path, kept}, os.MkdirAll(kept, 0o755)
}

func digest(content []byte) string { return fmt.Sprintf("%.8x", sha256.Sum256(content)) }

func (b binary) vet(r row) (report, error) {
	if _, err := os.Stat(r.clone); err != nil {
		return report{}, fmt.Errorf("no clone at %s", r.clone)
	}
	args := []string{"vet", r.clone, "--ref", r.commit, "--path", r.path, "--offline", "--scanners", "none", "--json"}
	file := filepath.Join(b.kept, digest([]byte(strings.Join(args, "\x00")))+".json")
	if b.kept != "" {
		text, _ := os.ReadFile(file) // one that is absent or cut short is made again
		if kept, err := parse(text); err == nil {
			return kept, nil
		}
	}
	text, err := b.output(args)
	if len(text) == 0 && err != nil {
		return report{}, fmt.Errorf("%s: %w", b.path, err)
	}
	got, err := parse(text)
	if err != nil {
		return report{}, fmt.Errorf("%s: %w", b.path, err)
	}
	if b.kept != "" {
		err = os.WriteFile(file, text, 0o644)
	}
	return got, err
}

// output runs the binary in an empty home, so that no record or setting of the user's counts, and their last report is left alone.
func (b binary) output(args []string) ([]byte, error) {
	home, err := os.MkdirTemp("", "compare-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(home)
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, b.path, args...)
	cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "USERPROFILE=" + home, "PATH=" + os.Getenv("PATH")}
	text, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		first, _, _ := strings.Cut(string(exit.Stderr), "\n")
		err = fmt.Errorf("%w: %s", err, first)
	}
	return text, err
}

func parse(text []byte) (report, error) {
	var doc struct {
		report
		Error struct{ Message string }
	}
	if err := json.Unmarshal(text, &doc); err != nil {
		return report{}, err
	}
	if doc.Verdict == "" {
		return report{}, fmt.Errorf("no verdict: %s", doc.Error.Message)
	}
	return doc.report, nil
}
