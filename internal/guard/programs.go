package guard

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"trustwarden/internal/files/match"
	"trustwarden/internal/home"
	"trustwarden/internal/host"
)

// step enters what a command would put on the disk, for the programs that fetch, unpack, copy and write.
func (p *plan) step(s *host.Step) {
	for _, file := range s.Writes {
		p.write(s, file, s.Appends)
	}
	switch name := s.Program(); name {
	case "git":
		p.git(s)
	case "gh":
		if a := host.Split(s.Argv[1:], "", "-u|--upstream-remote-name"); a.Operand(0) == "repo" && a.Operand(1) == "clone" {
			p.clone(s, "https://github.com/"+strings.TrimPrefix(a.Operand(2), "https://github.com/"), a.Operand(3), content{form: clone})
		}
	case "curl", "wget":
		p.download(s)
	case "npm":
		if a := host.Split(s.Argv[1:], "", ""); a.Operand(0) == "pack" && len(a.Operands) == 2 {
			p.put(p.abs(s, "*.tgz"), content{from: "npm:" + a.Operand(1), form: download, chain: chainOf(s)})
		}
	case "sha256sum":
		p.checkDigest(s)
	case "tar", "bsdtar", "gtar", "unzip":
		p.unpack(s)
	case "cp", "mv", "ln", "rsync", "scp", "install":
		p.copy(s, s.Argv[1:])
	case "tee":
		a := host.Split(s.Argv[1:], "-a|--append", "")
		for _, file := range a.Operands {
			p.write(s, file, a.Has("-a"))
		}
	case "sed", "perl", "yq":
		if a := host.Split(s.Argv[1:], "-i|--in-place|--inplace", "-e|--expression -M"); a.Has("-i") {
			p.spoil(s, a.Operands)
		}
	case "sponge", "degit", "copy-item", "move-item", "set-content", "add-content", "out-file", "tee-object", "invoke-webrequest", "iwr",
		"invoke-restmethod", "irm", "expand-archive", "copy", "move", "xcopy", "robocopy":
		p.spoil(s, s.Argv[1:])
	case "npx":
		if at := slices.Index(s.Argv, "degit"); at > 0 {
			p.spoil(s, s.Argv[at+1:])
		}
	}
}

// spoil is for a program that we do not follow: any of its words may name a file that it writes.
func (p *plan) spoil(s *host.Step, words []string) {
	for _, word := range words {
		p.put(p.abs(s, word), content{})
	}
}

func (p *plan) write(s *host.Step, word string, appends bool) {
	file := p.abs(s, word)
	if s.Program() == "cat" && len(s.Argv) == 2 && !appends && s.Output == nil {
		c, _ := p.holds(p.abs(s, s.Argv[1]))
		p.put(file, c)
		return
	}
	if s.Output == nil || s.Expands {
		p.put(file, content{})
		return
	}
	c := content{from: file, edit: replaceAll(*s.Output), chain: chainOf(s)}
	if old, _ := p.holds(file); appends && !old.isLocal() {
		c = content{}
	} else if appends {
		c.edit = func(string) (string, bool) {
			if old.edit == nil && !home.Exists(old.from) {
				return *s.Output, true
			}
			text, ok := old.text()
			return text + *s.Output, ok
		}
	}
	p.put(file, c)
}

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
		p.spoil(s, []string{a.Value("-P")})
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

func (p *plan) download(s *host.Step) {
	isCurl := s.Program() == "curl"
	a := host.Split(s.Argv[1:], "", "--output|-O|--output-document --output-dir|-P|--directory-prefix --header")
	if isCurl {
		a = host.Split(s.Argv[1:], "-O|--remote-name", "--output|-o --output-dir -H --header -A -u")
	}
	addresses := slices.DeleteFunc(a.Operands, func(word string) bool { return !strings.Contains(word, "://") && !strings.HasPrefix(word, "${") })
	file, c := a.Value("--output"), content{}
	if len(addresses) == 1 && !strings.Contains(addresses[0], "${") {
		c = content{from: addresses[0], form: download, chain: chainOf(s)}
	}
	if file == "" && len(addresses) > 0 && (!isCurl || a.Has("-O")) {
		file, _, _ = strings.Cut(path.Base(addresses[0]), "?")
	}
	if file != "" && file != "-" {
		p.put(p.abs(s, host.Below(a.Value("--output-dir"), file)), c)
	}
}

