package engine

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"trustwarden/internal/files/secret"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/host"
	"trustwarden/internal/source"
	"trustwarden/internal/source/tree"
	"trustwarden/terms"
)

// answer adds to a report what was understood, and what it takes to give the user's own line back.
func (q *query) answer(r *Report) {
	if len(q.chosen) > 0 {
		r.Origin.Skills = q.chosen
	}
	if q.pasted() {
		r.mentioned = append(r.mentioned, q.redactor)
		r.Understood = q.Installer + ": " + q.describe(r)
		p := &terms.Pasted{Installer: q.Installer, Flags: redactWords(q.Flags, r.evidence.Redactor.Redact), Variables: q.Variables, Skills: q.chosen, Declared: q.File != "" && r.evidence.Listing == ""}
		if r.Origin.Pasted = p; p.Declared {
			q.pin(r, p)
			q.forgetSecrets(r)
		}
		if other := host.Other(q.Installer); other != nil && !p.Declared {
			q.gaps = append(q.gaps, "what "+other.Title+" loads beyond what the known hosts do")
		}
		if len(q.Ignored) > 0 {
			q.gaps = append(q.gaps, "the effect of "+strings.Join(q.Ignored, ", ")+", which the install line leaves out")
		}
		r.Unchecked = append(r.Unchecked, q.gaps...)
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
	redact, read, pinned := r.evidence.Redactor.Redact, map[string]string{}, map[string]bool{}
	for _, f := range r.Followed {
		if f.File != q.File {
			continue
		}
		if read[f.key] = f.Pinned; q.Kind == host.OfAction && f.Kind == source.Action && f.Pinned != "" {
			p.Uses, pinned[f.Asked] = append(p.Uses, f.Pinned), true
		}
	}
	servers, fetches, seen := slices.Clone(q.Servers), map[string]bool{}, map[[3]string]bool{}
	for _, run := range r.evidence.Reach.Runs {
		for _, f := range run.Facts {
			if f.Kind != fact.Fetches || run.Entry == nil || q.Kind == host.OfAction {
				continue
			}
			// One word may name different bytes to two launchers, so each takes the pin of its own fetch.
			name, key := run.Entry.Name, launchKey(f.Launch)
			if seen[[3]string{name, key, f.Subject}] {
				continue
			}
			seen[[3]string{name, key, f.Subject}], fetches[name] = true, true
			with, tried := read[key]
			found := false
			for i, s := range servers {
				if s.Name == name && with != "" {
					servers[i].Command, found = replaceSpec(s.Command, f.Launch.Spec, with)
				}
			}
			if pinned[f.Subject] = found; !found && !f.Pinned && f.File == q.File {
				p.Unpinned = append(p.Unpinned, f.Subject)
			}
			if gap := "the code of " + f.Subject + ", which was not fetched"; !tried && !slices.Contains(q.gaps, gap) {
				q.gaps = append(q.gaps, gap)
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
	for _, l := range r.evidence.Surfaces.Loose {
		if l.File == q.File && !pinned[l.Name] {
			p.Unpinned = append(p.Unpinned, l.Name)
		}
	}
	slices.Sort(p.Unpinned)
	if p.Unpinned = slices.Compact(p.Unpinned); len(servers) > 0 {
		p.Servers = redact(host.Declaration(servers, q.Inputs))
	}
}

// forgetSecrets leaves no digest of the declaration as it was written, from which a password could be guessed.
func (q *query) forgetSecrets(r *Report) {
	r.evidence.Tree = tree.FromMap(map[string]string{q.File: secret.Without(q.Text)})
	for i := range r.Findings {
		if f := &r.Findings[i]; f.File == q.File && f.Evidence != "" {
			f.Evidence = r.SHA
		}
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
		words := []string{word} // a range may have spaces
		if strings.TrimPrefix(word, "--with=") != asked {
			words = strings.Split(word, " ") // it may be a script for sh -c
		}
		for j := range words {
			if strings.TrimPrefix(words[j], "--with=") == asked {
				words[j], found = strings.TrimSuffix(words[j], asked)+pinned, true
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
