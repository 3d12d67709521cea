package policy

import (
	"cmp"
	"net/url"
	"path/filepath"
	"strings"

	"trustwarden/internal/files/data"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/home"
	"trustwarden/redflags"
)

// The back ends that a reviewer can have.
const (
	Anthropic = "anthropic" // the Messages API
	OpenAI    = "openai"    // any endpoint with its chat completions
	Claude    = "claude"    // claude -p, locked down
	Command   = "command"   // any program
)

// A Reviewer says which model reads a candidate, and how it is reached.
type Reviewer struct {
	Backend  string
	Model    string
	Endpoint string   // "" means the vendor's own
	KeyEnv   string   // the variable that holds the key
	Command  []string // of the Command back end
	// Calibrated says that people have checked its answers, so that it may block.
	Calibrated bool
	// Personal says that it is the user's own and no policy's. Its flags hold.
	Personal bool `json:"-"`

	MaxTokens int // of one answer
	PartBytes int // of the files in one request
	MaxParts  int
	Timeout   int // of one request, in seconds
}

// PersonalReviewer returns the reviewer in the user's config.toml. Where that
// names none, it is their claude, and configured is false.
func PersonalReviewer() (r *Reviewer, configured bool, err error) {
	file, text, err := home.ReadConfig()
	if err != nil {
		return nil, false, err
	}
	config := data.ParseForm(file, cmp.Or(text, "version = 1"), 1)
	if err := config.Err(); err != nil {
		return nil, false, err
	}
	if configured = config.Has("reviewer"); !configured {
		config = data.ParseForm("", "version = 1\nreviewer.backend = 'claude'", 1)
	}
	t := config.Table("reviewer")
	if t.Has("calibrated") {
		t.Fail("calibrated", "only a policy's reviewer can be calibrated", "remove the line")
	}
	const fewParts = 8 // the user waits for these, and pays for them
	r = readReviewer(t)
	r.Personal, r.MaxParts = true, t.Int("max_parts", fewParts)
	return r, configured, config.Err()
}

// Weigh sets what a flag of r's counts for. A model that nobody has checked may
// put a question to the user who asked it, but cannot block a team's pull request.
func (r *Reviewer) Weigh(f *redflags.Finding) {
	switch {
	case r.Personal:
		f.Severity, f.Clears = redflags.Hold, "A model's reading can be wrong. Read the place, and accept the finding if it is harmless."
	case !r.Calibrated:
		f.Severity, f.Message = redflags.Conditional, f.Message+"; it is not calibrated, so a person must check"
	}
}

func readReviewer(t data.Form) *Reviewer {
	t.Only("backend", "model", "endpoint", "key_env", "command", "calibrated", "max_tokens", "part_bytes", "max_parts", "timeout")
	t.Need("backend")
	r := &Reviewer{
		Backend: t.Choice("backend", "", Anthropic, OpenAI, Claude, Command), Model: t.Text("model", ""),
		Endpoint: strings.TrimRight(t.Text("endpoint", ""), "/"), KeyEnv: t.Text("key_env", ""),
		Command: t.List("command"), Calibrated: t.Bool("calibrated"),
		MaxTokens: t.Int("max_tokens", 8192), PartBytes: t.Int("part_bytes", 300_000), MaxParts: t.Int("max_parts", 32), Timeout: t.Int("timeout", 600),
	}
	unused := map[string][]string{
		Anthropic: {"command"}, OpenAI: {"command"}, Claude: {"command", "endpoint", "max_tokens"}, Command: {"model", "endpoint", "max_tokens"},
	}
	for _, key := range unused[r.Backend] {
		if t.Has(key) {
			t.Fail(key, "the "+r.Backend+" back end takes no "+key, "remove the line")
		}
	}
	switch r.Backend {
	case Anthropic, OpenAI:
		t.Need("model")
	case Command:
		// A relative path would name a file of the pull request's.
		if len(r.Command) == 0 || !filepath.IsAbs(r.Command[0]) && (r.Command[0] == "" || strings.ContainsAny(r.Command[0], `/\`)) {
			t.Fail("command", "command must start with a program on PATH, or an absolute path", `write it as command = ["program", "argument"]`)
		}
	}
	if t.Has("endpoint") && !safeEndpoint(r.Endpoint) {
		t.Fail("endpoint", "endpoint must be an https address, without a login or a query", "plain http is taken only for this machine or a private network")
	}
	if t.Has("key_env") && (r.KeyEnv == "" || strings.Trim(r.KeyEnv, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != "") {
		t.Fail("key_env", "key_env must be the name of an environment variable, in capitals", "the key itself never goes in this file")
	}
	const smallestPart = 4096
	if r.PartBytes < smallestPart {
		t.Fail("part_bytes", "part_bytes must be at least 4096", "give about three bytes for each token that the model can take")
	}
	return r
}

func safeEndpoint(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Host != "" && u.User == nil && u.RawQuery == "" && u.Fragment == "" &&
		(u.Scheme == "https" || u.Scheme == "http" && known.Internal(u.Hostname()))
}
