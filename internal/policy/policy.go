// Package policy is the only code that sets a severity: the weighing table, a
// team's written policy with the four questions that it asks, and readings.
package policy

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"trustwarden/internal/files/data"
	"trustwarden/internal/home"
	"trustwarden/internal/problem"
	"trustwarden/redflags"
	"trustwarden/references"
)

// formatVersion is that of the file format.
const formatVersion = 1

// The built-in policies.
const (
	Strict      = "strict"
	Marketplace = "marketplace"
)

// A Policy is a policy file, with what it extends filled in.
type Policy struct {
	Name     string
	Rules    map[string]redflags.Severity // where they differ from strict
	Prompt   string
	Schema   string    // of the reviewer's answer, as JSON Schema
	Reviewer *Reviewer // nil if it names none
	// Follow lets the gate fetch what an entry starts or installs. Unset, it leaves the hash as it was.
	Follow bool `json:",omitempty"`
	Team
	Imports []Import `json:"-"` // readings apply after a scan, so they are no part of its hash

	lines map[string]string // where a file says each thing; a built-in policy has none
}

// IsBuiltIn reports whether name is a built-in policy's, and so not a file's.
func IsBuiltIn(name string) bool { return name == Strict || name == Marketplace }

// Load returns a built-in policy, or else the one in the file of that name.
func Load(name string) (*Policy, error) {
	if IsBuiltIn(name) {
		text, err := references.Read("policies/" + name + ".toml")
		if err != nil {
			return nil, err
		}
		return parse(name, string(text), name == Strict)
	}
	text, err := home.ReadRegular(name, data.MaxFormBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, problem.New(problem.Misuse, "no policy named %q", name).WithHint("give %s, %s or the path of a policy file", Strict, Marketplace)
	}
	if err != nil {
		return nil, problem.New(problem.Misuse, "cannot read the policy: %w", err).WithHint("give the path of a TOML file")
	}
	return Parse(name, text)
}

// Parse reads a policy's text. Errors call it file.
func Parse(file, text string) (*Policy, error) { return parse(file, text, false) }

func parse(file, text string, root bool) (*Policy, error) {
	t := data.ParseForm(file, text, formatVersion)
	t.Only("version", "name", "extends", "prompt", "schema", "rules", "follow", "reviewer", "allow", "deny", minReleaseAge, "imports")
	p := &Policy{Rules: map[string]redflags.Severity{}}
	if !root {
		var err error
		if p, err = Load(t.Choice("extends", Strict, Strict, Marketplace)); err != nil {
			return nil, err
		}
	}
	p.Name, p.Prompt, p.Schema = t.Text("name", "custom"), t.Text("prompt", p.Prompt), t.Text("schema", p.Schema)
	for _, key := range []string{"name", "prompt"} {
		if t.Has(key) {
			t.Need(key)
		}
	}
	if t.Has("schema") && !root {
		if _, err := p.Validator(); err != nil {
			t.Fail("schema", "the schema "+err.Error(), "start from the built-in one, and keep its fields")
		}
	}
	maps.Copy(p.Rules, readRules(t.Table("rules")))
	if !IsBuiltIn(file) {
		p.lines = map[string]string{}
		r, rules := reader{p, file}, t.Table("rules")
		for _, id := range rules.Keys() {
			r.cite(id, rules.Line(id))
		}
		r.readTeam(t)
	}
	p.Follow = t.Bool("follow")
	if t.Has("reviewer") {
		p.Reviewer = readReviewer(t.Table("reviewer"))
	}
	if t.Err() != nil {
		return nil, t.Err()
	}
	return p, nil
}

// fixed lists the rules that no policy weighs: the pin, the four questions, text
// aimed at the reviewer, its own denials, and the gate's own bookkeeping.
var fixed = []*redflags.Rule{
	redflags.NoSHA, redflags.DirtyTree, redflags.HookUngated, redflags.UndisclosedHost, redflags.CredentialExfiltration,
	redflags.MisleadingDescription, redflags.AddressesReviewer, redflags.NeedsReview, redflags.ReviewerFlag,
	redflags.NoVerdict, redflags.PolicyFlip, redflags.ConfirmedFail, redflags.UnreadChange, redflags.DeniedHost, redflags.DeniedSource,
}

func readRules(t data.Form) map[string]redflags.Severity {
	rules := map[string]redflags.Severity{}
	for _, id := range t.Keys() {
		if _, ok := redflags.Lookup(id); !ok {
			t.Fail(id, fmt.Sprintf("no rule has the id %.40q", id), "trustwarden rules lists them")
		}
		if slices.ContainsFunc(fixed, func(r *redflags.Rule) bool { return r.ID == id }) {
			t.Fail(id, "no policy can change "+id, "remove the line")
		}
		rules[id] = redflags.Severity(t.Choice(id, "", "note", "conditional", "hold", "fail"))
	}
	return rules
}

// Proposing returns p with the rules, lists, prompt and schema of a change to it, to see
// whose verdict they turn. Nothing else may come from a pull request: the rest decides what is
// run, where a credential goes, whose readings count and whether the reviewer can block.
func (p *Policy) Proposing(change *Policy) *Policy {
	return &Policy{
		Name: p.Name, Reviewer: p.Reviewer, Follow: p.Follow, Imports: p.Imports,
		Rules: change.Rules, Team: change.Team, Prompt: change.Prompt, Schema: change.Schema, lines: change.lines,
	}
}

// Layout identifies the lines that findings cite, which [Policy.Hash] leaves out.
func (p *Policy) Layout() string { return fmt.Sprint(p.lines) }

// Hash identifies all that a policy says, however its file is laid out.
func (p *Policy) Hash() string {
	text, _ := json.Marshal(p) // plain strings and numbers cannot fail
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])
}
