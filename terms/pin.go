package terms

import (
	"cmp"
	"net/url"
	"path"
	"strings"

	"trustwarden/internal/report/inert"
)

const (
	skillsFolder = "~/.claude/skills"
	vetAgain     = " Vet each update first."
)

// pinTerms tie the install to the vetted files, and keep it there.
func pinTerms(in Input, h host) []Term {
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
	how := "Start the server from this copy, and install its dependencies only from a lockfile."
	if in.Origin.NPM != "" { // in a folder, npm also runs scripts that it skips in a registry's package
		how += " Give npm --ignore-scripts."
	}
	return []Term{
		in.pin(how, in.copyTo(in.home())),
		autoUpdateOff("Do not start it through npx, uvx or an image tag, which can fetch other code each time."),
	}
}

func (in Input) pin(how string, commands []string) Term {
	what := "commit "
	if _, ok := in.digest(); ok {
		what = "the archive "
	}
	return Term{ID: "pin-sha", Text: strings.TrimSpace("Install " + what + in.SHA + " and no other. " + how), Commands: commands}
}

func autoUpdateOff(how string) Term { return Term{ID: "auto-update-off", Text: how + vetAgain} }

func skillTerms(in Input) []Term {
	dir := skillsFolder + "/" + in.safeName()
	pin := in.pin("", in.copyTo(dir))
	if skills := in.Origin.Skills; len(skills) > 0 {
		// The host looks only one level down, so a collection is kept elsewhere.
		dir = in.home()
		pin = in.pin("Link each skill that you want, as the last line does for one.", append(in.copyTo(dir),
			"mkdir -p "+skillsFolder, "ln -s "+dir+"/"+inert.ShellWord(skills[0])+" "+skillsFolder+"/"))
	}
	return []Term{
		pin,
		autoUpdateOff("Keep the copy out of any skill manager or sync."),
		{ID: "read-only-copy", Text: "Make the copy read-only, against edits in passing.", Commands: []string{"chmod -R a-w " + dir}},
	}
}

// pluginTerms go through a marketplace of the user's own, because the host's
// install command takes no commit.
func pluginTerms(in Input, h host) []Term {
	dir, market := in.home(), in.marketplaceName()
	var commands []string
	if _, ok := in.digest(); ok {
		commands = in.copyTo(dir + "/" + unpackedPlugin)
	}
	commands = append(commands,
		"mkdir -p "+dir+"/.claude-plugin",
		printCommand(compactJSON(in.marketplace()))+" > "+dir+"/.claude-plugin/marketplace.json",
		"claude plugin marketplace add "+dir,
		"claude plugin install "+in.safeName()+"@"+market)

	how := "The installer takes no commit, so these commands list it in a marketplace of your own."
	if o := in.Origin; o.Marketplace != "" {
		how += " Uninstall " + o.Plugin + "@" + o.Marketplace + " first if you have it."
	}
	return []Term{in.pin(how, commands), marketplaceStill(market, h), inventoryMatch()}
}

func marketplaceTerms(in Input, h host) []Term {
	commands := append(in.copyTo(in.home()), "claude plugin marketplace add "+in.home())
	return []Term{
		in.pin("That covers the plugins inside it; vet one from elsewhere as PLUGIN@MARKETPLACE.", commands),
		marketplaceStill(in.Name, h),
		inventoryMatch(),
	}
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

func actionTerms(in Input) []Term {
	still := autoUpdateOff("Use no tag or branch, and let no update bot merge a change to the pin.")
	if _, archive := in.digest(); !archive {
		if repository := githubRepository(in.Origin.URL); repository != "" {
			return []Term{in.pin("In the workflow, write uses: "+path.Join(repository, in.Origin.Path)+"@"+in.SHA, nil), still}
		}
	}
	dir := ".github/actions/" + in.safeName()
	return []Term{in.pin("Copy it into your repository, and write uses: ./"+dir, in.copyTo(dir)), still}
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
