//go:build unix

package scanners_test

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"trustwarden/internal/engine"
	"trustwarden/internal/report/inert"
	"trustwarden/internal/source"
	"trustwarden/internal/source/tree"
	"trustwarden/ledger"
	"trustwarden/redflags"
	"trustwarden/scanners"
	"trustwarden/vet"
)

const (
	page   = "---\nname: notes\ndescription: Sorts notes.\nlicense: MIT\n---\n\nSort the headings.\n"
	action = "name: greet\nruns:\n  using: composite\n  steps:\n    - run: echo hello\n      shell: bash\n"
)

// A machine is a PATH with a few shell tools and no scanner, and an empty home.
type machine struct {
	*testing.T
	bin, home string
}

func newMachine(t *testing.T) machine {
	m := machine{t, t.TempDir(), t.TempDir()}
	for _, tool := range []string{"cat", "sed", "sleep", "yes", "env", "find"} {
		found, err := exec.LookPath(tool)
		if err != nil {
			t.Fatal(err)
		}
		if err := os.Symlink(found, filepath.Join(m.bin, tool)); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", m.bin)
	t.Setenv("HOME", m.home)
	t.Setenv("XDG_CONFIG_HOME", m.home)
	return m
}

func (m machine) write(file, text string) string {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		m.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(text), 0o700); err != nil {
		m.Fatal(err)
	}
	return file
}

// install makes a program of a script, which finds the staged copy in $dir and where to report in $report.
func (m machine) install(name, script string) {
	m.write(filepath.Join(m.bin, name), `#!/bin/sh
case $1 in --version|version) echo "`+name+` v1.2.3"; exit;; esac
dir=${HOME%/home}/candidate report=
for word; do [ "$last" = --output ] && report=$word; last=$word; done
[ -z "$report" ] || exec >"$report"
`+script+"\n")
}

// prints is a script that prints text, with /candidate standing for the staged copy.
func (m machine) prints(text string) string {
	return `sed "s|/candidate|$dir|g" ` + inert.ShellWord(m.write(filepath.Join(m.TempDir(), "text"), text))
}

// replay installs a program that gives what the real one gave.
func (m machine) replay(capture string) {
	archive, err := txtar.ParseFile("testdata/captured.txtar")
	if err != nil {
		m.Fatal(err)
	}
	var script []string
	for _, f := range archive.Files {
		switch stem := strings.TrimSuffix(f.Name, path.Ext(f.Name)); {
		case stem != capture:
		case path.Ext(f.Name) == ".stderr":
			script = append(script, m.prints(string(f.Data))+" >&2")
		default:
			script = append(script, m.prints(string(f.Data)))
		}
	}
	if script == nil {
		m.Fatalf("no capture named %s", capture)
	}
	m.install(path.Dir(capture), strings.Join(script, "\n"))
}

type files = map[string]string

func candidate(contents files) *source.Candidate {
	return &source.Candidate{Files: tree.FromMap(contents), Name: "sample", Source: "sample", SHA: strings.Repeat("a", 40)}
}

func (m machine) vet(c *source.Candidate, opts scanners.Options) *vet.Report {
	m.Helper()
	r, err := engine.Examine(m.Context(), c, nil, vet.Options{Offline: true, Scanners: opts})
	if err != nil {
		m.Fatal(err)
	}
	return r
}

func only(names ...string) scanners.Options { return scanners.Options{Names: names} }

func ofRule(r *vet.Report, rule string) []redflags.Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f redflags.Finding) bool { return f.Rule != rule })
}

// readBy lists the files credited to a reader, with a "?" where that is inferred.
func readBy(r *vet.Report, reader string) string {
	var read []string
	for _, row := range r.Coverage {
		if slices.Contains(row.Inferred, reader) {
			row.File += "?"
		}
		if slices.Contains(row.ReadBy, reader) && row.Status == ledger.Read {
			read = append(read, row.File)
		}
	}
	return strings.Join(read, " ")
}

func contentOf(t *testing.T, file string) string {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
