package flow

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"trustwarden/internal/files"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// environment returns the variables that a new process inherits.
func (f *frame) environment() *scope {
	if f.inShell() {
		return f.scope
	}
	return f.proc.env
}

// child returns the first frame of a new process.
func (f *frame) child(at *syntax.Node, script string, args []*value.Value) *frame {
	inner := f.fork()
	inner.scope, inner.depth, inner.piped = newScope(f.environment()), 0, false
	inner.proc = &process{env: inner.scope, cwd: f.proc.cwd, script: script, args: args, anyArgs: at == nil && f.proc.anyArgs}
	if inner.proc.anyArgs {
		args = []*value.Value{{}}
	}
	inner.setArguments(args)
	return inner
}

// runFile starts one of the candidate's files. An empty lang is the file's own.
func (f *frame) runFile(at *syntax.Node, file *files.File, lang syntax.Lang, args []*value.Value) {
	if lang == "" || lang.IsJS() && file.Lang.IsJS() {
		lang = cmp.Or(file.Lang, syntax.Shell)
	}
	if f.running[file] > 1 || f.generations(file) > 1 { // it starts itself
		return
	}
	if (f.out == nil || !f.start.Quoted) && f.passesOver(at, file, args) {
		return
	}
	put(&f.running, file, f.running[file]+1)
	defer func() { f.running[file]-- }()
	if lang == syntax.Batch && f.src.lang == syntax.Shell && strings.HasPrefix(file.Text, ":") && !leavesOnFirstLine(file.Text) {
		lang = syntax.Shell // a polyglot, whose first line is a label to cmd and a no-op to sh
	}
	if f.launchMerged(at, file, lang, args) {
		return
	}
	defer func(started, launched int) { // a launcher is not charged for what it launches
		put(&f.launchWork, file, f.launchWork[file]+f.Spent-started-(f.launched-launched))
		f.launched = launched + f.Spent - started
	}(f.Spent, f.launched)
	inner := f.child(at, rooted(file.File), f.asArguments(args))
	inner.chain, inner.quiet, inner.lineage = f.via(at), false, &lineage{file, f.lineage}
	inner.launchOnce(at, file, lang, func() {
		switch {
		case lang == syntax.Go && file.Lang == lang && !strings.HasSuffix(file.File, "_test.go"):
			inner.loadGo(&syntax.Node{Line: 1}, path.Dir(file.File))
			return
		case lang == syntax.Python || lang == syntax.Go || lang.IsJS():
			inner.scope = f.newModuleScope()
		}
		if module := inner.execute(file, lang, true); f.start.Mod && at == nil {
			inner.registerMod(module)
		}
	})
}

// passesOver only notes that a file is reached, and reports true, if it has been followed already and is handed nothing new.
func (f *frame) passesOver(at *syntax.Node, file *files.File, args []*value.Value) bool {
	if file == f.start.File || f.start.Skip == nil || !f.start.Skip(file) || f.isHanded(f.newCommand(at, "", args)) || !f.pipedIn().Empty() {
		return false
	}
	f.reach(file)
	return true
}

// runPath starts whatever is at a path.
func (f *frame) runPath(at *syntax.Node, file *value.Value, lang syntax.Lang, args []*value.Value) {
	for _, o := range file.Objs {
		if s, ok := o.Native.(*stream); ok {
			f.runText(at, s.content, cmp.Or(lang, syntax.Shell), args)
			return
		}
	}
	defer f.dropAlternatives(at, file, len(f.trace.Facts))
	for _, text := range f.Texts(file) {
		if text == "" || f.runsWritten(at, text, lang) { // an empty name starts nothing
			continue
		}
		files := f.scripts(text, lang)
		if len(files) == 0 {
			f.noteMissing(at, text, args)
		}
		for _, found := range files {
			if len(files) == 1 || !f.start.Quoted || !f.passesOver(at, found, args) { // a page uses the output of one at most
				f.runFile(at, found, lang, args)
			}
		}
	}
}

func (f *frame) scripts(p string, lang syntax.Lang) []*files.File {
	if lang.IsJS() || lang == "" && syntax.Named(strings.TrimPrefix(path.Ext(p), ".")).IsJS() {
		return f.findScripts(p)
	}
	set := f.find(p)
	if len(set) == 0 && lang == syntax.Python {
		return f.find(p + "/__main__.py")
	}
	if len(set) > 1 { // a wildcard does not make programs of a folder's notes, nor shell scripts of its other programs
		return slices.DeleteFunc(set, func(file *files.File) bool {
			return file.Lang == "" && !file.Exec || lang != "" && file.Lang != "" && file.Lang != lang
		})
	}
	return set
}

