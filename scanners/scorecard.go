package scanners

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"trustwarden/internal/source/github"
)

// scorecard is OpenSSF Scorecard, from its pinned image. It rates a project's
// habits and not the candidate's bytes, so it has no hits and reads no file.
func scorecard() *adapter {
	return &adapter{
		name: "scorecard", program: "docker", onRequest: true, aside: true, online: true,
		command: scorecardCommand, parse: parseScorecard,
	}
}

func scorecardCommand(j *job) (invocation, error) {
	repo, ok := github.ParseRepo(j.candidate.URL)
	if !ok || repo.Host != "github.com" {
		return invocation{}, errors.New("it rates only repositories on github.com")
	}
	token := github.Token(repo.Host)
	if token == "" {
		return invocation{}, errors.New("it needs a token: set GH_TOKEN, or run gh auth login")
	}
	return invocation{
		args: []string{
			"run", "--rm", "--pull=never", "--cap-drop=ALL", "--env", "GITHUB_AUTH_TOKEN", referenceFor(j.name).Image,
			"--repo=github.com/" + repo.String(), "--format=json", "--show-details",
		},
		env: append(inherited("DOCKER_HOST"), "GITHUB_AUTH_TOKEN="+token),
	}, nil
}

// inherited passes on those of the user's variables that are set.
func inherited(names ...string) []string {
	var env []string
	for _, name := range names {
		if value := os.Getenv(name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	return env
}

func parseScorecard(j *job) (findings, error) {
	var report struct {
		Score     *float64
		Scorecard struct{ Version string }
		Checks    []struct {
			Name  string
			Score int // -1 where it could not tell
		}
	}
	if json.Unmarshal([]byte(j.report), &report) != nil || report.Score == nil {
		return findings{}, fmt.Errorf("%w; it needs Docker running, and: %s", errNoReport, referenceFor(j.name).Install)
	}
	var failed []string
	for _, check := range report.Checks {
		if check.Score == 0 {
			failed = append(failed, identifier(check.Name))
		}
	}
	remark := fmt.Sprintf("rates the project %.1f of 10", *report.Score)
	if slices.Sort(failed); len(failed) > 0 {
		remark += ", with 0 for " + strings.Join(failed, ", ")
	}
	return findings{version: report.Scorecard.Version, remark: remark}, nil
}
