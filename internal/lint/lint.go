// Package lint decides what is done with a tool's output: allow, log, warn or
// block. Package detect finds the unsafe code; this one applies the user's [Config]
// to it, keeps the record, and answers as a hook ([RunHook]) or a server ([Serve]).
package lint

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"trustwarden/internal/lint/detect"
	"trustwarden/internal/problem"
	"trustwarden/redflags"
)

// Schema is the version of a Result, of a line of the audit log, and of the counters.
const Schema = 1

// The rules that say why an output was not read.
const (
	sizeLimit = "size-limit"
	timeLimit = "time-limit"
	rateLimit = "rate-limit"
)

// mostFindings bounds a result. The sternest are kept, and the rest counted.
const mostFindings = 100

// A Call is one output, and where it came from if that is known.
type Call struct {
	Tool, Server string
	Request      string // the host's id for the call
	Output       string // text, Markdown or JSON
}

// A Result is a decision and its grounds. It quotes no code.
type Result struct {
	Schema    int       `json:"schema"`
	Mode      string    `json:"mode"`
	Action    Action    `json:"action"`
	Findings  []Finding `json:"findings"`
	Omitted   int       `json:"omitted,omitempty"`
	Cleared   int       `json:"cleared,omitempty"` // by the allowlist
	Skipped   string    `json:"skipped,omitempty"` // why the configuration has it go unread
	Inspected Inspected `json:"inspected"`
}

// A Finding is one piece of unsafe code. In JSON, Path names a string and Line counts within it.
type Finding struct {
	Rule     string        `json:"rule"`
	Risk     redflags.Risk `json:"risk"`
	Language string        `json:"language"`
	Line     int           `json:"line"`
	Message  string        `json:"message"`
	Action   Action        `json:"action"`
	Path     string        `json:"path,omitempty"`

	source string // the text in which Line counts
}

// Inspected says how much was read.
type Inspected struct {
	Bytes     int `json:"bytes"`
	Strings   int `json:"strings"`
	Blocks    int `json:"code_blocks"`
	CodeBytes int `json:"code_bytes"`
}

// Options ties a Linter to the process that it runs in.
type Options struct {
	Stderr io.Writer // takes alerts
	// Resident says that the process outlives one call. It then keeps the rate
	// limit in memory, and writes the audit log to Stderr unless a file is named.
	Resident bool
	Now      func() time.Time // nil for the clock
}

// A Linter is safe for concurrent use.
type Linter struct {
	Config *Config
	opts   Options

	mu       sync.Mutex // guards what it remembers from call to call
	counters Counters
	bucket   bucket
}

// New returns a linter, or an error if its audit log cannot be written.
func New(cfg *Config, opts Options) (*Linter, error) {
	if opts.Now == nil {
		opts.Now = time.Now
	}
	l := &Linter{Config: cfg, opts: opts, counters: newCounters()}
	if cfg.AuditLog != "" {
		return l, appendTo(cfg.AuditLog, nil)
	}
	return l, nil
}

// Check decides on one output and records the decision. After an error there
// is no record, and the caller must not let the output pass.
func (l *Linter) Check(call Call) (*Result, error) {
	r := &Result{Schema: Schema, Mode: "lint", Action: Allow, Findings: []Finding{}}
	p := policyFor(l.Config, call)
	if r.Skipped = p.skip; r.Skipped == "" {
		if err := l.examine(call.Output, p, r); err != nil {
			return nil, err
		}
	}
	counts := count(r)
	r.keepSternest()
	if err := l.record(call, r, counts); err != nil {
		return nil, err
	}
	return r, nil
}

func (l *Linter) examine(output string, p policy, r *Result) (err error) {
	// A crash would end a server, and a host lets an output pass when its hook crashes.
	defer func() {
		if recover() != nil {
			err = problem.New(problem.Unfinished, "a fault in the linter kept it from reading the output").WithHint("please report it, with the output if you can share it")
		}
	}()
	if len(output) > l.Config.MaxBytes {
		r.refuse(p, sizeLimit, "the output is over the limit of %d bytes, so it was not read", l.Config.MaxBytes)
		return nil
	}
	admitted, err := l.admit()
	if err != nil {
		return err
	}
	if !admitted {
		r.refuse(p, rateLimit, "there were more than %d calls in a minute, so the output was not read", l.Config.PerMinute)
		return nil
	}
	r.Inspected.Bytes = len(output)
	// A host lets an output pass when its hook is slow, so we give up first.
	deadline := l.opts.Now().Add(time.Duration(l.Config.MaxSeconds) * time.Second)
	w := walker{Result: r, policy: p, opts: l.Config.Detect}
	w.opts.Late = func() bool { return l.opts.Now().After(deadline) }
	if w.read(output, 0, func() string { return "" }); w.gaveUp {
		r.refuse(p, timeLimit, "the output took over %d s, so the rest of it was not read", l.Config.MaxSeconds)
	}
	return nil
}

func (r *Result) refuse(p policy, rule, format string, args ...any) {
	r.add(Finding{Rule: rule, Risk: redflags.High, Language: detect.Text, Message: fmt.Sprintf(format, args...), Action: p.soften(Block)})
}

func (r *Result) add(f Finding) {
	r.Findings = append(r.Findings, f)
	if f.Action.Rank() > r.Action.Rank() {
		r.Action = f.Action
	}
}

func (r *Result) keepSternest() {
	slices.SortStableFunc(r.Findings, func(a, b Finding) int {
		return cmp.Or(b.Action.Rank()-a.Action.Rank(), b.Risk.Rank()-a.Risk.Rank())
	})
	r.Omitted = max(len(r.Findings)-mostFindings, 0)
	r.Findings = r.Findings[:len(r.Findings)-r.Omitted]
}

// Summary gives the grounds for a warning or a block in one line, for an agent or its user.
func (r *Result) Summary() string {
	const few = 3
	var grounds []string
	for _, f := range r.Findings {
		if f.Action.Rank() >= Warn.Rank() {
			grounds = append(grounds, fmt.Sprintf("%s (%s)", f.Message, strings.TrimSuffix(f.Rule+", "+f.Place(), ", ")))
		}
	}
	if len(grounds) > few {
		grounds = append(grounds[:few], fmt.Sprintf("and %d more", len(grounds)-few+r.Omitted))
	}
	return strings.Join(grounds, "; ")
}

// Place says where a finding is, or "" for one about the whole output.
func (f Finding) Place() string {
	if f.Line == 0 {
		return ""
	}
	return strings.TrimSpace(fmt.Sprintf("%s line %d", f.Path, f.Line))
}
