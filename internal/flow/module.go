package flow

import (
	"path"
	"slices"

	"trustwarden/internal/files"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
	"trustwarden/ledger"
)

// A module is the interpreter's record of a file that was imported.
type module struct {
	dir      string        // of a Python package, where its submodules are
	commonJS *value.Object // JavaScript's "module", whose exports may be replaced
}

func (f *frame) importModule(at *syntax.Node, name string) *value.Value {
	switch f.src.lang {
	case syntax.Python:
		return f.importPython(at, name)
	case syntax.Go:
		return f.importGo(at, name)
	}
	return f.importJS(at, name)
}

// load runs a module's file, once in each process, and returns what it offers.
func (f *frame) load(at *syntax.Node, file *files.File, lang syntax.Lang) *value.Value {
	o := f.proc.modules[file.File]
	if o == nil && f.skipsImport(file) {
		return &value.Value{}
	}
	if o == nil {
		inner := f.fork()
		inner.chain, inner.scope = f.via(at), f.newModuleScope()
		o = inner.execute(file, lang, false)
	}
	if m, ok := o.Native.(*module); ok && m.commonJS != nil {
		return m.commonJS.Get("exports")
	}
	return value.Of(o)
}

func (f *frame) skipsImport(file *files.File) bool {
	return f.start.Skip != nil && !f.start.Imports && f.start.Skip(file)
}

// execute walks a file in f's scope, and returns the module that it makes.
func (f *frame) execute(file *files.File, lang syntax.Lang, main bool) *value.Object {
	f.src, f.function = &source{file: file.File, lang: lang, main: main}, nil
	o := f.newModule()
	put(&f.proc.modules, file.File, o)
	if f.reach(file); !f.funded[file] && f.allowance > 0 {
		put(&f.funded, file, true)
		f.budget += byteAllowance * len(file.Text)
	}
	first := &syntax.Node{Line: 1}
	switch {
	case file.Status != ledger.Read && (file.Text == "" || file.Lang == ""): // its row in the ledger says so
	case f.tooDeep(first):
	case f.counted[file] && (f.allowance <= 0 && len(file.Text) > 1<<10 || f.exhausted()):
		f.note(first, fact.Fact{Kind: fact.Unparsed, Detail: "it is started too often to follow"})
	default:
		tree := f.parse(file, lang)
		f.src.guessed = len(tree.Gaps) > 0 && lang != file.Lang && (!lang.IsJS() || !file.Lang.IsJS())
		f.walk(tree)
	}
	return o
}

// reach adds a file to the trace.
func (r *run) reach(file *files.File) {
	if !r.reached[file] {
		put(&r.reached, file, true)
		r.trace.Reached = append(r.trace.Reached, file)
	}
}

func (f *frame) walk(tree *syntax.File) *value.Value {
	// Text is full of fragments, which cost only their own line. A limit of ours hides code that would run.
	// Go is read by its own parser, so what that refuses cannot be built.
	for _, gap := range slices.Backward(tree.Gaps) {
		if !f.inText() || gap.Fatal && (f.src.lang != syntax.Go || gap.Reason != syntax.BadSyntax) || gap.Reason == syntax.TooDeep {
			if f.src.guessed {
				gap.Reason = "it may be run as " + string(f.src.lang) + ", in which " + gap.Reason
			}
			f.note(&syntax.Node{Line: int32(gap.Line)}, fact.Fact{Kind: fact.Unparsed, Detail: gap.Reason, Recovered: !gap.Fatal, Handed: f.mayRunAnyway(tree)})
			break
		}
	}
	if tree.Partial > 0 && !f.inText() {
		f.inferFromLiterals(tree.Body, tree.Partial)
	} else if lang := f.src.lang; (lang == syntax.Ruby || lang == syntax.Perl || lang == syntax.PHP) && !f.inText() && namesStore(tree.Body) {
		f.inferFromLiterals(tree.Body, 1) // text rules lose a path in any call that they pass over
	}
	f.survey(tree)
	return f.eval(tree.Body)
}

// newModule gives f's scope what a module starts with.
func (f *frame) newModule() *value.Object {
	if !f.src.lang.IsJS() {
		if f.src.module = &f.scope.Object; !f.inShell() && f.scope.Native == nil {
			m := &module{}
			if path.Base(f.src.file) == "__init__.py" {
				m.dir = path.Dir(f.src.file)
			}
			f.scope.Native = m
		}
		return f.src.module
	}
	m := &module{commonJS: &value.Object{Code: true}}
	f.src.module = &value.Object{Native: m, Code: true}
	f.Put(m.commonJS, "exports", value.Of(f.src.module))
	f.Put(&f.scope.Object, "module", &value.Value{Objs: []*value.Object{m.commonJS}, Refs: []string{"module"}})
	f.Put(&f.scope.Object, "exports", value.Of(f.src.module))
	return f.src.module
}

func (f *frame) export(n *syntax.Node) {
	v := f.eval(n.Kids[0])
	if f.src.module == nil {
		return
	}
	if n.Text == "*" {
		f.src.module.Bases = append(f.src.module.Bases, v.Objs...)
		return
	}
	f.Put(f.src.module, n.Text, v)
	if f.src.main { // whoever starts a file may call what it exports
		f.escape(f.src.module)
	}
}

// moduleMember returns what a module offers without having assigned it, or nil.
func (f *frame) moduleMember(at *syntax.Node, o *value.Object, m *module, name string) *value.Value {
	if name == "default" && m.commonJS != nil {
		return value.Of(o)
	}
	if m.dir == "" {
		return nil
	}
	return f.loadPython(at, path.Join(m.dir, name))
}

// starred finds a name in the libraries that a scope imported with a star, or nil.
func (f *frame) starred(s *scope, name string) *value.Value {
	for _, library := range s.stars {
		if known.Effect(library+"."+name) != "" {
			return f.external(library + "." + name)
		}
	}
	return nil
}