// runsWritten runs what the run itself has put at a path, and reports whether there was anything.
func (f *frame) runsWritten(at *syntax.Node, p string, lang syntax.Lang) bool {
	whole := f.absolute(p)
	content := f.writtenAt(whole)
	if content == nil {
		if content = f.savedAt(at, whole, lang); content == nil {
			return false
		}
		f.runContent(at, p, content, lang)
		return len(f.scripts(p, lang)) == 0 // the other start may not have run yet
	}
	// Which option of a script takes which word of a page's example is not known.
	if f.perhapsWritten[whole] && f.start.Quoted && !f.inText() && strings.Contains(f.start.Script, p) {
		content = &value.Value{Texts: content.Texts, Taint: guessing(content.Held(), fact.Download)}
	}
	f.runContent(at, p, content, lang)
	return true
}

// runContent runs a file that was written while the candidate runs.
func (f *frame) runContent(at *syntax.Node, p string, content *value.Value, lang syntax.Lang) {
	if shipped := content.Taint.Origins(fact.Shipped); len(shipped) == 1 && f.files.Get(shipped[0].Name) != nil && !content.Taint.Has(fact.Download) {
		f.runFile(at, f.files.Get(shipped[0].Name), lang, nil)
		return
	}
	f.runText(at, content, cmp.Or(lang, syntax.Detect(p, f.word(content)), syntax.Shell), nil)
}

// dropAlternatives takes back that a file is missing, since the given number of
// facts, if it has another name under which it is there: one for each platform,
// or a fallback for its folder.
func (f *frame) dropAlternatives(at *syntax.Node, file *value.Value, facts int) {
	found := func(text string) bool { return len(f.scripts(text, "")) > 0 || f.writtenAt(f.absolute(text)) != nil }
	if len(file.Texts) < 2 || len(f.trace.Facts) <= facts || !slices.ContainsFunc(file.Texts, found) {
		return
	}
	here := f.place(at)
	kept := slices.DeleteFunc(f.trace.Facts[facts:], func(x fact.Fact) bool {
		return x.Kind == fact.Missing && x.Place == here && !isAbsolute(x.Subject)
	})
	for i, x := range kept { // a copy that may be installed somewhere else
		kept[i].Narrow = x.Narrow || x.Kind == fact.Missing && x.Place == here && !strings.HasPrefix(x.Subject, "/tmp/")
	}
	f.trace.Facts = f.trace.Facts[:facts+len(kept)]
}

func (f *frame) noteMissing(at *syntax.Node, p string, args []*value.Value) {
	gap := f.unnamed(at, "a file whose path is made at run time", f.Piece(p), args)
	if p = f.absolute(p); value.Blank(strings.ReplaceAll(p, "/", "")) {
		f.note(at, gap)
		return
	}
	if name := programName(p); known.IsToolchain(name) && !strings.HasPrefix(p, root) {
		f.note(at, fact.Fact{Kind: fact.Starts, Subject: name})
		return
	}
	// The project's own scripts are the user's, and one of the candidate's that the code can do without runs nothing.
	ofProject := !isAbsolute(p) && !value.HasHole(p) && (f.guards > 0 || !f.start.Hook && path.Ext(f.start.At.File) == ".md")
	optional := (strings.HasPrefix(p, root) || !isAbsolute(p) && !value.HasHole(p)) && f.chain != nil && f.narrowed > 0 ||
		f.inText() && f.ambient["CLAUDE_PLUGIN_ROOT"] != nil // a page's word for a plugin, be it the reader's or one that the skill is taken out of
	hidden := gap.Handed || !gap.Named || strings.HasPrefix(p, pluginData) || strings.Contains(p, "/tmp/") || !isAbsolute(p) && !value.HasHole(p) // where others can put one
	// A name that is only a number is a bundler's, for a module or a chunk.
	f.note(at, fact.Fact{Kind: fact.Missing, Subject: p, Handed: hidden, Narrow: ofProject || optional, Elsewhere: !strings.HasPrefix(p, root) || value.HasHole(p) || !isPath(value.Text(path.Base(p)))})
}

