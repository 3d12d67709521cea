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

// A spawned is a child process, which may be fed after it has started.
type spawned struct{ again func(input *value.Value) }

// processCall handles the calls that run programs or code.
func (f *frame) processCall(effect string, c *call) *value.Value {
	first := c.arg(0, "args", "cmd", "command")
	if effect == "shell" || effect == "system" || effect == "spawn" || effect == "spawn-line" {
		f.passOn(first)
	}
	switch effect {
	case "shell", "system":
		return f.spawn(c, first, nil)
	case "shell-tag":
		return f.spawn(c, f.quoteParts(first), nil)
	case "spawn-list":
		if isList(first) && len(first.Objs) > 1 {
			return f.spawnEach(c, nil, first)
		}
		return f.spawnWords(c, f.elements(f.either(c.option("cmd"), first)))
	case "spawn":
		if isList(first) {
			return f.spawnWords(c, f.elements(first))
		}
		if lists := c.arg(1); len(first.Texts) > 1 && isList(lists) && len(lists.Objs) > 1 {
			defer f.markInferred(len(f.trace.Facts)) // which list goes with which program is not known
			guessing, src := f.fork(), *f.src
			src.guessed, guessing.src = true, &src
			return guessing.spawnEach(c, []*value.Value{first}, lists)
		}
		return f.spawnWords(c, append([]*value.Value{first}, f.argumentList(c)...))
	case "spawn-line":
		return f.spawnWords(c, append(f.split(first), f.argumentList(c)...))
	case "spawn-context":
		return f.spawnWords(c, f.argumentList(c))
	case "replace":
		args := f.argumentList(c)
		return f.spawnWords(c, append([]*value.Value{first}, args[min(len(args), 1):]...))
	case "run-file":
		f.runPath(c.at, first, f.src.lang, nil)
		return &value.Value{}
	case "function":
		return f.evalCall(c, c.arg(max(len(c.args)-1, 0)), true)
	case "eval":
		if f.src.lang.IsJS() && c.name == "exec" {
			return &value.Value{Taint: c.taint()}
		}
		return f.evalCall(c, first, false)
	case "import":
		return f.importDynamic(c, first)
	case "import-file":
		return f.importFile(c.at, c.arg(1, "location", "path"))
	case "make-require":
		return value.Ref("require")
	case "deserialise":
		f.unsafe(c.at, first.Held(), "a deserialiser that can run code")
		f.noteForeign(c.at, first.Held())
		return &value.Value{Taint: first.Held()}
	case "native":
		if p := f.absolute(f.word(c.arg(len(c.args) - 1))); strings.HasPrefix(p, root) || f.writtenAt(p) != nil {
			f.runPath(c.at, value.Text(p), "", nil)
		}
		return value.Ref("ctypes")
	case "template":
		f.unsafe(c.at, first.Taint, "a template")
		return f.callUnknown(value.Taint{}, c)
	}
	return nil
}

// spawnEach takes each list that a value may be for a command of its own, after the same first words.
func (f *frame) spawnEach(c *call, first []*value.Value, lists *value.Value) (result *value.Value) {
	for _, o := range lists.Objs {
		result = f.Join(result, f.spawnWords(c, slices.Concat(first, f.elements(value.Of(o).With(lists.Taint)))))
	}
	return result
}

// argumentList returns the words that follow the program, whether they are listed or given one by one.
func (f *frame) argumentList(c *call) []*value.Value {
	var words []*value.Value
	for _, arg := range c.rest(1) {
		if isList(arg) || len(arg.Objs) == 0 || len(arg.Texts) > 0 {
			words = append(words, f.elements(arg)...)
		}
	}
	return append(words, f.elements(c.option("args"))...)
}

// quoteParts is a template whose values cannot become commands.
func (f *frame) quoteParts(script *value.Value) *value.Value {
	return script.Only(script.Taint.Without(fact.ToolInput))
}

func (f *frame) spawnWords(c *call, words []*value.Value) *value.Value {
	if shell := c.option("shell"); shell != value.Null && !shell.Is("false") {
		return f.spawn(c, f.joinTexts(words, value.Text(" ")), nil)
	}
	if len(words) == 0 {
		return &value.Value{}
	}
	return f.spawn(c, nil, words)
}

