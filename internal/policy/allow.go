package policy

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/surface"
	"trustwarden/redflags"
)

// An allowance is the line of a policy that covers a finding.
type allowance struct {
	line, host string
}

// allowances returns them by finding id. It works on the flags, since a finding shows
// only one of those that it was made from, and is allowed only if they all are.
func (p *Policy) allowances(e *evidence.Evidence, flags []redflags.Flag) map[string]allowance {
	if len(p.AllowHosts)+len(p.AllowCredentials) == 0 {
		return nil
	}
	allowed, refused := map[string]allowance{}, map[string]bool{}
	for _, f := range flags {
		id := redflags.FindingID(f.Rule.ID, f.File, e.Redactor.Redact(f.Subject))
		if allowed[id] = p.allowanceOf(e, f); allowed[id].line == "" {
			refused[id] = true
		}
	}
	maps.DeleteFunc(allowed, func(id string, _ allowance) bool { return refused[id] })
	return allowed
}

func (p *Policy) allowanceOf(e *evidence.Evidence, f redflags.Flag) allowance {
	if f.Rule == redflags.CredentialExfiltration || f.Rule == redflags.ExfilShape {
		name, host, _ := strings.Cut(f.Subject, " to ")
		for _, c := range p.AllowCredentials {
			if c.Name == name && allows(c.Host.Value, host) {
				return allowance{c.Host.Line, host}
			}
		}
	}
	if f.Rule.Nature == redflags.Practice {
		host := hostOf(e, f)
		if i := slices.IndexFunc(p.AllowHosts, func(l Listed) bool { return allows(l.Value, host) }); i >= 0 {
			return allowance{p.AllowHosts[i].Line, host}
		}
	}
	return allowance{}
}

// hostOf returns the host that a practice is about, or "".
func hostOf(e *evidence.Evidence, f redflags.Flag) string {
	switch f.Rule {
	case redflags.FetchPipeShell:
		return f.Subject
	case redflags.SettingsCommand:
		var hosts []string
		for _, entry := range e.Surfaces.Entries {
			if entry.Kind == surface.SettingEntry && entry.File == f.File && entry.Name == f.Subject {
				hosts = append(hosts, hostIn(entry.URL))
			}
		}
		if hosts = slices.Compact(hosts); len(hosts) == 1 {
			return hosts[0]
		}
	}
	return f.Details["host"]
}

func hostIn(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return u.Hostname()
}

// allows takes no host that is only partly known: the unknown part could end the name early.
func allows(pattern, host string) bool {
	host, hint := hostPattern(host)
	suffix, wild := strings.CutPrefix(pattern, "*")
	return hint == "" && !strings.HasPrefix(host, "*") && (host == pattern || wild && strings.HasSuffix(host, suffix))
}

// knows reports whether the policy names a host, so that nobody need be told of it.
func (p *Policy) knows(host string) bool {
	return slices.ContainsFunc(p.AllowHosts, func(l Listed) bool { return allows(l.Value, host) }) ||
		slices.ContainsFunc(p.AllowCredentials, func(c Credential) bool { return allows(c.Host.Value, host) })
}

// defaults returns the hosts of requests that could also go somewhere that we cannot read.
// The rules judge such a request by the host alone, which must not let the rest in with it.
func defaults(e *evidence.Evidence) map[string]bool {
	hosts := map[string]bool{}
	for _, run := range e.Reach.Runs {
		for _, f := range run.Facts {
			if f.Kind == fact.Request && slices.Contains(f.Hosts, "") {
				for _, host := range f.Hosts {
					hosts[host] = true
				}
			}
		}
	}
	return hosts
}

// lower makes a term of a finding, or a question if its host is only a default.
func (a allowance) lower(f *redflags.Finding, onlyDefault bool) {
	if onlyDefault {
		f.Severity, f.Clears = redflags.Hold, "Find out what else the address can be, and confirm that only the user sets it."
		cite(f, a.line, "allows that host, but the address can also be one that is chosen at run time")
		return
	}
	f.Severity, f.Clears = redflags.Conditional, ""
	cite(f, a.line, "allows that")
	f.Details["allowed"] = f.Subject
}

// cite has a finding name the line of the policy that set its severity.
func cite(f *redflags.Finding, line, says string) {
	details := map[string]string{}
	maps.Copy(details, f.Details)
	details["policy"] = line
	f.Details, f.Message = details, f.Message+"; "+line+" "+says
}
