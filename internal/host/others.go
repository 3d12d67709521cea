package host

import "strings"

// others are agents of which only the commands are known: what those fetch, and not what is then loaded.
// They have no Name, so no file of a candidate is set aside for them.
var others = []*Host{
	{Title: "Amp", grammars: []grammar{{words: "amp mcp add", valued: "--env --header", passAfter: 2, read: otherServer}}},
	{Title: "Antigravity", grammars: []grammar{{words: "agy plugin install", read: pluginInstalled}}},
	{Title: "Devin", grammars: []grammar{{words: "devin plugins install", read: pluginInstalled}}},
	{Title: "Droid", grammars: []grammar{
		{words: "droid plugin marketplace add", read: marketplaceAdded},
		{words: "droid plugin install", valued: "--scope", read: pluginInstalled},
		{words: "droid mcp add", valued: "--transport|--type --env --header", passAfter: 2, read: otherServer},
	}},
	{Title: "Grok", grammars: []grammar{
		{words: "grok plugin marketplace add", read: marketplaceAdded},
		{words: "grok plugin install", read: pluginInstalled},
	}},
}

// Other returns the agent that an [Install.Installer] belongs to, if that is none of the hosts.
func Other(installer string) *Host {
	for _, h := range others {
		for _, g := range h.grammars {
			if g.words == installer {
				return h
			}
		}
	}
	return nil
}

// otherServer allows for NAME=VALUE as a header, and for a whole command line as one operand.
func otherServer(l Line) Install {
	for i, header := range l.flags["--header"] {
		if at := strings.IndexAny(header, ":="); at >= 0 {
			l.flags["--header"][i] = header[:at] + ":" + header[at+1:]
		}
	}
	s := serverAdded(l)
	s.Command = splitLauncher(s.Command)
	return declare(s)
}
