package guard

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"trustwarden/internal/files/match"
	"trustwarden/internal/home"
	"trustwarden/internal/host"
)

func (p *plan) git(s *host.Step) {
	args, dir := s.Argv[1:], s.Dir
	for ; len(args) > 1 && strings.HasPrefix(args[0], "-"); args = args[1:] {
		if args[0] == "-C" {
			dir = host.Below(dir, s.Expand(args[1]))
		}
		if args[0] == "-C" || args[0] == "-c" {
			args = args[1:]
		}
	}
	a := host.Split(args, "-n|--no-checkout", "-b|--branch|--revision -P|--prefix --depth --filter -o --origin -c --config -j --jobs --reference --template --name --separate-git-dir")
	at := *s
	at.Dir, s = dir, &at
	here := p.abs(s, ".")
	made := slices.IndexFunc(p.puts, func(earlier *put) bool { return earlier.at == here && earlier.form >= clone })
	c := content{ref: a.Value("-b"), form: clone, chain: chainOf(s)}
	switch verb := a.Operand(0); {
	case verb == "clone":
		if a.Has("-n") {
			c.form = bareClone
		}
		p.clone(s, a.Operand(1), a.Operand(2), c)
	case verb == "submodule" && a.Operand(1) == "add":
		p.clone(s, a.Operand(2), a.Operand(3), c)
	case verb == "subtree" && match.Among(a.Operand(1), "add pull"):
		p.writesUnknown(s, []string{a.Value("-P")})
	case verb == "mv":
		p.copy(s, args[1:])
	case made >= 0 && match.Among(verb, "read-tree checkout switch reset restore pull merge"):
		// A checkout would prefer a branch that is named like the commit, so only read-tree pins.
		c := &p.puts[made].content
		c.ref, c.path, _ = strings.Cut(cmp.Or(a.Operand(1), c.ref), ":")
		if c.pin = ""; verb == "read-tree" && c.form == bareClone && len(a.Operands) == 2 {
			c.pin = c.ref
		}
		c.form = clone
		*c = c.usedBy(s)
	case verb == "pull":
		if place, ok := p.placeOf(here); ok && path.Dir(here) == filepath.ToSlash(place.Path) && home.Exists(here+"/.git") {
			p.fault = "it updates an extension to whatever its remote now has"
		}
	}
}

func (p *plan) clone(s *host.Step, from, to string, c content) {
	if c.from, c.ref = from, cmp.Or(c.ref, "HEAD"); !isRemote(from) {
		source, inside := p.holds(p.abs(s, from))
		if c.from = source.from; !source.isLocal() || len(inside) > 0 {
			c = content{}
		}
	}
	if strings.Contains(c.from+c.ref, "${") {
		c = content{}
	}
	p.put(p.abs(s, cmp.Or(to, strings.TrimSuffix(path.Base(from), ".git"))), c)
}
