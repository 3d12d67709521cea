package policy

import (
	"path"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/ledger"
	"trustwarden/redflags"
)

// denials flags each exact fact about loaded code that a description plainly rules
// out. It reads the other rules' flags, and so runs after them, under any policy or none.
func denials(e *evidence.Evidence, flags []redflags.Flag, own passage, isTelemetry func(host string) bool) []redflags.Flag {
	skills := offlineSkills(e)
	denied := map[string]bool{
		"the network": own.denies(networkTopic), "hooks": own.denies(hooksTopic), "telemetry": own.denies(telemetryTopic), "reading credentials": own.denies(credentialsTopic),
	}
	var found []redflags.Flag
	for _, f := range flags {
		if f.Scope != evidence.Loaded || f.Confidence == redflags.Inferred || f.Shown() || f.Sample {
			continue
		}
		host := f.Details["host"]
		talks := f.Live && host != "" && (f.Rule == redflags.NetworkExternal || f.Rule == redflags.HookNetwork || f.Rule == redflags.SkillShellNetwork)
		contradict := func(rule *redflags.Rule, subject, though string) {
			found = append(found, redflags.Flag{
				Rule: rule, File: f.File, Line: f.Line, Chain: f.Chain, Subject: subject, Message: f.Message + ", though " + though,
				Confidence: redflags.Wording, Circumstances: evidence.Circumstances{Scope: evidence.Loaded, AskedOnce: true},
			})
		}
		topic := ""
		switch {
		case talks && denied["the network"]:
			topic = "the network"
		case talks && inAny(skills, f.File):
			contradict(redflags.UndeclaredBehaviour, host, "the skill's description says that it stays on this machine")
		case talks && denied["telemetry"] && isTelemetry(host):
			topic = "telemetry"
		case f.Rule == redflags.HookPresent:
			topic = "hooks"
		case f.Rule == redflags.CredentialAccess:
			topic = "reading credentials"
		}
		if denied[topic] {
			contradict(redflags.MisleadingDescription, topic, "the description rules out "+topic)
		}
	}
	return found
}

// promises returns the description, or for want of one the README's opening. Its later sections are each of some mode or part.
func promises(e *evidence.Evidence, description passage) passage {
	if Description(e) != "" {
		return description
	}
	readme := Readme(e.Files)
	if readme == nil || readme.Role == ledger.Instruction {
		return nil
	}
	opening, _, _ := strings.Cut(readme.Text, "\n##")
	return split(opening)
}

// offlineSkills returns the folders of the skills whose own description rules out the network.
func offlineSkills(e *evidence.Evidence) map[string]bool {
	folders := map[string]bool{}
	for _, skill := range e.Surfaces.Instructions {
		if skill.Kind == "skill" && skill.Role == ledger.Instruction && split(skill.Description).denies(networkTopic) {
			folders[path.Clean(skill.Dir)] = true
		}
	}
	return folders
}

func inAny(folders map[string]bool, file string) bool {
	for len(folders) > 0 && file != "." && file != "/" {
		if file = path.Dir(file); folders[file] {
			return true
		}
	}
	return false
}