// checkDigest pins the file that sha256sum is told to check.
func (p *plan) checkDigest(s *host.Step) {
	if s.Input == nil || !slices.Equal(s.Argv[1:], []string{"-c", "-"}) {
		return
	}
	digest, word, _ := strings.Cut(strings.TrimSuffix(*s.Input, "\n"), "  ")
	file := p.abs(s, word)
	if c, _ := p.holds(file); c.from != "" && c.edit == nil && c.form <= download {
		p.put(file, content{from: c.from, form: download, pin: "sha256:" + digest, chain: chainOf(s)})
	}
}

func (p *plan) unpack(s *host.Step) {
	args := slices.Clone(s.Argv[1:])
	isTar := s.Program() != "unzip"
	if isTar && len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		args[0] = "-" + args[0]
	}
	a := host.Split(args, "-l|-t|-p|-v|-Z", "-d -x")
	archive, dir, reads := a.Operand(0), a.Value("-d"), !a.Has("-l")
	if isTar {
		a = host.Split(args, "-x|--extract -O", "-f|--file -C|--directory --strip-components")
		archive, dir, reads = a.Value("-f"), a.Value("-C"), a.Has("-x") && !a.Has("-O")
	}
	if !reads {
		return
	}
	c, _ := p.holds(p.abs(s, archive))
	strip := a.Value("--strip-components")
	if c.from == "" || c.edit != nil || c.form > download || archive == "" || archive == "-" || strip != "" && strip != "1" {
		c = content{}
	} else if c.form = unpacked; strip == "1" {
		c.form = stripped
	}
	p.put(p.abs(s, cmp.Or(dir, ".")), c.usedBy(s))
}

func (p *plan) copy(s *host.Step, args []string) {
	a := host.Split(args, "-d -T -s|--symbolic", "-t|--target-directory -m")
	if match.Among(s.Program(), "rsync scp") {
		a = host.Split(args, "", "-e --exclude --include")
	} else if a.Has("-d") && s.Program() == "install" {
		return
	}
	sources, to := a.Operands, a.Value("-t")
	isFolder := to != "" || len(sources) > 2
	if to == "" && len(sources) > 1 {
		sources, to = sources[:len(sources)-1], sources[len(sources)-1]
	}
	isFolder = isFolder || strings.HasSuffix(to, "/") || path.Base(to) == "." || to == ".."
	dest := p.abs(s, to)
	for _, word := range sources {
		from, whole := p.abs(s, word), strings.HasSuffix(word, "/.") || word == "." || a.Has("-T") || s.Program() == "rsync" && strings.HasSuffix(word, "/")
		if s.Program() == "ln" && a.Has("-s") && strings.IndexAny(word, "/$") != 0 { // it is followed from where the link is
			if from = path.Join(dest, "..", word); p.goesInside(dest, from, isFolder) {
				from = path.Join(dest, word)
			}
		}
		for _, from := range p.matches(from, dest) {
			at := dest
			if !whole && p.goesInside(dest, from, isFolder) {
				at += "/" + path.Base(from)
			}
			c, inside := p.holds(from)
			if isRemote(word) {
				c = content{}
			}
			p.put(at, c.usedBy(s))
			for _, change := range inside {
				p.put(at+change.at[len(from):], change.usedBy(s))
			}
		}
	}
}

// goesInside looks at the disk only where a host's place is at stake.
func (p *plan) goesInside(dest, from string, isFolder bool) bool {
	place, guarded := p.placeOf(dest)
	if _, inside := p.placeOf(dest + "/" + path.Base(from)); isFolder || !guarded && !inside {
		return isFolder
	}
	info, err := os.Stat(dest)
	return err == nil && info.IsDir() || guarded && place.Holds != host.OfServers && filepath.ToSlash(place.Path) == dest && path.Base(from) != path.Base(dest)
}

// matches expands a pattern of files on the disk, if they go to a host's place.
func (p *plan) matches(from, dest string) []string {
	if _, guarded := p.placeOf(dest); guarded && strings.ContainsAny(from, "*?[") {
		if c, inside := p.holds(from); c.from == from && len(inside) == 0 && len(p.puts) == len(p.writes) {
			if found, _ := filepath.Glob(from); len(found) > 0 {
				return strings.Split(filepath.ToSlash(strings.Join(found, "\x00")), "\x00")
			}
		}
	}
	return []string{from}
}
