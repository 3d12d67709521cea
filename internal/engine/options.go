package engine

import (
	"slices"
	"strings"

	"trustwarden/internal/host"
	"trustwarden/internal/policy"
	"trustwarden/internal/problem"
	"trustwarden/internal/source"
	"trustwarden/internal/source/tree"
	"trustwarden/internal/surface"
	"trustwarden/scanners"
)

// Options says how to vet. The zero value reads the target as it stands, with
// every rule at its own severity and whichever second readers are installed.
type Options struct {
	Ref  string // branch, tag or commit; a local target is then read from git objects
	Path string // a subfolder of the target
	Kind string // skill, plugin, marketplace, mcp or action; detected if empty
	SHA  string // the commit that the caller expects; any other is an error

	// Skill and Plugin choose one of a collection, by the name that its installer takes.
	Skill, Plugin string
	Host          string // the host that the install line is for; by default the pasted command's, the manifest's, or Claude Code
	// OnlyHost names the one host that the user has. What only others load then counts as shipped, and not as loaded.
	OnlyHost string

	// Policy is "strict", "marketplace" or the path of a policy file. Naming one
	// also asks the four questions that the gate asks under every policy.
	Policy string

	Offline  bool              // no network: no remote targets, no provenance
	NoFollow bool              // do not fetch what the candidate starts or installs
	Scanners scanners.Options  // the second readers
	Accept   map[string]string // the reason why each held finding falls, by id; needs SHA

	// Limits on the whole candidate; zero means the default.
	MaxFiles    int
	MaxBytes    int64
	MaxDownload int64

	// AllowLocalSources lets following reach paths, and loopback or private addresses, that the candidate names.
	AllowLocalSources bool

	// Progress, if set, is told when a stage that may take long begins. Several goroutines may call it.
	Progress func(stage string)
	// KeepScratch, if set, leaves a remote's clone in place and is told where.
	KeepScratch func(dir string)

	followed bool // it is not the candidate, but something that the candidate names
}

// Alone returns the options of our own analysis: no second reader is asked and
// nothing is looked up, so the answer does not depend on what a machine has installed.
func Alone(kind string) Options {
	return Options{Kind: kind, Offline: true, Scanners: scanners.Options{Names: []string{"none"}}}
}

// Prepare checks the options before anything is fetched, and returns the policy that they name, or nil.
func Prepare(opts Options) (p *policy.Policy, err error) {
	if opts.Kind != "" && !slices.Contains(surface.Kinds(), opts.Kind) {
		return nil, problem.New(problem.Misuse, "there is no kind %q", opts.Kind).WithHint("choose from: %s", strings.Join(surface.Kinds(), ", "))
	}
	if opts.Host != "" && host.Named(opts.Host) == nil {
		return nil, problem.New(problem.Misuse, "there is no host %q", opts.Host).WithHint("choose from: %s", strings.Join(host.Names(), ", "))
	}
	if opts.Policy != "" {
		p, err = policy.Load(opts.Policy)
	}
	return p, err
}

// SourceOptions returns the part of opts that says how to fetch.
func SourceOptions(opts Options) source.Options {
	return source.Options{
		Ref: opts.Ref, Path: opts.Path, Offline: opts.Offline, Keep: opts.KeepScratch != nil, Progress: opts.Progress,
		Limits: tree.Limits{Files: opts.MaxFiles, Bytes: opts.MaxBytes, Download: opts.MaxDownload},
	}
}
