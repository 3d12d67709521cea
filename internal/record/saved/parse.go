package saved

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"trustwarden/internal/engine"
	"trustwarden/internal/files/data"
	"trustwarden/internal/policy"
	"trustwarden/internal/problem"
	"trustwarden/internal/surface"
	"trustwarden/ledger"
	"trustwarden/redflags"
	"trustwarden/vet"
)

// A Report is a report that was read back, with its terms derived afresh.
type Report struct {
	*vet.Report
	// FromText says that it was read from the text form, which names each rule but not each finding.
	FromText bool
	// Partial says that the text left out some of the rules for gatewarden.
	Partial bool

	vague    bool   // it does not say from where to install, so only OrLast can make use of it
	identity string // of a short report, which says only what it is about
}

const wholeHint = "give the whole output of trustwarden vet, best with --json"

func refusal(format string, args ...any) error {
	return problem.New(problem.Misuse, format, args...).WithHint(wholeHint)
}

// Parse finds the one report in content: JSON, alone or among other text, or the text form.
func Parse(content []byte) (*Report, error) {
	text := plain(content)
	found, err := jsonReports(text)
	if err != nil {
		return nil, err
	}
	more, err := textReports(text)
	if err != nil {
		return nil, err
	}
	found = slices.CompactFunc(append(found, more...), func(a, b *Report) bool { return reflect.DeepEqual(a, b) })
	switch len(found) {
	case 0:
		return nil, refusal("there is no report in the input")
	case 1:
		if found[0].identity != "" {
			return found[0], nil
		}
		return found[0], found[0].settle()
	}
	return nil, problem.New(problem.Misuse, "the input holds %d reports", len(found)).WithHint("give one at a time")
}

// plain undoes what PowerShell's redirection, a mail's quoting, a web page and a terminal's log do to text.
func plain(content []byte) string {
	var text strings.Builder
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ").Replace(data.Decode(string(content)))) {
		line = ansi.Strip(line) // by line, so that an unended sequence hides no report
		for strings.HasPrefix(line, ">") {
			line = strings.TrimPrefix(line[1:], " ")
		}
		// Our text form sets the candidate's own lines off so, and they may hold anything.
		if !strings.HasPrefix(strings.TrimSpace(line), "| ") {
			text.WriteString(line)
		}
	}
	return text.String()
}

// jsonReports reads each object in text once, and keeps those that say they are reports.
func jsonReports(text string) (found []*Report, err error) {
	for {
		start := strings.IndexByte(text, '{')
		if start < 0 {
			return found, nil
		}
		text = text[start:]
		if !strings.HasPrefix(strings.TrimLeft(text[1:], " \t\n"), `"`) {
			text = text[1:]
			continue
		}
		var keys map[string]json.RawMessage
		decoder := json.NewDecoder(strings.NewReader(text))
		err := decoder.Decode(&keys)
		if err != nil {
			end, fault := len(text), "is cut short"
			if at, ok := errors.AsType[*json.SyntaxError](err); ok {
				end, fault = max(int(at.Offset)-1, 1), "is not valid JSON"
			}
			if strings.Contains(text[:end], `"schema"`) {
				return nil, refusal("the report %s at its line %d", fault, 1+strings.Count(text[:end], "\n"))
			}
			text = text[end:]
			continue
		}
		object := text[:decoder.InputOffset()]
		if text = text[len(object):]; keys["schema"] == nil || keys["mode"] == nil && keys["error"] == nil {
			continue
		}
		r, err := fromJSON(object, keys)
		if err != nil {
			return nil, err
		}
		found = append(found, r)
	}
}

func fromJSON(object string, keys map[string]json.RawMessage) (*Report, error) {
	r := &vet.Report{}
	err := json.Unmarshal([]byte(object), r)
	mistyped, _ := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case r.Schema > vet.Schema:
		return nil, problem.New(problem.Misuse, "the report has schema %d, and this trustwarden knows schema %d", r.Schema, vet.Schema).
			WithHint("upgrade trustwarden, or vet again")
	case keys["error"] != nil:
		return nil, problem.New(problem.Misuse, "the input is an error, not a report").WithHint("mend what it says, and vet again")
	case r.Mode != "vet" && r.Mode != "revet":
		return nil, refusal("the input is not from vet or revet")
	case mistyped != nil:
		return nil, refusal("the report's %.60s is of the wrong type", mistyped.Field)
	case err != nil || r.Schema != vet.Schema:
		return nil, refusal("the report is not of schema %d", vet.Schema)
	case r.Findings == nil:
		return nil, refusal("the report does not list its findings")
	}
	return &Report{Report: r}, nil
}

// settle throws away all that the report concluded, and concludes it again.
func (r *Report) settle() error {
	if fault := r.contradiction(); fault != "" {
		return problem.New(problem.Misuse, "the report says %.20s, but %s", r.Verdict, fault).WithHint("it was edited or cut short; vet again")
	}
	if o := &r.Origin; o.URL == "" && o.Local == "" && o.NPM == "" {
		r.locate(r.Source)
	}
	if r.Verdict.Acceptable() && !r.installable() {
		return refusal("the report does not say what kind of thing to install, or from where")
	}
	r.Settle()
	r.Report = engine.Shown(r.Report)
	if r.Verdict.Acceptable() && len(r.Terms) == 0 {
		return refusal("the report gives no whole commit to pin")
	}
	for i := range r.Terms {
		if r.Partial { // there may be one among those that were left out
			r.Terms[i].Text = strings.TrimSuffix(r.Terms[i].Text, " The host has no control for this alone.")
		}
	}
	return nil
}

func (r *Report) contradiction() string {
	unpinned := func(f redflags.Finding) bool {
		return (f.Is(redflags.NoSHA, redflags.DirtyTree)) && f.Severity != redflags.Hold
	}
	switch decided := vet.Decide(r.Findings); {
	case decided != r.Verdict:
		return "its findings make it " + string(decided)
	case slices.ContainsFunc(r.Findings, unpinned):
		return "it lowers a finding that only a pin clears"
	case r.Verdict == vet.Pass && r.Policy == policy.Strict && slices.ContainsFunc(r.Coverage, func(row ledger.Row) bool { return row.Status != ledger.Read }):
		return "it lists a file that nobody read"
	}
	return ""
}

func (r *Report) locate(address string) {
	if strings.Contains(address, ":") && !filepath.IsAbs(address) {
		r.Origin.URL = address
	} else {
		r.Origin.Local = address
	}
}

// installable keeps out of a recipe an address that makes git run a helper, and a path that climbs.
func (r *Report) installable() bool {
	o := r.Origin
	climbs := func(path string) bool { return path != "" && !filepath.IsLocal(path) }
	helper := func(address string) bool {
		name, rest, _ := strings.Cut(address, ":")
		return strings.HasPrefix(rest, ":") && !strings.ContainsAny(name, "/[")
	}
	return slices.Contains(surface.Kinds(), r.Kind) && o.URL+o.Local+o.NPM != "" &&
		!helper(o.URL) && !helper(o.Local) && !slices.ContainsFunc(append([]string{o.Path, o.Wrapper}, o.Skills...), climbs)
}
