package guard

import (
	"cmp"
	"path"
	"slices"
	"strings"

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
			p.writesUnknown(s, a.Operands)
		}
	case "sponge", "degit", "copy-item", "move-item", "set-content", "add-content", "out-file", "tee-object", "invoke-webrequest", "iwr",
		"invoke-restmethod", "irm", "expand-archive", "copy", "move", "xcopy", "robocopy":
		p.writesUnknown(s, s.Argv[1:])
	case "npx":
		if at := slices.Index(s.Argv, "degit"); at > 0 {
			p.writesUnknown(s, s.Argv[at+1:])
		}
	}
}

// writesUnknown is for a program that we do not follow: any of its words may name a file that it writes.
func (p *plan) writesUnknown(s *host.Step, words []string) {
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
