package terms

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"trustwarden/internal/files/secret"
	hosts "trustwarden/internal/host"
	"trustwarden/internal/report/inert"
)

// serverTerms are for a server's own code. Only a package or an image says how it is started.
func serverTerms(in Input) ([]Term, []Install) {
	if image, ok := strings.CutPrefix(in.Origin.URL, "oci:"); ok {
		pin := Term{ID: "pin-sha", Text: "Run the image " + image + " and no other."}
		return []Term{pin, autoUpdateOff("Use no tag, which can move.")}, in.launch("docker run -i --rm", image)
	}
	how, installs := "Start the server from this copy, and install its dependencies only from a lockfile.", in.launch("uvx", in.Origin.PyPI)
	if in.Origin.NPM != "" { // in a folder, npm also runs scripts that it skips in a registry's package
		how, installs = how+" Give npm --ignore-scripts.", in.launch("npx -y", in.Origin.NPM)
	}
	return []Term{
		in.pin(how, in.copyTo(in.home())),
		autoUpdateOff("Through npx, uvx or an image, start it only by its exact version or digest. A version does not pin its dependencies."),
	}, installs
}

// launch adds a server that a launcher starts from spec, which a saved report could make a flag.
func (in Input) launch(launcher, spec string) []Install {
	if spec == "" || spec[0] == '-' {
		return nil
	}
	name := path.Base(spec)
	name = name[:strings.IndexAny(name+"@", "@=")]
	return in.addServers(in.agent(), hosts.Install{Servers: []hosts.Server{{Name: name, Command: append(strings.Fields(launcher), spec)}}})
}

// declaredTerms are for a pasted declaration, whose pin covers what it starts only once that is pinned too.
func declaredTerms(in Input) ([]Term, []Install) {
	p := in.pasted()
	pin := Term{ID: "pin-sha", Text: "Add the declaration " + in.SHA + " and no other."}
	still := autoUpdateOff("Keep each version and digest as it is given. A version does not pin a package's dependencies, and nothing pins a remote server.")
	if in.Kind == "action" {
		still = actionStill()
	}
	if len(p.Unpinned) > 0 {
		pin.Text += " It starts " + strings.Join(p.Unpinned, ", ") + ", which was not read: vet that too, and name its exact version, commit or digest."
		return []Term{pin, still}, nil
	}
	var installs []Install
	for _, action := range p.Uses {
		installs = append(installs, uses(action))
	}
	if parsed := hosts.Parse(p.Servers).Installs; len(parsed) == 1 && len(parsed[0].Servers) > 0 {
		installs = in.addServers(hosts.Named(in.Origin.Host), parsed[0])
	}
	if len(installs) == 1 && installs[0].File == "" {
		pin.Commands = []string{installs[0].Command}
	}
	if strings.Contains(p.Servers+strings.Join(p.Flags, " "), secret.Blank) {
		pin.Text += " Put your own secret back where it says " + secret.Blank + "."
	}
	return []Term{pin, still}, installs
}

// addServers gives a command for each server if the host has one for all, and else
// one block. Without a host, it keeps to the form that was pasted.
func (in Input) addServers(agent *hosts.Host, declared hosts.Install) []Install {
	p, servers := in.pasted(), declared.Servers
	switch {
	case agent == nil && p.Installer == hosts.Launcher && len(servers[0].Command) > 0:
		var line strings.Builder
		for _, name := range slices.Sorted(maps.Keys(servers[0].Env)) {
			line.WriteString(keepOnly(name, "_", '_') + "=" + in.shellWord(servers[0].Env[name]) + " ")
		}
		return []Install{{Host: AnyHost, Command: line.String() + in.shellLine(servers[0].Command)}}
	case agent == nil:
		return []Install{{Host: AnyHost, Command: inert.JSON(in.agent().ServerBlock(servers, nil)), File: "your host's config"}}
	}
	var installs []Install
	for _, s := range servers {
		words := agent.ServerCommand(s, nil)
		if words == nil {
			return []Install{{Host: agent.Name, Command: inert.JSON(agent.ServerBlock(servers, declared.Inputs)), File: agent.Config}}
		}
		if strings.HasPrefix(p.Installer, words[0]+" ") {
			words = agent.ServerCommand(s, p.Flags)
		}
		installs = append(installs, Install{Host: agent.Name, Command: in.shellLine(words)})
	}
	return installs
}

func (in Input) shellLine(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = in.shellWord(word)
	}
	return strings.Join(quoted, " ")
}

// shellWord lets the shell expand the variables that it would have expanded in the user's own line, and nothing else.
func (in Input) shellWord(word string) string {
	var b strings.Builder
	quote := func(text string) {
		if text != "" {
			b.WriteString(inert.ShellWord(text))
		}
	}
	done := 0
	for at := range len(word) {
		for _, name := range in.pasted().Variables {
			if variable := "${" + name + "}"; at >= done && strings.HasPrefix(word[at:], variable) && keepOnly(name, "_", '_') == name {
				quote(word[done:at])
				b.WriteString(`"` + variable + `"`)
				done = at + len(variable)
			}
		}
	}
	quote(word[done:])
	return cmp.Or(b.String(), "''")
}
