package scanners

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/redflags"
)

// pinact matches "uses:" lines and nothing else, so it backs a finding but is no second reader.
func pinact() *adapter {
	return &adapter{
		name: "pinact", program: "pinact", kinds: []string{"action"}, aside: true, versionArgs: []string{"version"},
		stages: isActionOrWorkflow, reads: isActionOrWorkflow, command: pinactCommand, parse: parsePinact,
	}
}

// pinactCommand names every file, since its own search stops three folders down.
// Without both flags it would rewrite them and call GitHub.
func pinactCommand(j *job) (invocation, error) {
	ours := filepath.Join(j.home(), "pinact.yaml")
	args := []string{"-c", ours, "run", "--fix=false", "--no-api", "--format", "sarif"}
	for _, name := range j.staged {
		args = append(args, filepath.Join(j.dir(), name))
	}
	return invocation{args: args}, os.WriteFile(ours, []byte("version: 3\n"), 0o600)
}

func parsePinact(j *job) (findings, error) {
	found, err := parseSARIF(j.report, func(hit *evidence.Hit, message string) {
		// Offline, every hit is a "parse-error", and only the message tells them apart.
		hit.Rule, hit.Level, hit.SameAs = "unpinned", evidence.Medium, redflags.UnpinnedAction.ID
		if strings.Contains(message, "version comment") {
			hit.Rule, hit.Level, hit.SameAs = "no-version-comment", evidence.Low, ""
		}
	})
	if err == nil && strings.Contains(j.stderr, "read a workflow file") { // it prints a valid, empty report even so
		err = errors.New("could not read a file")
	}
	found.infer = true
	return found, err
}
