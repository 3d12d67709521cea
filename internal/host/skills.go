package host

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
)

// The installers of skills.
const (
	SkillsAdd    = "skills add"
	GHSkill      = "gh skill install"
	GeminiSkills = "gemini skills install"
)

var skillInstallers = []grammar{
	{
		words:    "skills|add-skill add|a|i|install",
		switches: "--global|-g --yes|-y --all --copy --list|-l --full-depth", valued: "--metadata", lists: "--skill|-s --agent|-a --subagent",
		kept: "--global --yes --all --copy --full-depth --agent --subagent",
		read: skillsAdded,
	},
	{
		words:    "gh skill|skills install|add",
		switches: "--from-local --force|-f --all --allow-hidden-dirs", valued: "--pin --agent --scope --dir",
		kept: "--force --all --allow-hidden-dirs --agent --scope --dir",
		read: func(l Line) Install {
			if n := len(l.Operands); n == 0 || n > 2 {
				return faulty(OfSkills, "it does not name one repository")
			}
			name, version, _ := strings.Cut(l.Operand(1), "@")
			in := Install{Kind: OfSkills, Ref: cmp.Or(l.Value("--pin"), version), Prefers: ReleaseTag}
			if name != "" {
				in.Names = []string{name}
			}
			if l.Has("--from-local") && !isPath(l.Operands[0]) {
				return in.from("./" + l.Operands[0])
			}
			return in.from(l.Operands[0])
		},
	},
}

// skillsAdded follows the skills package, to which OWNER/REPO@X names a skill and #X a ref.
func skillsAdded(l Line) Install {
	if len(l.Operands) != 1 {
		return faulty(OfSkills, "it does not name one source")
	}
	in, source := Install{Kind: OfSkills, Names: l.flags["--skill"]}, l.Operands[0]
	if !isPath(source) {
		var inRef, inName string
		source, in.Ref, _ = strings.Cut(source, "#")
		in.Ref, inRef, _ = strings.Cut(in.Ref, "@")
		if rest, ok := strings.CutPrefix(source, "gitlab:"); ok {
			source = "https://gitlab.com/" + rest
		}
		if source = strings.TrimPrefix(source, "github:"); !isAddress(source) {
			source, inName, _ = strings.Cut(source, "@")
		}
		if name := cmp.Or(inRef, inName); name != "" {
			in.Names = append(in.Names, name)
		}
	}
	if l.Has("--all") || slices.Contains(in.Names, "*") {
		in.Names = nil
	}
	if isSite(source) {
		in.Fault = "it asks a site for its index of skills, which is not read"
	}
	return in.from(source)
}

// isSite reports whether the installer would look for /.well-known/skills at an address, and not clone it.
func isSite(source string) bool {
	u, err := url.Parse(source)
	return err == nil && strings.HasPrefix(u.Scheme, "http") && !strings.HasSuffix(source, ".git") && !strings.Contains(u.Path, "/-/tree/") &&
		!slices.Contains([]string{"github.com", "gitlab.com", "raw.githubusercontent.com"}, u.Hostname())
}
