package saved

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"trustwarden/redflags"
	"trustwarden/vet"
)

// textReports reads the reports that text holds in the text form. It does not
// rely on indentation, which a chat window may add or drop.
func textReports(text string) (found []*Report, err error) {
	var lines []string
	var starts []int
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimSpace(line))
	}
	// A report opens with a sentence of 0.1's, or with a headline, which may be folded.
	opening := regexp.MustCompile(`^[A-Z]+ +(Nothing found|Install it|Do not install|.*, an? .*\) at ([0-9a-f]{7}|no commit))`)
	for i, line := range lines {
		word, _, _ := strings.Cut(line, " ")
		if vet.Verdict(word).Known() && opening.MatchString(strings.Join(lines[i:min(i+3, len(lines))], " ")) {
			starts = append(starts, i)
		}
	}
	starts = append(starts, len(lines))
	const enough = 2 // to tell that there is more than one
	for i := range min(len(starts)-1, enough) {
		r, err := fromText(lines[starts[i]:starts[i+1]])
		if err != nil {
			return nil, err
		}
		found = append(found, r)
	}
	return found, nil
}

// section returns the lines from the one that starts with title to the next empty one.
func section(lines []string, title string) []string {
	start := slices.IndexFunc(lines, func(line string) bool { return line == title || strings.HasPrefix(line, title+" ") })
	if start < 0 {
		return nil
	}
	if end := slices.Index(lines[start:], ""); end >= 0 {
		return lines[start : start+end]
	}
	return lines[start:]
}

func fromText(lines []string) (*Report, error) {
	verdict, _, _ := strings.Cut(lines[0], " ")
	r := &Report{Report: &vet.Report{Schema: vet.Schema, Mode: "vet", Verdict: vet.Verdict(verdict)}, FromText: true}
	if r.readShort(lines) {
		return r, nil
	}
	head := regexp.MustCompile(`\nname\s+([^\n]*?)\s+\(([a-z]+)[,)][\s\S]*?\nsource\s+([\s\S]+?)(?:\nfolder\s+([\s\S]+?))?` +
		`\n(commit|digest)\s+(\w+(?:\n[0-9a-f]+\b)?)`).FindStringSubmatch(strings.Join(lines[:min(len(lines), 200)], "\n"))
	findings := section(lines, "Findings")
	if head == nil || findings == nil {
		return nil, refusal("the text report is cut short")
	}
	unfold := strings.NewReplacer("\n", "").Replace
	r.Name, r.Kind, r.Source, r.Origin.Path, r.SHA = head[1], head[2], unfold(head[3]), unfold(head[4]), unfold(head[6])
	if head[5] == "digest" {
		r.SHA = "sha256:" + r.SHA
	}
	ruleLine := regexp.MustCompile(`\n(fail|hold|conditional|note|-) +((?:[a-z-]+,\s)*[a-z-]+):`)
	for _, m := range ruleLine.FindAllStringSubmatch(strings.Join(findings, "\n"), -1) {
		if m[1] == "-" { // the short form of a CONDITIONAL says so once, in the heading
			m[1] = string(redflags.Conditional)
		}
		for rule := range strings.FieldsSeq(strings.ReplaceAll(m[2], ",", " ")) {
			r.Findings = append(r.Findings, redflags.Finding{Severity: redflags.Severity(m[1]), Rule: rule, Message: "as the report says"})
		}
	}
	if !r.Verdict.Acceptable() || r.contradiction() != "" {
		return r, nil
	}
	r.readControls(section(lines, "Rules for gatewarden"))
	err := r.readOrigin(section(lines, "Terms"))
	// Terms for another host, or for a pasted command, take more than the text says.
	for _, m := range regexp.MustCompile(`\n(host|given)  +(\S+)`).FindAllStringSubmatch(strings.Join(lines[:slices.Index(lines, findings[0])], "\n"), -1) {
		if r.vague = true; m[1] == "host" {
			r.Origin.Host = m[2]
		} else {
			r.Understood = m[2]
		}
	}
	return r, err
}

// readControls works back from the rules for gatewarden to the details of
// their findings. The rules are then made again, so none can grant anything.
func (r *Report) readControls(lines []string) {
	text := strings.Join(lines, " ")
	r.Partial = len(lines) > 0 && !strings.Contains(text, "The same, for settings.json:")
	const most = 1000
	details := map[string]map[string]string{}
	for _, m := range regexp.MustCompile(`- ([\w.]+): (.+?) \((([a-z-]+)-[0-9a-f]{16})(?: in (\S+?)(?::\d+)?\))?`).FindAllStringSubmatch(text, most) {
		setting, value, id, rule := m[1], m[2], m[3], m[4]
		listed := slices.ContainsFunc(r.Findings, func(f redflags.Finding) bool { return f.Rule == rule })
		if details[id] == nil && listed {
			details[id] = map[string]string{}
			r.Findings = append(r.Findings, redflags.Finding{
				ID: id, Rule: rule, Severity: redflags.Conditional, File: m[5], Message: "as the report says", Details: details[id],
			})
		}
		if listed {
			detailsOf(setting, value, details[id])
		}
	}
}

func detailsOf(setting, value string, d map[string]string) {
	var servers []struct {
		ServerName, ServerURL string
		ServerCommand         json.RawMessage
	}
	var rules []string
	var skills map[string]string
	switch {
	case setting == "deniedMcpServers" && json.Unmarshal([]byte(value), &servers) == nil:
		for _, s := range slices.Backward(servers) {
			if name, ok := strings.CutPrefix(s.ServerName, "plugin:"); ok {
				d["plugin"], d["server"], _ = strings.Cut(name, ":")
			} else if name != "" {
				d["server"] = name
			}
			d["url"], d["command"] = d["url"]+s.ServerURL, d["command"]+string(s.ServerCommand)
		}
	case json.Unmarshal([]byte(value), &skills) == nil:
		for skill := range skills {
			d["skill"] = max(d["skill"], skill)
		}
	case json.Unmarshal([]byte(value), &rules) != nil || len(rules) == 0:
	case setting == "permissions.ask":
		d["rule"] = rules[0]
	case setting == "sandbox.network.deniedDomains":
		d["host"] = rules[0]
	default:
		switch tool, name, _ := strings.Cut(strings.TrimSuffix(rules[0], " *)"), "("); tool {
		case "Bash":
			d["program"] = name
		case "Skill":
			d["plugin"], d["skill"], _ = strings.Cut(name, ":")
		}
	}
}
