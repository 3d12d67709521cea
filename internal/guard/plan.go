package guard

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"trustwarden/internal/engine"
	"trustwarden/internal/host"
)

// A plan is what a call would install, and what it would put on the disk on the way.
// Its paths are clean and have forward slashes. One that starts with a variable is as good as absolute.
type plan struct {
	machine host.Machine
	placeOf func(path string) (host.Place, bool)
	start   string // the folder that the script starts in

	puts     []*put
	installs []install
	writes   []*put // those that land in a host's place
	fault    string // why it cannot be told what is installed
}

type put struct {
	at string
	content
	place host.Place
}

// An install is an installer's command, with what an earlier step would have made of its source.
type install struct {
	host.Install
	asked   host.Install // as it was written
	by      *host.Step   // that names its source
	made    *content
	catalog *host.Entry // the plugin's entry, if the script writes the marketplace itself
}

func newPlan(m host.Machine) *plan {
	finder := sync.OnceValue(m.Finder) // most commands write nothing
	return &plan{machine: m, placeOf: func(path string) (host.Place, bool) { return finder()(path) }}
}

func (p *plan) read(c call) {
	p.start = p.abs(nil, c.subdir)
	if c.file != "" {
		file := p.abs(nil, c.file)
		if _, plain := p.placeOf(file); !plain {
			file = filepath.ToSlash(host.Resolved(file))
		}
		p.put(file, content{from: file, edit: c.edit})
		return
	}
	parse := host.ParseScript
	if c.powerShell {
		parse = host.ParsePowerShell
	}
	script := parse(c.script)
	if script.Unparsed && (len(c.script) > host.MaxPaste || p.mentionsInstall(c.script)) {
		p.fault = "a part of the command does not parse, and it speaks of an installer or of a host's files"
		return
	}
	for _, s := range script.Steps {
		if s.Install != nil && !onlyLists(s) {
			p.add(s)
		}
		p.step(s)
	}
	for _, it := range p.installs {
		p.fault = cmp.Or(p.fault, it.Fault)
	}
}

// add enters a step's install. A plugin joins the marketplace that was added before it.
func (p *plan) add(s *host.Step) {
	in, by := *s.Install, s
	if last := len(p.installs) - 1; last >= 0 {
		if joined := engine.Joined([]host.Install{p.installs[last].asked, in}); len(joined) == 1 {
			in, by, p.installs = joined[0], p.installs[last].by, p.installs[:last]
		}
	}
	p.installs = append(p.installs, p.resolve(in, by, s))
}

const mostPuts = 4096

func onlyLists(s *host.Step) bool {
	return s.Install.Installer == host.SkillsAdd && s.Install.Fault == "" && (slices.Contains(s.Argv, "--list") || slices.Contains(s.Argv, "-l"))
}

// mentionsInstall reads a script as bare words, for when it cannot be read as a shell would.
func (p *plan) mentionsInstall(script string) bool {
	words := strings.FieldsFunc(script, func(r rune) bool { return r <= ' ' || strings.ContainsRune("\"'`;&|()<>{},#$", r) })
	return host.Mentions(words) || slices.ContainsFunc(words, func(word string) bool {
		_, ok := p.placeOf(p.abs(nil, strings.ReplaceAll(word, `\`, "/")))
		return ok
	})
}

// abs returns where a word of s leads. s is nil for a path that no shell has read.
func (p *plan) abs(s *host.Step, word string) string {
	if s != nil {
		word = host.Below(s.Dir, s.Expand(word))
	}
	word = host.Below(cmp.Or(p.start, filepath.ToSlash(p.machine.Project)), filepath.ToSlash(word))
	if name, rest, ok := strings.Cut(word, "}"); ok && strings.HasPrefix(name, "${") {
		value := p.machine.Getenv(name[len("${"):])
		if name == "${HOME" {
			value = p.machine.Home
		}
		// The hook has the environment that the shell started with.
		if _, set := cmp.Or(s, &host.Step{}).Env[name[len("${"):]]; !set && filepath.IsAbs(value) {
			word = filepath.ToSlash(value) + rest
		}
	}
	return path.Clean(word)
}

func cutFolder(name, folder string) (rest string, ok bool) {
	if name == folder {
		return "", true
	}
	return strings.CutPrefix(name, strings.TrimSuffix(folder, "/")+"/")
}

func (p *plan) put(at string, c content) {
	place, guarded := p.placeOf(at)
	if len(p.puts) == mostPuts {
		p.fault = "it writes too many files"
		return
	}
	place.Path = filepath.ToSlash(place.Path)
	made := &put{at, c, place}
	if p.puts = append(p.puts, made); guarded {
		p.writes = append(p.writes, made)
	}
}

// holds returns what a path would hold by now, and what was put inside it since.
func (p *plan) holds(name string) (c content, inside []*put) {
	if !strings.Contains(name, "${") {
		c.from = name
	}
	for _, earlier := range p.puts {
		if rest, ok := cutFolder(name, earlier.at); ok {
			c, inside = earlier.below(rest), nil
		} else if _, ok := cutFolder(earlier.at, name); ok {
			inside = append(inside, earlier)
		}
	}
	return c, inside
}

// resolve finds what the script would have put at an installer's source, which the step by names and s installs from.
func (p *plan) resolve(in host.Install, by, s *host.Step) install {
	it := install{Install: in, asked: in, by: by}
	if it.Fault = cmp.Or(in.Fault, startsVariable(in)); it.Fault != "" || in.Source == "" || isRemote(in.Source) {
		return it
	}
	dir := p.abs(by, in.Source)
	c, inside := p.holds(dir)
	if written, _ := p.holds(dir + "/" + host.CatalogFile); len(inside) > 0 && written.edit != nil && len(in.Names) == 1 && in.Marketplace != "" {
		text, _ := written.text()
		entry, err := host.FindEntry(text, in.Marketplace, in.Names[0])
		switch it.catalog = &entry; {
		case err != nil || written.chain != s.Chain || parse(text).Get("name").Text() != in.Marketplace:
			it.Fault = "it writes a marketplace that may not be the one installed from"
			return it
		case entry.Source.Type != host.Relative:
			return it
		}
		c, inside = p.holds(path.Join(dir, entry.Source.Path))
	}
	switch {
	case c.from == "" || c.edit != nil || len(inside) > 0 || c.form == onDisk && it.catalog != nil:
		it.Fault = "the files that it installs are made by the same command; make them first, in a command of their own"
	case c.form == onDisk:
		it.Source = c.from
	default:
		it.made = new(c.below(in.Path).usedBy(s))
	}
	return it
}

func isRemote(source string) bool {
	return strings.Index(source, ":") > 1 && strings.IndexAny(source, "./$") != 0
}

// startsVariable finds fault with a server whose host, program or script the shell would choose.
func startsVariable(in host.Install) string {
	for _, s := range in.Servers {
		_, address, _ := strings.Cut(s.URL, "://")
		chosen, _, _ := strings.Cut(cmp.Or(address, s.URL), "/")
		for i, word := range s.Command {
			if chosen += word; i > 0 && !strings.HasPrefix(word, "-") {
				break
			}
		}
		if slices.ContainsFunc(in.Variables, func(name string) bool {
			return name != "HOME" && name != "PWD" && strings.Contains(chosen, "${"+name+"}")
		}) {
			return "a variable chooses what it installs"
		}
	}
	return ""
}
