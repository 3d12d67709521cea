package lint

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"trustwarden/internal/files/match"
	"trustwarden/internal/files/secret"
	"trustwarden/internal/home"
	"trustwarden/internal/problem"
	"trustwarden/internal/report/inert"
	"trustwarden/internal/source/tree"
	"trustwarden/redflags"
)

// An entry is one line of the audit log.
type entry struct {
	Schema    int         `json:"schema"`
	Time      string      `json:"time"`
	Action    Action      `json:"action"`
	Tool      string      `json:"tool,omitempty"`
	Server    string      `json:"server,omitempty"`
	Request   string      `json:"request,omitempty"`
	SHA256    string      `json:"sha256,omitempty"` // of the output, if it was read
	Inspected Inspected   `json:"inspected"`
	Skipped   string      `json:"skipped,omitempty"`
	Cleared   int         `json:"cleared,omitempty"`
	Count     int         `json:"count"` // of findings, listed or not
	Findings  []detection `json:"findings"`
}

type detection struct {
	Finding
	Context string `json:"context,omitempty"`
}

func (l *Linter) record(call Call, r *Result, counts Counters) error {
	var line []byte
	if l.Config.AuditLog != "" || l.opts.Resident {
		doc, _ := json.Marshal(l.entry(call, r)) // strings and numbers cannot fail
		line = []byte(inert.JSON(string(doc)) + "\n")
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.alert(call, r)
	if l.Config.AuditLog != "" {
		if err := appendTo(l.Config.AuditLog, line); err != nil {
			return err
		}
	} else if line != nil {
		l.opts.Stderr.Write(line) //nolint:errcheck // there is nowhere else to say so
	}
	return l.tally(counts)
}

func (l *Linter) entry(call Call, r *Result) entry {
	e := entry{
		Schema: Schema, Time: l.opts.Now().UTC().Format(time.RFC3339Nano), Action: r.Action,
		Tool: label(call.Tool), Server: label(call.Server), Request: label(call.Request),
		Inspected: r.Inspected, Skipped: r.Skipped, Cleared: r.Cleared, Count: len(r.Findings) + r.Omitted, Findings: []detection{},
	}
	if r.Inspected.Bytes > 0 {
		e.SHA256 = tree.Hex(tree.Digest(call.Output))
	}
	if !l.Config.LogDetections {
		return e
	}
	q := quoter{output: call.Output, room: min(len(call.Output)/2, 1024), redactors: map[string]*secret.Redactor{}}
	for _, f := range r.Findings {
		d := detection{Finding: f}
		if l.Config.IncludeContext {
			d.Context = q.quote(f)
		}
		e.Findings = append(e.Findings, d)
	}
	return e
}

// A quoter gives out lines of an output, and never more than half of it in all.
type quoter struct {
	output    string
	room      int
	redactors map[string]*secret.Redactor // by the text whose secrets each knows
}

func (q *quoter) quote(f Finding) string {
	const longest = 120
	if f.source == "" || q.room == 0 {
		return ""
	}
	// Redacting comes first, since a secret that is cut may no longer look like one.
	text := strings.TrimSpace(match.NewLines(f.source).Text(f.Line))
	for _, whole := range []string{q.output, f.source} { // which was decoded, if the output is JSON
		if q.redactors[whole] == nil {
			q.redactors[whole] = secret.For(whole)
		}
		text = q.redactors[whole].Redact(text)
	}
	text = clip(text, min(q.room, longest))
	q.room -= len(text)
	return text
}

// label makes a name that the host passes on fit for a log.
func label(name string) string {
	const longest = 200
	return clip(secret.ByFormat(name), longest)
}

func clip(text string, most int) string {
	return strings.ToValidUTF8(text[:min(len(text), most)], "")
}

func (l *Linter) alert(call Call, r *Result) {
	for _, f := range r.Findings {
		if l.Config.Alerts && f.Risk == redflags.Critical {
			text := fmt.Sprintf("trustwarden: ALERT critical rule=%s action=%s tool=%q server=%q", f.Rule, f.Action, label(call.Tool), label(call.Server))
			fmt.Fprintln(l.opts.Stderr, inert.Log(inert.Terminal(text)))
			return
		}
	}
}

// appendTo opens the log for each line, so that it can be rotated.
func appendTo(path string, line []byte) error {
	_ = os.MkdirAll(filepath.Dir(path), 0o700) // if it fails, opening says why
	if err := home.Append(path, line, 0o600); err != nil {
		return problem.New(problem.Unfinished, "cannot write the audit log: %w", err).WithHint("no output passes unrecorded; mend reporting.audit_log")
	}
	return nil
}
