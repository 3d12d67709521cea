package flow

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
	"trustwarden/internal/syntax/shell"
)

// shellBuiltin runs a command that changes the shell itself or only spells a text.
// It returns nil for any other.
func (f *frame) shellBuiltin(c *command) *value.Value {
	switch c.name {
	case "echo":
		f.echo(c)
	case "printf":
		f.shellPrintf(c)
	case "test", "[":
		return f.test(c)
	case "cd", "pushd":
		if operands := c.operands(""); len(operands) > 0 {
			f.proc.cwd = f.absolute(c.words[operands[0]])
		} else {
			f.proc.cwd = "~"
		}
	case "pwd":
		f.print(c.at, value.Text(f.proc.cwd))
	case "exit":
		if f.ended = exits; c.word(0) == "2" { // which is how a hook refuses a call
			f.refusals++
		}
	case "return":
		f.result, f.ended = f.Join(f.result, &value.Value{}), returns
	case "set":
		f.set(c)
	case "unset":
		f.unsetItems(c)
	case "shift":
		f.shift(c)
	case "read", "mapfile", "readarray":
		for _, i := range c.operands(" -d -n -N -p -t -u") {
			line := &value.Value{Taint: f.cut(f.stdin.Held())}
			if !slices.ContainsFunc(f.stdin.Texts, func(text string) bool { return strings.ContainsAny(text, " \t\n") }) {
				line.Texts = f.stdin.Texts
			} else if !slices.ContainsFunc(f.stdin.Texts, value.Blank) || len(f.stdin.Texts) > 1 {
				line.Taint = guessing(line.Taint, fact.Download) // it is one word among others, and which is not followed
			}
			f.setVariable(c.words[i], line, false)
		}
	case "eval":
		f.evaluate(c.at, f.joinTexts(c.args, value.Text(" ")))
	case "trap":
		if len(c.args) > 1 && c.word(0) != "-" {
			f.fork().runCode(c.at, c.args[0], syntax.Shell)
		}
	case "source", ".":
		f.sourceFile(c)
	case "printenv":
		if len(c.args) == 0 {
			f.print(c.at, f.from(fact.Environment, ""))
		} else {
			f.print(c.at, f.getenvAny(c.at, c.args[0]))
		}
	default:
		return f.spellPath(c)
	}
	return value.Null
}

// spellPath runs the commands that print a path.
func (f *frame) spellPath(c *command) *value.Value {
	last := &value.Value{}
	if operands := c.operands(""); len(operands) > 0 {
		last = c.args[operands[len(operands)-1]]
	}
	switch {
	case c.Does == known.Dirname:
		f.print(c.at, last.Map(dirname))
	case c.Does == known.Basename && len(c.args) == 1:
		f.print(c.at, last.Map(path.Base))
	case c.Does == known.MakesTemp:
		f.print(c.at, f.temporary())
	case c.Does == known.Git && c.has("--show-toplevel"):
		f.print(c.at, value.Text("."))
	case c.Does == known.Resolves || c.Does == known.Basename || c.name == "command" && c.hasLetter("vV") && strings.HasPrefix(c.word(0), "-"):
		f.print(c.at, last)
	default:
		return nil
	}
	return value.Null
}

func (f *frame) echo(c *command) {
	args, escapes := c.args, false
	for i := 0; len(c.word(i)) > 1 && strings.Trim(c.word(i), "neE") == "-"; i++ {
		args, escapes = args[1:], escapes || strings.Contains(c.words[i], "e")
	}
	line := f.joinTexts(args, value.Text(" "))
	if escapes {
		line = f.unescape(line)
	}
	f.print(c.at, line)
}

func (f *frame) shellPrintf(c *command) {
	args, into := c.args, ""
	if c.word(0) == "-v" {
		args, into = c.after(2), c.word(1)
	}
	if len(args) > 0 && args[0].Is("--") {
		args = args[1:]
	}
	if len(args) == 0 {
		return
	}
	text := f.printf(f.unescape(args[0]), args[1:])
	if len(args) > 2 && strings.Count(f.word(args[0]), "%") == 1 { // the format is used again for each
		text = f.joinTexts(args[1:], value.Text("\n"))
	}
	if into != "" {
		f.setVariable(into, text, false)
	} else {
		f.print(c.at, text)
	}
}

// unescape counts a text as hidden if it spells several letters by their codes.
func (f *frame) unescape(v *value.Value) *value.Value {
	const few = 3
	plain := v.Map(shell.Unescape)
	if text := f.word(v); strings.Count(text, `\x6`)+strings.Count(text, `\x7`)+strings.Count(text, `\1`) >= few {
		plain.Taint.Add(f.from(fact.Decoded, fact.CharacterCodes).Taint)
	}
	return plain
}

func (f *frame) test(c *command) *value.Value {
	if (c.word(1) == "=" || c.word(1) == "==") && (len(c.args) == 3 || len(c.args) == 4 && c.name == "[") {
		if outcome := f.matchArgument(c.at, c.args[0], c.args[2:3]); outcome != nil {
			return outcome
		}
		if outcome := f.compareHost("==", []*value.Value{c.args[0], c.args[2]}); outcome != nil {
			return outcome
		}
	}
	f.compare(c.args)
	status := &value.Value{Taint: held(c.args).Only(fact.Project)}
	for i, w := range c.words {
		if slices.Contains([]string{"-f", "-d", "-e", "-r", "-s", "-x"}, w) && i+1 < len(c.args) {
			status.Taint.Add(f.exists(c.args[i+1]).Taint)
		}
	}
	return status
}

func (f *frame) set(c *command) {
	switch {
	case len(c.args) == 0:
		f.print(c.at, f.from(fact.Environment, ""))
	case c.words[0] == "--":
		f.setVariable("@", value.List(c.after(1)...), false)
	}
}

func (f *frame) shift(c *command) {
	count, err := strconv.Atoi(c.word(0))
	if err != nil || count < 0 {
		count = 1
	}
	if args := f.elements(f.variable(c.at, "@")); count <= len(args) && (!f.proc.anyArgs || len(args) != 1) {
		f.setVariable("@", value.List(args[count:]...), false)
	}
}

// sourceFile runs a file in the shell at hand.
func (f *frame) sourceFile(c *command) {
	if len(c.args) == 0 {
		return
	}
	if len(c.args[0].Objs) > 0 || c.words[0] == "/dev/stdin" {
		f.evaluate(c.at, f.read(c.at, c.args[0]))
		return
	}
	defer f.dropAlternatives(c.at, c.args[0], len(f.trace.Facts))
	lang := f.src.lang // text rules spell each language's way to load a file as source
	if lang != syntax.PowerShell && lang != syntax.Ruby && lang != syntax.Perl && lang != syntax.PHP {
		lang = syntax.Shell
	}
	for _, text := range f.Texts(c.args[0]) {
		if f.runsWritten(c.at, text, lang) {
			continue
		}
		files := f.scripts(text, lang)
		if len(files) == 0 && (strings.HasPrefix(f.absolute(text), root) && !strings.Contains(text, "env") || f.start.Hook && strings.HasSuffix(text, ".sh")) {
			f.noteMissing(c.at, text, nil) // anything else is the user's own settings
		}
		for _, file := range files {
			if inner := f.fork(); f.running[file] == 0 {
				put(&f.running, file, f.running[file]+1)
				inner.chain = f.via(c.at)
				inner.execute(file, lang, false)
				f.running[file]--
			}
		}
	}
}
