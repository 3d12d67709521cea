package terms

import (
	"cmp"
	"path"
	"slices"
	"strings"

	hosts "trustwarden/internal/host"
	"trustwarden/internal/report/inert"
)

func skillTerms(in Input) ([]Term, []Install) {
	if pin, ok := in.throughInstaller(); ok {
		return []Term{pin, autoUpdateOff("Do not ask the installer to update it.")},
			[]Install{{Host: cmp.Or(in.Origin.Host, AnyHost), Command: strings.Join(pin.Commands, " && ")}}
	}
	folder := in.agent().Skills
	if folder == "" {
		return byHand(in)
	}
	dir := folder + "/" + in.safeName()
	pin := in.pin("", in.copyTo(dir))
	if skills := in.Origin.Skills; len(skills) > 0 {
		// The host looks only one level down, so a collection is kept elsewhere.
		dir = in.home()
		pin = in.pin("Link each skill that you want, as the last line does for one.", append(in.copyTo(dir),
			"mkdir -p "+folder, "ln -s "+dir+"/"+inert.ShellWord(skills[0])+" "+folder+"/"))
	}
	return []Term{
		pin,
		autoUpdateOff("Keep the copy out of any skill manager or sync."),
		{ID: "read-only-copy", Text: "Make the copy read-only, against edits in passing.", Commands: []string{"chmod -R a-w " + dir}},
	}, in.line(pin)
}

// throughInstaller pins the command that the user pasted. It names skills by their
// folders, so that the installer cannot find another of the same name.
func (in Input) throughInstaller() (Term, bool) {
	p, folders := in.pasted(), in.pasted().Skills
	if len(folders) == 0 {
		folders = []string{""}
	}
	flags, command := in.flags(p.Installer), p.Installer
	switch repository := githubRepository(in.Origin.URL); {
	case p.Installer == hosts.GHSkill && repository != "" && in.Origin.Local == "" && in.Origin.Host == "":
		var commands []string
		for _, folder := range folders {
			skill := path.Join(in.Origin.Path, folder)
			if strings.HasPrefix(skill, "-") {
				return Term{}, false
			}
			if skill != "" {
				skill = " " + inert.ShellWord(skill+"/SKILL.md")
			}
			commands = append(commands, command+" "+repository+skill+" --pin "+in.SHA+flags)
		}
		return in.pin("", commands), true
	case p.Installer == hosts.SkillsAdd:
		command = "npx " + command
		if agent := in.agent().Agent; in.Origin.Host != "" && agent != "" && !slices.Contains(p.Flags, "--agent") {
			flags += " --agent " + agent
		}
	case p.Installer != hosts.GeminiSkills || in.Origin.Host != "gemini":
		return Term{}, false
	}
	commands := in.copyTo(in.home())
	for _, folder := range folders {
		if folder != "" {
			folder = "/" + inert.ShellWord(folder)
		}
		commands = append(commands, command+" "+in.home()+folder+flags)
	}
	return in.pin("The installer takes no commit, so these commands give it a copy.", commands), true
}

// installedAs returns the folder that the skill of a page comes to lie in. Claude Code knows a skill
// by that, whatever its front matter says. An installer names the folder after the skill, and our recipe does not.
func (in Input) installedAs(name, page string) []string {
	folder := path.Base(path.Dir(page))
	switch {
	case !strings.EqualFold(path.Base(page), hosts.SkillFile):
		return []string{name}
	case strings.HasPrefix(in.Origin.URL, hosts.InstalledPrefix) && folder == ".":
		return []string{path.Base(in.Origin.URL)}
	case folder == ".":
		folder = in.safeName()
	}
	switch in.pasted().Installer {
	case hosts.SkillsAdd:
		return []string{strings.ToLower(keepOnly(name, "._", '-'))}
	case hosts.GHSkill:
		return []string{folder, name}
	}
	return []string{folder}
}
