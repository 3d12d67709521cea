package lint

import (
	"path"
	"slices"

	"trustwarden/internal/lint/detect"
	"trustwarden/redflags"
)

// configVersion is that of the format. A file that names none has version 1.
const configVersion = 1

// An Action is what is done with an output.
type Action string

// The actions, mildest first.
const (
	Allow Action = "allow"
	Log   Action = "log"
	Warn  Action = "warn"
	Block Action = "block"
)

var actions = []Action{Allow, Log, Warn, Block}

// Rank orders actions: the greater is the sterner.
func (a Action) Rank() int { return slices.Index(actions, a) }

// A Mode says how far the linter's decisions go.
type Mode string

// The modes.
const (
	Enforce    Mode = "enforce"
	Permissive Mode = "permissive" // warns where it would block
	Disabled   Mode = "disabled"
)

// A Config is all that the user decides.
type Config struct {
	Name       string
	Priority   int
	Mode       Mode
	Conditions []Scope // the linter reads only what one of them takes in; with none, everything
	Contexts   []Context
	Actions    map[redflags.Risk]Action
	Detect     detect.Options

	MaxBytes   int
	MaxSeconds int
	PerMinute  int // 0 is no limit

	AuditLog, MetricsFile                          string
	LogDetections, IncludeContext, Metrics, Alerts bool
}

// A Scope picks calls by tool and by server. Names may hold * and ?, and an empty list takes in all.
type Scope struct{ Tools, Servers []string }

// A Context changes the actions for the calls in its scope.
type Context struct {
	Scope
	AllowAll bool
	Actions  map[redflags.Risk]Action
}

// DefaultConfig returns the configuration that holds when there is no file.
func DefaultConfig() *Config {
	return &Config{
		Name: "CodeSafetyLinter", Priority: 15, Mode: Enforce, MaxBytes: 16 << 20, MaxSeconds: 20,
		Actions:       map[redflags.Risk]Action{redflags.Critical: Block, redflags.High: Block, redflags.Medium: Warn, redflags.Low: Log},
		LogDetections: true, IncludeContext: true, Metrics: true, Alerts: true,
	}
}

// matchesAny reports whether a name is among patterns, or there are none.
func matchesAny(patterns []string, name string) bool {
	return len(patterns) == 0 || name != "" && slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, name) // a bad pattern was refused when it was read
		return matched || pattern == name
	})
}
