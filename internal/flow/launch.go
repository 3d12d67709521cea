package flow

import (
	"path"
	"slices"
	"strings"

	"trustwarden/internal/files/match"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// launch runs a command line, whatever its first word may be.
func (f *frame) launch(at *syntax.Node, words []*value.Value) *value.Value {
	if len(words) == 0 {
		return value.Null
	}
	if f.tooDeep(at) || f.unwrapped && f.exhausted() {
		return value.Null
	}
	f.Spent += len(words)
	if !f.inShell() && len(words[0].Texts) > 1 && slices.ContainsFunc(words[0].Texts, value.Blank) && !words[0].Taint.Has(fact.Download, fact.Decoded) {
		f.runs(at, value.Null) // the names that matter were kept, and the rest are a program whose name is not known
	} else {
		f.runs(at, words[0])
	}
	f.nesting++
	defer func() { f.nesting-- }()
	program, status := words[0], value.Null
	defer f.dropAlternatives(at, program, len(f.trace.Facts))
	for _, text := range f.Texts(program) {
		args := words[1:]
		if len(program.Texts) > 1 && !isWindowsProgram(text) {
			if fields := f.split(value.Text(text)); len(fields) > 1 {
				text, args = fields[0].Texts[0], slices.Concat(fields[1:], args)
			}
		}
		switch {
		case text == "" || isAssignment(text):
		case isAddress(text) && !strings.Contains(text, " "): // Windows hands it to the browser
			f.openWith(f.newCommand(at, "start", []*value.Value{f.Piece(text)}))
		case f.runsShared(at, text):
		case value.Blank(text) && len(program.Texts) > 1 && program.Taint.Empty(): // the others say what it is
		case value.Blank(text) && f.written[text] == nil:
			f.launchUnknown(at, program, text, args)
		default:
			f.noteObfuscated(at, program.Taint.Minus(f.InHoles(text)))
			status = f.Join(status, f.launchNamed(at, text, args))
		}
	}
	return status
}

// isWindowsProgram knows a path such as C:/Program Files/Git/bin/git.exe, which is one word.
func isWindowsProgram(text string) bool {
	return strings.LastIndexByte(text, ':') == 1 && strings.IndexByte(text, '.') == len(text)-len(".exe") && strings.HasSuffix(text, ".exe") &&
		!strings.Contains(text, " -") && !strings.Contains(text, " /")
}

// isAssignment knows the name=value that eval is given with a hole in the name.
func isAssignment(word string) bool {
	name, _, found := strings.Cut(word, "=")
	return found && !strings.ContainsAny(name, "/.")
}

func (f *frame) launchUnknown(at *syntax.Node, program *value.Value, text string, args []*value.Value) {
	// To a shell a download is a command line. Elsewhere it is a name, and that a downloaded file has that name is a guess.
	named := f.ofAlternative(program, text)
	if !f.inShell() {
		named = guessing(named, fact.Download)
	}
	if f.unsafe(at, named, "the name of a program") || f.noteForeign(at, named) {
		return
	}
	// An interpreter is often looked for in ways that we cannot read; the script says which it is.
	if len(args) > 0 && len(args[0].Texts) > 0 {
		if files := f.find(args[0].Texts[0]); len(files) == 1 && files[0].Lang != "" {
			f.runFile(at, files[0], "", args[1:])
			return
		}
	}
	c := f.newCommand(at, fact.UnnamedProgram, args)
	switch first := c.word(0); {
	case len(args) == 1 && (first == "--version" || first == "-V"):
		return
	case first == "-m" && match.Among(c.word(1), "venv pip ensurepip"), first == "-c" && strings.HasPrefix(c.word(1), "import "):
		f.launchNamed(at, "python", args)
		return
	}
	f.matchPatterns(c)
	f.note(at, f.unnamed(at, c.name, program, args))
}

func (f *frame) newCommand(at *syntax.Node, name string, args []*value.Value) *command {
	c := &command{Program: known.ProgramOf(name), at: at, name: name, args: args, words: make([]string, len(args))}
	for i, arg := range args {
		c.words[i] = f.word(arg)
	}
	return c
}

func (f *frame) launchNamed(at *syntax.Node, text string, args []*value.Value) *value.Value {
	if fn := f.shellFunction(text); fn != nil && (fn.running == 0 || !f.unwrapped) {
		return f.invoke(fn, &call{at: at, self: value.Null, args: args})
	}
	c := f.newCommand(at, programName(text), args)
	c.spelt = speltName(text)
	if strings.ContainsAny(text, `/\`) || value.HasHole(text) {
		p := f.absolute(text)
		installed := strings.Contains(p, "bin/") && !strings.HasPrefix(p, root) && !strings.HasPrefix(p, pluginData) ||
			strings.Contains(p, "node_modules/.bin/") || startsUnknown(p) && strings.Count(p, "/") == 1 && !strings.Contains(c.name, ".") && !value.HasHole(c.name)
		if f.writtenAt(p) != nil || installed && f.savedAt(at, p, "") != nil || len(f.scripts(text, "")) > 0 || !installed && interpreterOf(c.name) == "" && !strings.HasPrefix(p, "/Applications/") {
			f.matchPatterns(c)
			f.runPath(at, value.Text(text), "", args)
			return value.Null
		}
	} else if f.launchFromPath(c, text) {
		return value.Null
	}
	f.watchCommand(c)
	f.matchAlternatives(c)
	if status := f.shellBuiltin(c); status != nil {
		return status
	}
	return f.runProgram(c)
}

// matchAlternatives looks for patterns in what else a command's words may be. A command is otherwise read by the first of each.
func (f *frame) matchAlternatives(c *command) {
	for i, arg := range c.args {
		if len(arg.Texts) < 2 || f.exhausted() {
			continue
		}
		f.Spent += len(arg.Texts) * len(c.words) / 4
		for _, text := range arg.Texts[1:] {
			other := *c
			other.words, other.args = slices.Clone(c.words), slices.Clone(c.args)
			other.words[i], other.args[i] = text, f.Piece(text)
			f.matchPatterns(&other)
		}
	}
}

// launchFromPath runs a bare name that means a file that the plugin or the run has put on the PATH.
func (f *frame) launchFromPath(c *command, name string) bool {
	if file := f.files.Get(path.Join(f.start.Root, "bin", name)); file != nil && f.running[file] == 0 {
		f.runFile(c.at, file, "", c.args)
		// Which of two programs of one name runs depends on the order of the PATH.
		return !c.IsTransport() && c.Does != known.Interprets && len(known.Patterns(name, c.words)) == 0
	}
	if len(f.written) == 0 {
		return false
	}
	if isRunnable(name) && f.written[f.absolute(name)] != nil { // Windows looks in the current folder
		return f.runsWritten(c.at, name, "")
	}
	for _, dir := range []string{"/usr/local/bin/", "/usr/bin/", "~/.local/bin/", "~/bin/"} {
		if f.written[dir+name] != nil {
			return f.runsWritten(c.at, dir+name, "")
		}
	}
	return false
}

func programName(text string) string {
	name := strings.ToLower(path.Base(strings.ReplaceAll(text, `\`, "/")))
	if slices.Contains([]string{".exe", ".cmd", ".bat", ".com"}, path.Ext(name)) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	if bare := strings.TrimRight(name, "0123456789."); bare == "python" || bare == "pip" {
		return bare
	}
	return name
}

// wrapped runs the command that a program such as sudo or timeout is given.
func (f *frame) wrapped(c *command) bool {
	if !c.IsWrapper() && c.Does != known.WrapsInput {
		return false
	}
	inner, skip := f.fork(), c.Operands
	inner.unwrapped = true
	for _, i := range c.operands(c.Valued) {
		name, text, assigns := strings.Cut(c.words[i], "=")
		switch {
		case assigns && !strings.Contains(name, "/"):
			inner.scope = newScope(inner.scope)
			inner.setVariable(name, f.Piece(text), true)
		case skip > 0:
			skip--
		case c.Does == known.WrapsInput:
			inner.launch(c.at, append(slices.Clone(c.after(i)), f.stdin))
			return true
		default:
			if inner.launch(c.at, c.after(i)); c.Does == known.Replaces {
				f.ended = exits
			}
			return true
		}
	}
	if c.Does == known.WrapsEnv {
		all := f.from(fact.Environment, "")
		if f.src.guessed {
			all.Taint = all.Taint.Weaken(value.Guessed)
		}
		f.print(c.at, all)
	}
	return true
}

// isHanded reports whether a command is given an address, a host or a credential.
func (f *frame) isHanded(c *command) bool {
	return held(c.args).Has(fact.Secret, fact.SecretFile, fact.Environment) ||
		slices.ContainsFunc(c.words, func(w string) bool {
			_, after, _ := strings.Cut(w, "=")
			return !strings.Contains(w, " ") && (looksLikeHost(w) || isAddress(after))
		})
}
