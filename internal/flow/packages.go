package flow

import (
	"path"
	"slices"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// packageTool runs a package manager's or a container engine's command, and reports whether c is one.
func (f *frame) packageTool(c *command) bool {
	operands := c.operands(" --prefix -C --cwd --dir --directory --project -w --filter")
	verb, next := "", 0
	if len(operands) > 0 {
		verb, next = c.words[operands[0]], operands[0]+1
	}
	rest := func(from int) *command { return f.newCommand(c.at, c.name, c.after(from)) }
	switch known.Subcommand(c.name, verb) {
	case known.RunsPackage:
		if c.Does == known.RunsPackage {
			next = 0
		}
		f.runPackage(rest(next))
	case known.RunsTool:
		f.runPackage(rest(next + 1))
	case known.RunsInProject:
		f.within(c).runInProject(rest(next))
	case known.RunsScript:
		f.within(c).runPackageScript(rest(next))
	case known.RunsOwnScript:
		f.within(c).runPackageScript(rest(next - 1))
	case known.RunsGo:
		f.runGo(rest(next))
	case known.RunsImage:
		return f.containerCommand(c)
	default:
		return false
	}
	return true
}

// within returns a frame in the folder that a package manager is told to work in.
func (f *frame) within(c *command) *frame {
	inner, proc := f.fork(), *f.proc
	if dir := c.valueOf("--prefix", "-C", "--cwd", "--dir", "--directory"); dir != nil {
		proc.cwd = f.absolute(f.word(dir))
	}
	inner.proc = &proc
	return inner
}

const runnerOptions = " -p --package --from --with --spec --python --index-url --index --extra --group --env-file --directory --project --with-requirements --registry --cwd"

// runPackage is npx and its kin.
func (f *frame) runPackage(c *command) {
	_, l := launcherOf(c)
	operands := c.operands(l.valued())
	if script := c.valueOf("-c", "--call"); script != nil && c.word(0) == "-c" {
		f.runText(c.at, script, syntax.Shell, nil)
		return
	}
	if len(operands) == 0 {
		return
	}
	first := operands[0]
	own := f.newCommand(c.at, c.name, c.args[:first])
	specs := f.settingsOf(own, l.instead)
	if len(specs) == 0 {
		specs = []string{c.words[first]}
	}
	for _, spec := range append(specs, f.settingsOf(own, l.besides)...) {
		if name, version := splitVersion(spec); !strings.HasPrefix(spec, root) && !strings.HasPrefix(spec, ".") {
			found := fact.Fact{Kind: fact.Fetches, Subject: spec, Pinned: isExact(version), Detail: pinnedForm(spec, name, c.Pin), Launch: f.launchOf(own, spec)}
			found.Offline = own.has("--no-install", "--no", "--offline") || version == "" && (known.Formatter(name) || f.packages.Locked(name))
			f.noteFetch(c.at, found)
		}
	}
	program, _ := splitVersion(c.words[first])
	inner := f.newCommand(c.at, programName(program), c.after(first+1))
	if f.matchPatterns(inner); interpreterOf(inner.name) != "" {
		f.interpret(inner)
	}
}

func (f *frame) noteFetch(at *syntax.Node, found fact.Fact) {
	if found.Detail = display(found.Detail); found.Pinned || value.HasHole(found.Subject) {
		found.Detail = ""
	}
	if value.Blank(found.Subject) {
		found.Subject = "a package that is chosen at run time"
	}
	f.act()
	f.requested = f.requested || !f.idle && f.guards == 0
	f.note(at, found)
}

func splitVersion(spec string) (name, version string) {
	if at := strings.IndexAny(spec[min(len(spec), 1):], "@=<>~"); at >= 0 && !strings.Contains(spec, "://") {
		return spec[:at+1], strings.TrimLeft(spec[at+1:], "@=")
	}
	return spec, ""
}

func isExact(version string) bool {
	version = strings.TrimPrefix(version, "v")
	return strings.Count(version, ".") >= 2 && version[0] >= '0' && version[0] <= '9' && !strings.ContainsAny(version, "x*,<> ") && !value.HasHole(version)
}

// runInProject is uv run and its kin, which run a command or a script among a project's packages.
func (f *frame) runInProject(c *command) {
	operands := c.operands(runnerOptions)
	if len(operands) == 0 {
		return
	}
	first := operands[0]
	own := f.newCommand(c.at, c.name, c.args[:first])
	if with := own.valueOf("--with"); with != nil {
		name, version := splitVersion(f.word(with))
		f.noteFetch(c.at, fact.Fact{Kind: fact.Fetches, Subject: f.word(with), Pinned: isExact(version), Detail: name + "==<version>", Offline: own.has("--offline")})
	}
	inner := f.within(own)
	switch {
	case own.has("-m", "--module"):
		inner.runModule(c, c.words[first], c.after(first+1))
	case strings.HasSuffix(c.words[first], ".py") || own.has("--script"):
		for _, file := range inner.find(c.words[first]) {
			if _, rest, ok := strings.Cut(file.Text, "\n# dependencies = ["); ok && !strings.HasPrefix(rest, "]") {
				f.noteFetch(c.at, fact.Fact{Kind: fact.Fetches, Subject: "the dependencies of " + path.Base(file.File), Offline: own.has("--offline")})
			}
		}
		inner.runScript(c, syntax.Python, first)
	default:
		inner.launch(c.at, c.after(first))
	}
}

func (f *frame) runPackageScript(c *command) {
	operands := c.operands(runnerOptions)
	if len(operands) == 0 {
		return
	}
	f = f.within(c)
	name := c.words[operands[0]]
	dir, inside := unrooted(f.proc.cwd)
	if !inside {
		dir = f.start.Dir
	}
	if _, ok := f.packages.Script(dir, name); !ok || !inside && f.start.Hook {
		if c.name == "bun" && strings.ContainsAny(name, "./") {
			f.runPath(c.at, c.args[operands[0]], syntax.TypeScript, c.after(operands[0]+1))
		} else {
			f.note(c.at, fact.Fact{Kind: fact.Opaque, Subject: c.name})
		}
		return
	}
	for _, name := range []string{"pre" + name, name, "post" + name} {
		script, ok := f.packages.Script(dir, name)
		if once := (noted{kind: fact.Starts, Place: fact.Place{File: script.File}, subject: name}); ok && isNew(&f.noted, once) { // scripts can call each other in a ring
			inner := f.child(c.at, "", nil)
			inner.chain, inner.proc.cwd = f.via(c.at), rooted(script.Dir)
			inner.src = &source{file: script.File, line: script.Line, lang: syntax.Shell}
			inner.inline(nil, script.Script, syntax.Shell, 0)
		}
	}
}

func (f *frame) runGo(c *command) {
	operands := c.operands(" -tags -ldflags -C")
	if len(operands) == 0 {
		return
	}
	target := c.words[operands[0]]
	if name, version := splitVersion(target); version != "" {
		f.noteFetch(c.at, fact.Fact{Kind: fact.Fetches, Subject: target, Pinned: isExact(version), Detail: name + "@<version>"})
		return
	}
	if !strings.HasSuffix(target, ".go") {
		target += "/*.go"
	}
	if files := f.find(target); len(files) > 0 {
		f.runFile(c.at, files[0], syntax.Go, nil)
	} else {
		f.noteMissing(c.at, target, nil)
	}
}

// install is a command that fetches packages or a repository without running them at once.
func (f *frame) install(c *command, pattern known.Pattern) {
	var specs []string
	for _, i := range c.operands(" -r --requirement -c --prefix --target -t --index-url -i --python --depth -b --branch --cwd -C --directory --group --extra") {
		if w := c.words[i]; (isRunnable(w) || path.Ext(w) != "" && f.written[f.absolute(w)] != nil) && f.noteForeign(c.at, f.savedTaint(w)) {
			return
		} else if !slices.Contains(pattern.Words, w) && !strings.HasPrefix(w, ".") && !isAbsolute(w) {
			specs = append(specs, w)
		}
	}
	if c.has("--help", "--dry-run", "--offline", "--no-index") || c.Does == known.Git && len(specs) == 0 {
		return
	}
	for _, index := range f.settingsOf(c, known.IndexSettings()) {
		if host := known.HostOf(index); isAddress(index) && known.Suspect("https://"+host) != "" {
			f.request(c.at, pattern.String(), &remote{address: value.Text("https://" + host)}, value.Taint{})
		}
	}
	if len(specs) == 0 {
		frozen := c.has("ci", "--frozen-lockfile", "--frozen", "--locked", "--immutable", "--require-hashes")
		f.noteFetch(c.at, fact.Fact{Kind: fact.Fetches, Subject: "dependencies (" + pattern.String() + ")", Pinned: frozen})
		return
	}
	if c.Does == known.Git {
		f.contact(c, "git clone")
		// A manual that says to clone and build is describing an install; a script does it.
		if dir := strings.TrimSuffix(path.Base(specs[0]), ".git"); isAddress(specs[0]) && !f.start.Quoted {
			if last := c.word(len(c.words) - 1); last != specs[0] && !strings.HasPrefix(last, "-") && c.word(len(c.words)-2) == specs[0] {
				dir = last
			}
			f.unpack(value.Text(dir), f.from(fact.Download, known.HostOf(specs[0])).Taint)
		}
		specs = specs[:1]
	}
	for _, spec := range specs {
		found := fact.Fact{Kind: fact.Fetches, Subject: spec, Installer: pattern.String(), Address: value.Fill(spec, '*')}
		name, version := splitVersion(spec)
		switch found.Pinned = isExact(version); {
		case isAddress(spec) || c.Does == known.Git:
			found.Subject = strings.TrimPrefix(known.HostOf(spec)+"/"+path.Base(spec), "/") // an address can hold a password
		case c.Pin != "":
			found.Detail = name + c.Pin + "<version>"
		}
		f.noteFetch(c.at, found)
	}
}
