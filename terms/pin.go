package terms

import (
	"cmp"
	"net/url"
	"path"
	"strings"

	hosts "trustwarden/internal/host"
	"trustwarden/internal/report/inert"
)

const vetAgain = " Vet each update first."

// pinTerms tie the install to the vetted files, and keep it there.
func pinTerms(in Input, h host) ([]Term, []Install) {
	if in.pasted().Declared {
		return declaredTerms(in)
	}
	if strings.HasPrefix(in.Origin.URL, hosts.InstalledPrefix) {
		return []Term{{ID: "pin-sha", Text: "Keep the installed files, whose digest is " + in.SHA + ", and no others."}, autoUpdateOff("Do not let its installer update it.")}, nil
	}
	switch in.Kind {
	case "skill":
		return skillTerms(in)
	case "plugin":
		return pluginTerms(in, h)
	case "marketplace":
		return marketplaceTerms(in, h)
	case "action":
		return actionTerms(in)
	}
	return serverTerms(in)
}

// agent is the host that the terms are for.
func (in Input) agent() *hosts.Host {
	return cmp.Or(hosts.Other(in.pasted().Installer), hosts.Named(in.Origin.Host), hosts.Named(hosts.Default))
}

func (in Input) isClaude() bool { return in.agent().Name == hosts.Default }

func (in Input) pasted() Pasted { return *cmp.Or(in.Origin.Pasted, &Pasted{}) }

// flags returns the user's own flags, with a space before them, if they were given to this installer.
func (in Input) flags(installer string) string {
	if p := in.pasted(); p.Installer == installer && len(p.Flags) > 0 {
		return " " + in.shellLine(p.Flags)
	}
	return ""
}

// line makes one line of a term's commands.
func (in Input) line(pin Term) []Install {
	return []Install{{Host: in.agent().Name, Command: strings.Join(pin.Commands, " && ")}}
}

func (in Input) pin(how string, commands []string) Term {
	what := "commit "
	if _, ok := in.digest(); ok {
		what = "the archive "
	}
	return Term{ID: "pin-sha", Text: strings.TrimSpace("Install " + what + in.SHA + " and no other. " + how), Commands: commands}
}

func autoUpdateOff(how string) Term { return Term{ID: "auto-update-off", Text: how + vetAgain} }

// byHand is for a host that has no command for the kind.
func byHand(in Input) ([]Term, []Install) {
	return []Term{
		in.pin("No command is known that makes "+in.agent().Title+" take a commit, so give it this copy.", in.copyTo(in.home())),
		autoUpdateOff("Keep the copy out of any manager or sync."),
	}, nil
}

// pluginTerms go through a marketplace of the user's own, or a copy, because no
// host's install command takes a commit.
func pluginTerms(in Input, h host) ([]Term, []Install) {
	dir, market, agent := in.home(), in.marketplaceName(), in.agent()
	switch {
	case agent.InstallFolder != "":
		pin := in.pin("The installer may fetch other files than the commit's, so these commands give it a copy.",
			append(in.copyTo(dir), agent.InstallFolder+" "+dir))
		return []Term{pin, autoUpdateOff("Leave the copy as it is, since an update installs from it.")}, in.line(pin)
	case agent.InstallPlugin == "":
		return byHand(in)
	}
	var commands []string
	if _, ok := in.digest(); ok {
		commands = in.copyTo(dir + "/" + unpackedPlugin)
	}
	commands = append(commands,
		"mkdir -p "+dir+"/.claude-plugin",
		printCommand(compactJSON(in.marketplace()))+" > "+dir+"/.claude-plugin/marketplace.json",
		agent.AddMarketplace+" "+dir,
		agent.InstallPlugin+" "+in.safeName()+"@"+market+in.flags(agent.InstallPlugin))

	how := "The installer takes no commit, so these commands list it in a marketplace of your own."
	if o := in.Origin; o.Marketplace != "" {
		how += " Uninstall " + o.Plugin + "@" + o.Marketplace + " first if you have it."
	}
	return in.listed(in.pin(how, commands), market, h)
}

func marketplaceTerms(in Input, h host) ([]Term, []Install) {
	add := in.agent().AddMarketplace
	if add == "" {
		return byHand(in)
	}
	commands := append(in.copyTo(in.home()), add+" "+in.home()+in.flags(add))
	return in.listed(in.pin("That covers the plugins inside it; vet one from elsewhere as PLUGIN@MARKETPLACE.", commands), in.Name, h)
}

// listed gives the terms of what is installed through a marketplace.
func (in Input) listed(pin Term, marketplace string, h host) ([]Term, []Install) {
	if !in.isClaude() {
		return []Term{pin, autoUpdateOff("Leave the folder of " + marketplace + " as it is.")}, in.line(pin)
	}
	return []Term{pin, marketplaceStill(marketplace, h), inventoryMatch()}, in.line(pin)
}

func marketplaceStill(name string, h host) Term {
	text := "Leave auto-update off for " + name + " in /plugin"
	if h.has("extraKnownMarketplaces") {
		text += " and in extraKnownMarketplaces"
	}
	return autoUpdateOff(text + ".")
}

func inventoryMatch() Term {
	return Term{ID: "inventory-match",
		Text: `Uninstall it if "claude plugin validate --json" on the installed folder lists a hook, server or program that this report lacks.`}
}

func actionStill() Term {
	return autoUpdateOff("Use no tag or branch, and let no update bot merge a change to the pin.")
}

func uses(action string) Install {
	return Install{Host: Workflow, Command: "uses: " + inert.Terminal(action), File: "your workflow"}
}

func actionTerms(in Input) ([]Term, []Install) {
	if _, archive := in.digest(); !archive {
		if repository := githubRepository(in.Origin.URL); repository != "" {
			action := path.Join(repository, in.Origin.Path) + "@" + in.SHA
			return []Term{in.pin("In the workflow, write uses: "+action, nil), actionStill()}, []Install{uses(action)}
		}
	}
	dir := ".github/actions/" + in.safeName()
	action := "./" + dir
	if in.Origin.Whole {
		action, in.Origin.Path = action+"/"+in.Origin.Path, ""
	}
	pin := in.pin("Copy it into your repository, and write uses: "+action, in.copyTo(dir))
	return []Term{pin, actionStill()}, []Install{{Host: Workflow, Command: strings.Join(pin.Commands, " && ")}, uses(action)}
}

// githubRepository returns OWNER/REPO if a workflow can name the remote.
func githubRepository(remote string) string {
	if rest, ok := strings.CutPrefix(remote, "git@github.com:"); ok {
		remote = "ssh://github.com/" + rest
	}
	u, err := url.Parse(remote)
	if err != nil || !strings.EqualFold(u.Hostname(), "github.com") {
		return ""
	}
	owner, name, _ := strings.Cut(strings.TrimSuffix(strings.Trim(u.Path, "/"), ".git"), "/")
	if !plainName(owner) || !plainName(name) {
		return ""
	}
	return owner + "/" + name
}

// printCommand prints text, given to it in short words so that the line can be folded.
func printCommand(text string) string {
	const longest = 66
	words := []string{"printf", "%s"}
	for len(text) > longest {
		end := strings.LastIndexByte(text[:longest], ',') + 1
		end = cmp.Or(end, strings.LastIndexByte(text[:longest], '/')+1, strings.IndexByte(text, ',')+1, len(text))
		words, text = append(words, inert.ShellWord(text[:end])), text[end:]
	}
	return strings.Join(append(words, inert.ShellWord(text)), " ")
}
