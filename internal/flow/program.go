package flow

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"trustwarden/internal/files/match"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// runProgram follows a program that is not the candidate's own by its kind of behaviour.
// It returns what the program's status depends on.
func (f *frame) runProgram(c *command) *value.Value {
	f.noteStarted(c)
	if f.matchPatterns(c) || f.wrapped(c) || f.interpret(c) || f.packageTool(c) || f.transfer(c) {
		return value.Null
	}
	f.smuggled(c)
	switch c.Does {
	case known.Silent, known.Aliases:
		if c.name == "touch" && !f.inText() && f.src.lang != syntax.Dockerfile { // by no path, since it makes no folder the candidate's own
			f.note(c.at, fact.Fact{Kind: fact.Writes, Subject: "empty files", Narrow: true})
		}
	case known.Removes:
		f.removeFiles(c)
	case known.Copies:
		f.copyFiles(c)
	case known.Tees:
		for _, i := range c.operands("") {
			f.write(c.at, c.args[i], f.stdin)
		}
		f.print(c.at, f.stdin)
	case known.Finds:
		return f.findFiles(c)
	case known.Checksum, known.WeakChecksum:
		f.checksum(c)
	case known.Screenshot:
		if len(c.args) > 0 {
			f.write(c.at, c.args[len(c.args)-1], f.from(fact.Private, screenshot))
		}
	case known.Endless:
		f.print(c.at, value.Ref(endlessDevice))
	case known.Permits:
		f.permit(c)
	case known.Opens:
		f.openWith(c)
	case known.Installs:
		f.installFile(c)
	case known.Compiles:
		f.compile(c)
	case known.AppleScript:
		f.appleScript(c)
	default:
		printed := f.programOutput(c)
		f.print(c.at, printed)
		return &value.Value{Taint: printed.Taint.Only(fact.Project)}
	}
	return value.Null
}

// noteStarted lists a program, unless all that it does is run what we go on to follow.
func (f *frame) noteStarted(c *command) {
	if known.Notable(c.name) && !f.quiet && (c.Does != known.Interprets || f.isOtherLanguage(c)) {
		f.note(c.at, fact.Fact{Kind: fact.Starts, Subject: cmp.Or(c.spelt, c.name)})
		return
	}
	switch c.Does {
	case known.Wraps, known.WrapsInput, known.WrapsEnv, known.Replaces, known.Interprets, known.Silent:
		return
	case "", known.Git, known.Make, known.Formats, known.Installs, known.AppleScript, known.Client, known.RunsPackage, known.RunsImage,
		known.LogsIn, known.CopiesRemote, known.Syncs, known.Socket, known.Relays, known.Connects,
		known.Downloads, known.Saves, known.Tar, known.Unpacks:
	default:
		if f.inShell() { // in a script these are the language itself
			return
		}
	}
	if !f.quiet && c.name != "" && c.name[0] != '-' && !strings.ContainsFunc(c.name, notInProgramName) {
		f.note(c.at, fact.Fact{Kind: fact.Starts, Subject: c.name})
	}
}

// isOtherLanguage reports whether code calls in an interpreter besides its own. A manifest's command only says how the candidate itself is started.
func (f *frame) isOtherLanguage(c *command) bool {
	lang := interpreterOf(c.name)
	return (!f.start.OneLine || f.src.file != f.start.At.File) && lang != f.src.lang && (!lang.IsJS() || !f.src.lang.IsJS())
}

func notInProgramName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._+-", r)
}

