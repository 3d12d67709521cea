// Package registry is what the clients of npm, Python and image registries share:
// what a registry says of one release, and how a user's own program is asked
// for a setting. No registry's address is written in any of them.
package registry

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"trustwarden/internal/home"
	"trustwarden/internal/problem"
)

// The ecosystems, as a target's prefix spells them.
const (
	NPM    = "npm"
	Python = "pypi"
	Image  = "oci"
)

// A Release is one published version of a package or image.
type Release struct {
	Ecosystem string    `json:"ecosystem"`
	Name      string    `json:"name"`
	Version   string    `json:"version"`            // of an image, its digest
	Published time.Time `json:"published,omitzero"` // by the registry's clock
	Attested  *Attested `json:"attested,omitempty"`
	Start     *Start    `json:"start,omitempty"` // of an image

	// Needs has the version range of each package that installs with it, by name.
	Needs map[string]string `json:"-"`
	// OtherWheels counts those of the same version, any of which an installer may take for it on another machine.
	OtherWheels int `json:"-"`
	// Public says that it came from the package manager's default registry, so its name is no secret.
	Public bool `json:"-"`
}

// MaxAttestations bounds the bytes of a release's attestations. Each takes a few thousand.
const MaxAttestations = 1 << 20

// Attested is where a release's attestation says that it was built from. The
// statement is about the bytes that were read, but nobody has checked its signature.
type Attested struct {
	Repository string `json:"repository"`
	Commit     string `json:"commit"`
	Verified   bool   `json:"verified"`
}

// Start is how an image's configuration says that it is started.
type Start struct {
	Command []string `json:"command"`
	User    string   `json:"user"`
	Ports   []string `json:"ports"`
}

// Target returns the target that names r and nothing else.
func (r *Release) Target() string { return r.Ecosystem + ":" + r.Name + "@" + r.Version }

// ErrUnknown is wrapped by the error for an ecosystem whose registry the user's settings do not name.
var ErrUnknown = errors.New("cannot learn")

// Tampered is the error for a download that lacks the digest that its registry lists.
func Tampered(what string) error {
	return problem.New(problem.Unfinished, "%s fails its integrity check: the download is not what the registry lists", what).
		WithHint("do not install it; try again, and tell the registry's keeper if it persists")
}

// Ask runs one of the user's programs in an empty folder and outside any project.
// Otherwise it would obey the nearest settings, which may be the candidate's.
func Ask(ctx context.Context, program string, args ...string) (string, error) {
	dir, err := home.Scratch()
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.WaitDelay = dir, time.Second
	cmd.Env = append(cmd.Environ(), "npm_config_location=global", "npm_config_update_notifier=false", "npm_config_logs_max=0")
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w", program, strings.Join(args, " "), err)
	}
	return strings.TrimSpace(string(out)), nil
}

var answers sync.Map

// AskOnce is [Ask] for what stays the same while we run, such as a version. It
// returns "" if the program is missing or fails.
func AskOnce(ctx context.Context, program string, args ...string) string {
	path, err := exec.LookPath(program)
	if err != nil {
		return ""
	}
	answer, _ := answers.LoadOrStore(fmt.Sprint(path, args), sync.OnceValue(func() string {
		out, _ := Ask(context.WithoutCancel(ctx), path, args...)
		return out
	}))
	return answer.(func() string)()
}