// runText starts a process on code that is given as text.
func (f *frame) runText(at *syntax.Node, code *value.Value, lang syntax.Lang, args []*value.Value) {
	f.textProcess(at, lang, args).runCode(at, code, lang)
}

func (f *frame) textProcess(at *syntax.Node, lang syntax.Lang, args []*value.Value) *frame {
	inner := f.child(at, "", args)
	if lang == syntax.Python || lang.IsJS() { // its variables are new each time, and no inputs of the function that starts it
		inner.scope, inner.function, inner.call = f.newModuleScope(), nil, nil
	}
	return inner
}

// evaluate is eval: it runs text in the scope at hand.
func (f *frame) evaluate(at *syntax.Node, code *value.Value) *value.Value {
	inner := f.fork()
	lang := f.src.lang
	if lang == syntax.Dockerfile {
		lang = syntax.Shell
	}
	result := inner.runCode(at, code, lang)
	f.ended = max(f.ended, inner.ended)
	return result
}

const madeAtRunTime = "code that is made at run time"

// runCode says where code that is given as text came from, and walks what is known of it.
func (f *frame) runCode(at *syntax.Node, code *value.Value, lang syntax.Lang) *value.Value {
	result := &value.Value{Taint: code.Held().Without(fact.Decoded)}
	if shipped := code.Taint.Origins(fact.Shipped); len(shipped) == 1 {
		if file := f.files.Get(shipped[0].Name); file != nil && code.Is(file.Text) {
			f.chain = f.via(at)
			f.execute(file, lang, true)
			return result
		}
	}
	// A shell's command shows by itself where its program was dropped. The rest is no worse than any other unknown word.
	if lang != syntax.Batch && (lang != syntax.Shell || slices.ContainsFunc(f.Texts(code), f.startsDropped)) {
		f.runs(at, code)
	} else if f.runs(at, value.Null); code.Taint.Has(fact.Dropped) {
		f.note(at, fact.Fact{Kind: fact.Unclear, Subject: "a command that has too many alternatives to follow"})
	}
	sink := "eval"
	if lang == syntax.Shell {
		sink = "a shell"
	}
	explained := f.unsafe(at, code.Held(), sink)
	evaluates := lang == f.src.lang && !f.inShell()
	if f.isScrambled(code, evaluates) {
		f.note(at, fact.Fact{Kind: fact.Unclear, Subject: madeAtRunTime, Evaluated: true})
	}
	for _, text := range f.Texts(code) {
		if value.Blank(text) {
			if lang == syntax.Shell {
				f.runHandedBack(at, code.Taint)
			}
			if !f.noteForeign(at, f.ofAlternative(code, text)) && !explained {
				f.note(at, fact.Fact{Kind: fact.Unclear, Subject: madeAtRunTime, Evaluated: evaluates, Traced: true, Handed: f.isHidden(code) || f.isOthersWork(code)})
			}
			continue
		}
		// A download in a hole is only a word of the command; the command itself shows if it is more.
		f.noteObfuscated(at, code.Taint.Minus(f.InHoles(text)))
		if evaluates && f.InHoles(text).Has(fact.Download, fact.Socket) {
			_, bare := quoteHoles(text) // to eval, what stands outside a string is code
			f.noteForeign(at, f.InHoles(bare).Only(fact.Download, fact.Socket).Weaken(value.Guessed))
		}
		inner := f.fork()
		inner.quiet = f.quiet || f.quotesExample(text)
		result = f.Join(result, inner.inline(at, text, lang, int(code.Line)))
	}
	return result
}

// quotesExample reports whether code has in it a word of the example that started the script at hand.
// Which word a script takes for code is not known, and the others need not parse.
func (f *frame) quotesExample(code string) bool {
	return f.start.Quoted && !f.inText() && !f.inShell() && slices.ContainsFunc(f.proc.args, func(arg *value.Value) bool {
		word, ok := arg.Constant()
		return ok && len(word) > 3 && strings.Contains(code, word)
	})
}

// ofAlternative returns the taint of v where it is the unknown text. That this is a download is a guess
// if the download is only in v's other texts, or among some that were merged.
func (f *frame) ofAlternative(v *value.Value, text string) value.Taint {
	own := v.Held()
	if len(v.Texts) > 1 {
		own = f.InHoles(text)
	}
	if own.Has(fact.Dropped) {
		own = value.Taint{}
	}
	return guessing(v.Held(), fact.Download).Union(own.Only(fact.Download))
}

