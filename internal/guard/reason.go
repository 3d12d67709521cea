package guard

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"trustwarden/internal/engine"
	"trustwarden/internal/files/secret"
	"trustwarden/internal/host"
	"trustwarden/internal/policy"
	"trustwarden/internal/report/inert"
	"trustwarden/redflags"
	"trustwarden/terms"
)

// A reason goes to the model, which a candidate would like to address. So it holds our own
// words, rule ids and the agent's words, and never a finding's message or an error's text.
const (
	tellUser = " Do not install it another way. Tell the user, who can run trustwarden vet on it to see why."

	noVerdict   = "What it installs could not be fetched or read, so there is no verdict." + tellUser
	late        = "The vet did not finish in time, so there is no verdict." + tellUser
	crashed     = "A fault in trustwarden kept it from checking the call. Tell the user."
	unreadable  = "Its input was too large, or was not an event that comes before a tool call. Tell the user, who can compare the settings with trustwarden guard init."
	unknownText = "It would write to a skill or to a host's servers, and what it would write cannot be told beforehand. " +
		"Write that to another folder first, then copy it in with cp in a command of its own, so that it can be vetted."
)

func unknown(why string) string {
	return "It may install an extension, and what cannot be told: " + why + ". Spell the install out in a command of its own, or tell the user."
}

func broken(what string) string {
	return "It installs an extension, and the " + what + " to judge that by cannot be read." + tellUser
}

func refuse(stops []redflags.Finding) string {
	if len(stops) == 0 {
		return ""
	}
	const few = 4
	verdict := policy.Decide(stops)
	var rules []string
	for _, f := range stops {
		if f.Severity.Rank() == verdict.Rank() && !slices.Contains(rules, f.Rule) && len(rules) < few {
			rules = append(rules, f.Rule)
		}
	}
	return "The verdict on what it installs is " + string(verdict) + " (" + strings.Join(rules, ", ") + ")." + tellUser
}

func explain(r ruling, several bool) string {
	if r.offer == "" {
		return r.refusal
	}
	text := "What it installs is acceptable, but not pinned to what was vetted."
	if several {
		text += " Make the other installs in commands of their own."
	}
	if strings.Contains(r.offer, secret.Blank) {
		text += " Put the secret back where it says " + secret.Blank + "."
	}
	return text + r.offer
}

// offer gives the pinned line, under the agent's name for the candidate and not its own.
// A skill that was to land in a place still does.
func (j *judge) offer(r *engine.Report, name string, place *host.Place) ruling {
	r.Name = strings.TrimSuffix(path.Base(strings.TrimSuffix(name, "/SKILL.md")), ".git")
	r.Settle()
	r = engine.Shown(r)
	if len(r.Install) == 0 || !j.speaksPlainly(r) {
		return ruling{refusal: "The verdict on what it installs is " + string(r.Verdict) + ", but it is not pinned. " +
			"Ask the user to run trustwarden vet on it, and to give you the install line."}
	}
	var text strings.Builder
	for _, in := range r.Install {
		if place != nil && place.Holds == host.OfSkills {
			if usual := host.Named(in.Host); usual != nil && usual.Skills != "" && "~"+strings.TrimPrefix(place.Path, j.home) != usual.Skills {
				in.Command = strings.ReplaceAll(in.Command, " "+usual.Skills, " "+inert.ShellWord(place.Path))
			}
		}
		if in.File != "" {
			text.WriteString("\nDeclare it with these values instead:\n" + in.Command)
		} else {
			text.WriteString("\nRun this instead, as it is, in a POSIX shell:\n" + in.Command)
		}
	}
	return ruling{offer: text.String()}
}

// speaksPlainly reports whether all that the candidate chose of its install line is a few short
// names, such as its folder. A pin cannot do without those, and they leave no room for a sentence.
func (j *judge) speaksPlainly(r *engine.Report) bool {
	const mostWords, longestWord = 16, 64
	o := r.Origin
	chosen := slices.Concat([]string{o.Path, o.Wrapper, o.Program, o.Plugin}, o.Skills[:min(1, len(o.Skills))])
	if o.Entry != "" {
		var entry map[string]any
		if plugins, ok := terms.Marketplace(terms.Input{Kind: r.Kind, Name: r.Name, SHA: r.SHA, Origin: o})["plugins"].([]any); ok {
			entry, _ = plugins[0].(map[string]any)
		}
		delete(entry, "name")
		delete(entry, "source")
		rest, _ := json.Marshal(entry) // it came from JSON
		chosen = append(chosen, string(rest), cmp.Or(o.URL, "."))
	}
	for _, f := range r.Followed {
		if o.Pasted != nil && o.Pasted.Declared && !strings.Contains(f.File, "!/") {
			chosen = append(chosen, strings.TrimPrefix(f.Pinned, f.Asked))
		}
	}
	return !slices.ContainsFunc(chosen, func(text string) bool {
		words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(`/-_.:@=+{}[]",`, r) })
		return !strings.Contains(j.script, text) && (len(words) > mostWords || slices.ContainsFunc(words, func(word string) bool {
			return len(word) > longestWord || strings.ContainsFunc(word, func(r rune) bool { return r <= ' ' || r > '~' })
		}))
	})
}