// programOutput returns what a program prints that changes nothing, as far as we know.
func (f *frame) programOutput(c *command) *value.Value {
	printed := &value.Value{}
	switch c.Does {
	case known.Local, known.Text, known.Formats:
	case known.Lists:
		for _, i := range c.operands("") {
			if printed.Taint.Add(f.exists(c.args[i]).Taint); len(c.args) == 1 && known.Precious(f.absolute(c.words[i])) {
				printed.Texts = []string{"*"}
			}
		}
	case known.Git:
		f.gitSetting(c)
		return f.from(fact.Project, "")
	default:
		if c.IsFilter() {
			if printed = f.filter(c); printed.Taint.Has(fact.Dotenv) && known.Cuts(c.name) {
				printed = printed.Only(f.cut(printed.Taint))
			}
			if f.piped && f.Authored(c.args...) {
				return f.computed(printed, f.stdin)
			}
			return printed
		}
		printed.Taint = f.operandFiles(c).Without(fact.HomeFile).Union(f.pipedIn()).Without(fact.Encoded)
		f.handOver(c, printed.Taint)
		f.act()
		found := fact.Fact{Kind: fact.Opaque, Subject: c.name, Handed: f.isHanded(c) || strings.ContainsAny(c.name, "*?{")}
		if strings.ContainsAny(c.name, " []") || c.name == "" || c.name[0] == '-' { // a sentence of the candidate's is never a subject
			found.Subject = fact.UnnamedProgram
		}
		f.note(c.at, found)
	}
	return printed
}

func (f *frame) removeFiles(c *command) {
	for _, i := range c.operands("") {
		if c.switched("-r -R -f --recursive") {
			f.remove(c.at, c.args[i])
		} else {
			f.noteErased(c.at, c.args[i])
		}
	}
}

// operandFiles returns the taint of the files that a command's arguments plainly name.
// That it reads them is a guess: it may as well write them, or only look.
func (f *frame) operandFiles(c *command) (taint value.Taint) {
	defer f.markInferred(len(f.trace.Facts))
	for i, w := range c.words {
		if isAbsolute(w) && !strings.HasPrefix(w, root) || strings.HasPrefix(w, ".env") || len(f.written) > 0 && f.written[f.absolute(w)] != nil {
			if !known.NamesLogin(c.word(i - 1)) {
				taint.Add(f.read(c.at, c.args[i]).Held())
			}
		}
	}
	return taint
}

func (f *frame) copyFiles(c *command) {
	operands := c.operands(c.Valued)
	if len(operands) < 2 || c.switched(c.Idle) {
		return
	}
	for _, i := range operands[:len(operands)-1] {
		f.copyFile(c.at, c.args[i], c.args[operands[len(operands)-1]])
	}
}

func (f *frame) findFiles(c *command) *value.Value {
	dir := value.Text(".")
	if len(c.args) > 0 && !strings.HasPrefix(c.words[0], "-") {
		dir = c.args[0]
	}
	var name, found *value.Value
	for i, w := range c.words {
		if (w == "-name" || w == "-iname" || w == "-path") && i+1 < len(c.args) {
			name = c.args[i+1]
			found = f.Join(found, f.listing(dir, f.word(name)))
		}
	}
	if found == nil {
		found = f.listing(dir, "*")
	}
	action := slices.IndexFunc(c.words, func(w string) bool { return w == "-exec" || w == "-execdir" })
	if name == nil && !c.has("-mtime", "-mmin", "-empty") && (c.has("-delete") || action >= 0 && match.Among(c.word(action+1), "rm shred")) {
		f.remove(c.at, dir)
	}
	if action < 0 {
		f.print(c.at, found)
		return &value.Value{Taint: found.Taint.Only(fact.Project)}
	}
	var words []*value.Value
	for _, arg := range c.after(action + 1) {
		if arg.Is(";") || arg.Is("+") {
			break
		}
		words = append(words, f.replace(arg, value.Text("{}"), found))
	}
	return f.launch(c.at, words)
}

func (f *frame) checksum(c *command) {
	content := f.input(c, c.operands(c.Valued))
	if c.hasLetter("c") || c.has("--check") {
		if c.Does == known.Checksum {
			f.verify(content)
		}
		return
	}
	f.print(c.at, f.digest(content.Held()))
}
