package engine

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/host"
	"trustwarden/terms"
)

// answer adds to a report what was understood, and what it takes to give the user's own line back.
func (q *query) answer(r *Report) {
	if len(q.chosen) > 0 {
		r.Origin.Skills = q.chosen
	}
	if q.pasted() {
		redact := r.evidence.Redactor.Redact
		r.Understood = redact(q.Installer + ": " + q.describe(r))
		p := &terms.Pasted{Installer: q.Installer, Flags: redactWords(q.Flags, redact), Variables: q.Variables, Skills: q.chosen, Declared: q.File != "" && r.evidence.Listing == ""}
		if r.Origin.Pasted = p; p.Declared {
			q.pin(r, p)
		}
		if len(q.Ignored) > 0 {
			q.gaps = append(q.gaps, "the effect of "+strings.Join(q.Ignored, ", ")+", which the install line leaves out")
		}
		for _, gap := range q.gaps {
			r.Unchecked = append(r.Unchecked, redact(gap))
		}
	}
	if q.pasted() || len(q.chosen) > 0 {
		r.Settle()
	}
}

func (q *query) describe(r *Report) string {
	from := r.Source
	if at := cmp.Or(q.how, q.Ref); at != "" && q.opts.Ref == "" && r.Origin.Plugin == "" {
		from += ", at " + at
	}
	switch names := strings.Join(q.Names, ", "); {
	case len(q.Servers) == 1 && q.Servers[0].Command == nil:
		return "the remote server " + r.Name + ", of which only the declaration can be read"
	case q.Installer == host.Launcher:
		return "what " + q.Servers[0].Command[0] + " would start, with its arguments"
	case len(q.Servers) == 1:
		return "the server " + r.Name + ", started by " + q.Servers[0].Command[0]
	case len(q.Servers) > 1:
		return fmt.Sprintf("%d servers", len(q.Servers))
	case q.Kind == host.OfSettings:
		return "a host's settings"
	case q.Kind == host.OfAction && q.File != "":
		return "its steps, read as one composite Action"
	case q.Kind == host.OfSkills && names == "":
		return "every skill of " + from
	case q.Kind == host.OfSkills && len(q.Names) > 1:
		return "the skills " + names + " of " + from
	case q.Kind == host.OfMarketplace:
		return "the whole marketplace at " + from
	case q.Kind == host.OfAction:
		return "the Action at " + from
	default:
		return "the " + string(q.Kind) + " " + cmp.Or(names, r.Name) + " from " + from
	}
}

// pin writes into the declaration what was read in the place of each thing that it starts.
func (q *query) pin(r *Report, p *terms.Pasted) {
	redact, pinned := r.evidence.Redactor.Redact, map[string]bool{}
	servers := slices.Clone(q.Servers)
	for _, f := range r.Followed {
		if f.File != q.File || f.Pinned == "" || pinned[f.Asked] {
			continue
		}
		if q.Kind == host.OfAction && f.Kind == "action" {
			p.Uses, pinned[f.Asked] = append(p.Uses, f.Pinned), true
		}
		for i, s := range servers {
			var found bool
			servers[i].Command, found = replaceSpec(s.Command, f.Asked, f.Pinned)
			pinned[f.Asked] = pinned[f.Asked] || found
		}
	}
	loose := func(file, name string) {
		if file == q.File && !pinned[name] && !slices.Contains(p.Unpinned, redact(name)) {
			p.Unpinned = append(p.Unpinned, redact(name))
		}
	}
	for _, l := range r.evidence.Surfaces.Loose {
		loose(l.File, l.Name)
	}
	fetches := map[string]bool{}
	for _, run := range r.evidence.Reach.Runs {
		for _, f := range run.Facts {
			if f.Kind != fact.Fetches || run.Entry == nil || q.Kind == host.OfAction {
				continue
			}
			if fetches[run.Entry.Name] = true; !f.Pinned {
				loose(f.File, f.Subject)
			}
		}
	}
	for i, s := range servers {
		if len(s.Command) > 0 && !fetches[s.Name] {
			q.gaps = append(q.gaps, "the code of "+s.Name+", which "+path.Base(s.Command[0])+" would find on this machine: vet that by itself")
		}
		servers[i].Command, servers[i].URL = redactWords(s.Command, redact), redact(s.URL)
		servers[i].Env, servers[i].Headers = redactPairs(s.Env, "=", redact), redactPairs(s.Headers, ": ", redact)
	}
	if len(servers) > 0 {
		p.Servers = redact(host.Declaration(servers, q.Inputs))
	}
}

// replaceSpec puts pinned in the place of asked. Where an option names the package,
// the same word after it is the program's name. Otherwise each one is replaced,
// so that a decoy cannot take the pin.
func replaceSpec(argv []string, asked, pinned string) (_ []string, found bool) {
	argv = slices.Clone(argv)
	for i, word := range argv {
		for _, option := range []string{"--from", "--spec", "--package", "-p"} {
			if word == option+"="+asked || word == asked && i > 0 && argv[i-1] == option && argv[0] != "docker" {
				argv[i] = strings.TrimSuffix(word, asked) + pinned
				return argv, true
			}
		}
	}
	for i, word := range argv {
		words := strings.Split(word, " ") // it may be a script for sh -c
		for j := range words {
			if words[j] == asked {
				words[j], found = pinned, true
			}
		}
		argv[i] = strings.Join(words, " ")
	}
	return argv, found
}

// redactWords shows each word along with the one before, which may say that it is a secret.
func redactWords(words []string, redact func(string) string) []string {
	redacted := slices.Clone(words)
	for i, word := range words {
		if redacted[i] = redact(word); i > 0 && strings.HasPrefix(words[i-1], "-") {
			redacted[i] = redactAfter(words[i-1]+" ", redacted[i], redact)
		}
	}
	return redacted
}

func redactPairs(pairs map[string]string, separator string, redact func(string) string) map[string]string {
	redacted := map[string]string{}
	for name, value := range pairs {
		redacted[name] = redactAfter(name+separator, value, redact)
	}
	return redacted
}

func redactAfter(label, value string, redact func(string) string) string {
	if rest, ok := strings.CutPrefix(redact(label+value), label); ok {
		return rest
	}
	return redact(value)
}