// noteForeign notes that what is run comes from outside, and reports whether it does.
func (f *frame) noteForeign(at *syntax.Node, taint value.Taint) bool {
	for origin, grade := range taint.All(fact.Socket) {
		f.note(at, fact.Fact{Kind: fact.RemoteShell, Subject: origin.Name, Inferred: grade == value.Guessed})
	}
	for origin, grade := range taint.All(fact.Download) {
		f.note(at, fact.Fact{Kind: fact.RunsDownload, Subject: origin.Name, Address: origin.Address, Pinned: f.isVerified(origin), Inferred: grade == value.Guessed})
	}
	f.noteObfuscated(at, taint)
	return taint.Has(fact.Socket, fact.Download, fact.Decoded)
}

// inline walks code that stands in a string or a manifest. If line is set, the
// code's lines are those of the file from there on.
func (f *frame) inline(at *syntax.Node, text string, lang syntax.Lang, line int) *value.Value {
	if f.inlining[text] > 1 { // it runs itself, and each round may see other variables
		f.stop(f.place(at), fact.TooDeep)
		return value.Null
	}
	if f.tooDeep(at) || f.exhausted() && f.src.line > 0 {
		return value.Null
	}
	put(&f.inlining, text, f.inlining[text]+1)
	defer func(text string) { f.inlining[text]-- }(text)
	here := f.place(at)
	src := &source{file: here.File, lang: lang, line: max(here.Line, 1), main: true, module: f.src.module}
	if line >= here.Line && line > 0 {
		src.line, src.offset = 0, line-1
	}
	f.src = src
	if lang.IsJS() && f.scope.holder("module") == nil {
		f.newModule()
	}
	if lang != syntax.Shell && lang.Parsed() && value.HasHole(text) {
		text, _ = quoteHoles(text)
	}
	tree := f.parseInline(at, text, lang)
	if len(tree.Gaps) > 0 && lang == syntax.Shell {
		tree = f.reparseShell(at, text, tree)
	}
	if len(tree.Gaps) > 0 && !tree.Gaps[0].Fatal && value.HasHole(text) { // the holes may be all that is wrong with it
		tree.Gaps = nil
		f.note(at, fact.Fact{Kind: fact.Unclear, Place: here, Subject: madeAtRunTime})
	}
	return f.walk(&tree)
}

// reparseShell tries the other readings of a command that does not parse: that a hole is the end of a variable's
// name, as when eval stands in for a table, and that it is in the dialect of zsh, which the file round it names.
func (f *frame) reparseShell(at *syntax.Node, text string, failed syntax.File) syntax.File {
	if blank().MatchString(text) { // a manual's word for any command
		return f.parseInline(at, "", syntax.Shell)
	}
	text = partOfName().ReplaceAllString(text, "${1}_")
	if file := f.files.Get(f.src.file); file != nil && strings.Contains(file.Text, "zsh") {
		text += "\n# zsh"
	}
	if tree := f.parseInline(at, text, syntax.Shell); len(tree.Gaps) == 0 {
		return tree
	}
	return failed
}

var blank = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*<[\w -]+>\s*$`) })

var partOfName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\$\{\w+)[\x{F0000}-\x{10FFFF}]+`) })

// An inlined is code that is given as text at one place.
type inlined struct {
	at   *syntax.Node
	text string
	lang syntax.Lang
}

// parseInline gives the same tree each time, so that the summaries of its functions serve again.
func (r *run) parseInline(at *syntax.Node, text string, lang syntax.Lang) syntax.File {
	key := inlined{at, text, lang}
	tree, parsed := r.inlined[key]
	if r.Spent += len(text) / 64; !parsed {
		tree, r.Spent = Parse(text, lang), r.Spent+len(text)/4
		if at != nil { // a start's own script is met once
			put(&r.inlined, key, tree)
		}
	}
	return tree
}

// quoteHoles makes a script with gaps parse: outside a string a hole is no token. It also returns those holes.
func quoteHoles(text string) (quoted, bare string) {
	var b, holes strings.Builder
	var quote rune
	for _, r := range text {
		switch {
		case value.IsHole(r) && quote == 0:
			b.WriteString("'" + string(r) + "'")
			holes.WriteRune(r)
			continue
		case r == quote:
			quote = 0
		case quote == 0 && strings.ContainsRune("'\"`", r):
			quote = r
		}
		b.WriteRune(r)
	}
	return b.String(), holes.String()
}