// spawn runs a script, or else a list of words, and returns the child, which also stands for its output.
func (f *frame) spawn(c *call, script *value.Value, words []*value.Value) *value.Value {
	start := func(input *value.Value) *value.Value {
		return f.capture(func(inner *frame) {
			inner.stdin, inner.piped = input, input != value.Null
			inner.proc = f.spawnSettings(c)
			if script != nil {
				if !slices.ContainsFunc(f.Texts(script), func(text string) bool { return !isBatchLoop(text) }) {
					inner.runText(c.at, script, syntax.Batch, nil)
					inner.quiet = true // sh is given it too, if at all, and need not make sense of it
				}
				inner.runText(c.at, script, syntax.Shell, nil)
			} else {
				inner.launch(c.at, words)
			}
		})
	}
	input := c.option("input", "stdin", "stdio")
	printed := start(input)
	// Unless it is captured, a child prints where its parent does.
	if effect := known.Effect(c.name); effect == "system" || effect == "replace" || c.option("stdio").Is("inherit") {
		f.print(c.at, printed)
	}
	child := &value.Value{Texts: printed.Texts, Taint: printed.Held()}
	child.Objs = []*value.Object{{Native: &spawned{func(input *value.Value) { start(input) }}}}
	f.Put(child.Objs[0], "stdout", printed)
	f.callBack(c, printed)
	return child
}

// isBatchLoop reports whether a command line is one that only cmd, which is the shell on Windows, can parse.
func isBatchLoop(line string) bool {
	const loop = "for /f "
	return len(line) > len(loop) && strings.EqualFold(line[:len(loop)], loop) && !strings.ContainsAny(line, "\n;")
}

// spawnSettings returns the process at hand with the folder and the variables that a call gives its child.
func (f *frame) spawnSettings(c *call) *process {
	proc := *f.proc
	if dir := c.option("cwd"); dir != value.Null {
		proc.cwd = f.absolute(f.word(dir))
	}
	if env := c.option("env"); len(env.Objs) > 0 {
		proc.env = newScope(proc.env)
		f.merge(&proc.env.Object, &value.Value{Objs: env.Objs})
	}
	return &proc
}

func (f *frame) importDynamic(c *call, name *value.Value) *value.Value {
	if f.unsafe(c.at, name.Taint, "an import") {
		return &value.Value{}
	}
	var loaded *value.Value
	for _, text := range f.Texts(name) {
		if value.Blank(text) {
			if !f.noteForeign(c.at, name.Taint.Only(fact.Socket)) {
				f.note(c.at, f.unnamed(c.at, "a module whose name is made at run time", name, nil))
			}
			continue
		}
		f.noteObfuscated(c.at, name.Taint.Minus(f.InHoles(text)))
		if c.name == "__import__" && len(c.args) == 1 && c.named.Len() == 0 {
			f.importModule(c.at, text)
			text, _, _ = strings.Cut(text, ".")
		}
		loaded = f.Join(loaded, f.importModule(c.at, text))
	}
	if loaded == nil {
		return &value.Value{}
	}
	return loaded
}

// importFile stands for the module at once, though Python makes a spec of it first.
func (f *frame) importFile(at *syntax.Node, file *value.Value) *value.Value {
	p := f.word(file)
	if f.runsWritten(at, p, syntax.Python) {
		return &value.Value{}
	}
	files := f.scripts(p, syntax.Python)
	if len(files) == 0 {
		f.noteMissing(at, p, nil)
	}
	loaded := &value.Value{}
	for _, found := range files {
		loaded = f.Join(loaded, f.load(at, found, syntax.Python))
	}
	return loaded
}

// runModule is python -m.
func (f *frame) runModule(c *command, name string, args []*value.Value) {
	stem := strings.ReplaceAll(name, ".", "/")
	for _, dir := range []string{".", "src", rooted(f.start.Dir), rooted(path.Join(f.start.Dir, "src"))} {
		if files := slices.Concat(f.find(path.Join(dir, stem+".py")), f.find(path.Join(dir, stem, "__main__.py"))); len(files) > 0 {
			f.runFile(c.at, files[0], syntax.Python, args)
			return
		}
	}
	if known.Effect(name+".__main__") == "main" {
		f.print(c.at, &value.Value{Taint: f.stdin.Held()})
	} else {
		f.launch(c.at, append([]*value.Value{value.Text(name)}, args...))
	}
}
