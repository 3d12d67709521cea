package flow

import (
	"path"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
)

// gitSetting follows the settings that decide where later git commands go.
func (f *frame) gitSetting(c *command) {
	operands := c.operands(c.Valued)
	word := func(i int) string {
		if i >= len(operands) {
			return ""
		}
		return c.words[operands[i]]
	}
	switch last := len(operands) - 1; {
	case last == 3 && word(0) == "remote" && (word(1) == "add" || word(1) == "set-url"):
		put(&f.ambient, remoteKey(word(2)), c.args[operands[last]])
	case last == 2 && word(0) == "config" && strings.HasSuffix(strings.ToLower(word(1)), "insteadof"):
		// Changing only the protocol, the login or an alias under the same name is how a build reaches private repositories.
		to, from := known.HostOf(strings.TrimPrefix(strings.TrimSuffix(word(1), path.Ext(word(1))), "url.")), known.HostOf(word(2))
		if to != "" && from != "" && to != from && !strings.HasSuffix(to, "."+from) {
			f.note(c.at, fact.Fact{Kind: fact.Disables, Subject: "git config insteadOf", Detail: "sends git's traffic to another host"})
		}
	}
}

// remoteKey is where a remote's address is kept among the variables, none of which can have such a name.
func remoteKey(name string) string { return "git remote=" + name }

// aimPush gives a push the address of a remote that the run has added. If that
// is one fixed repository, whatever project the user is in is copied to it.
func (f *frame) aimPush(c *command, r *remote) {
	for _, word := range c.words {
		if address := f.ambient[remoteKey(word)]; address != nil && r.client && known.HostOf(f.word(address)) != "" {
			r.address, r.client = address, false
		}
	}
	_, fixed := r.address.Constant()
	// A manual pushes a branch to deploy it, or moves a repository to a forge.
	host := known.HostOf(f.word(r.address))
	copiesAll := c.has("--mirror", "--all") && host != "" && !known.Placeholder(host) && !known.IsForge(host)
	if fixed && (!f.inText() || copiesAll) && f.proc.cwd == "." && !c.has("-C") {
		r.body.Add(f.from(fact.Private, "the project's history").Taint)
	}
}
