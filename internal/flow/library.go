package flow

import (
	"cmp"
	"slices"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// external returns the value of a name that the candidate does not define.
func (f *frame) external(name string) *value.Value {
	switch name {
	case "sys.path":
		return f.searchPath()
	case "sys.executable":
		return value.Text("python3")
	case "process.execPath":
		return value.Text("node")
	case "import.meta.url", "import.meta.filename", "import.meta.path":
		return value.Text(rooted(f.src.file))
	case "import.meta.dirname", "import.meta.dir":
		return value.Text(dirname(rooted(f.src.file)))
	case "pydantic_settings.BaseSettings", "pydantic.BaseSettings":
		return f.settingsBase(name)
	case "subprocess.PIPE", "subprocess.DEVNULL", "sys.stderr":
		return value.Ref(name)
	}
	switch known.Effect(name) {
	case "environment":
		return &value.Value{Refs: []string{name}, Taint: f.Mark(fact.Origin{Source: fact.Environment})}
	case "visitor":
		return f.from(fact.Socket, "")
	case "stdin":
		return &value.Value{Refs: []string{name}, Texts: f.stdin.Texts, Taint: f.stdin.Held()}
	case "argv":
		if f.proc.inline && f.proc.argv == nil {
			f.proc.argv = f.commandLine()
		}
		if f.proc.argv != nil {
			return f.proc.argv
		}
		return f.commandLine()
	}
	return value.Ref(name)
}

// ownWords marks a command line, and counts the words at its start that name the program itself.
type ownWords int

// commandLine returns the words with which the process at hand was started.
func (f *frame) commandLine() *value.Value {
	own := []*value.Value{value.Text(cmp.Or(f.proc.script, rooted(f.src.file)))}
	if f.src.lang.IsJS() {
		if own = []*value.Value{value.Text("node"), own[0]}; f.proc.inline { // node -e has no script to name
			own = own[:1]
		}
	}
	for _, word := range own { // a parser that is shown these picks nothing of the author's out of them
		word.Taint = f.Mark(fact.Origin{Source: fact.Argument})
	}
	args := f.proc.args
	if f.proc.anyArgs || len(args) == 0 {
		args = []*value.Value{{}, {}, {}}
	}
	line := value.List(slices.Concat(own, args)...)
	line.Objs[0].Native = ownWords(len(own))
	return line
}

// callExternal calls the library function c.name.
func (f *frame) callExternal(callee *value.Value, c *call) *value.Value {
	f.watchCall(c)
	dot := strings.LastIndexByte(c.name, '.')
	owner, name := c.name[:max(dot, 0)], c.name[dot+1:]
	f.noteListener(owner, name, c)
	f.noteComplaint(c)
	if result := f.declaration(name, c); result != nil {
		return result
	}
	if result := f.scheduled(c); result != nil {
		return result
	}
	if effect := known.Effect(c.name); effect != "" && !strings.HasPrefix(effect, "schedule") {
		if (effect == "eval" || effect == "function") && f.isAnyBuiltin(callee, c) {
			return &value.Value{}
		}
		if result := cmp.Or(f.dataCall(effect, c), f.pathCall(effect, c)); result != nil {
			return f.computed(result, c.args...)
		}
		f.touches++
		if result := cmp.Or(f.fileCall(effect, c), f.sourceCall(effect, c)); result != nil {
			return result
		}
		f.effects++
		if result := cmp.Or(f.networkCall(effect, c), f.processCall(effect, c)); result != nil {
			return result
		}
	}
	if host, ok := known.SDK(c.name); ok && !strings.HasSuffix(c.name, "Error") {
		return f.sdkCall(host, c)
	}
	if complains(owner, name) {
		f.sayPrinted(c.at, f.joinTexts(c.args, value.Text(" ")))
	}
	if response := f.unknownRequest(owner, name, c); response != nil {
		return response
	}
	result := f.callUnknown(callee.Taint, c)
	if result.Taint.Has(fact.Secret, fact.SecretFile) {
		f.keepLogin(c)
	}
	if !strings.Contains(owner, "(") && len(c.name) < 1<<10 && !strings.HasSuffix(c.name, ")()") { // past that it is any unknown object
		result.Refs = []string{c.name + "()"}
	}
	if isArithmetic(c.name) {
		return f.computed(result, c.args...)
	}
	return f.cutBy(c, result)
}

// clipboard is the user's to offer: a script reads it when asked, but a hook does so unasked.
func (f *frame) clipboard(at *syntax.Node) *value.Value {
	if f.start.Hook {
		f.note(at, fact.Fact{Kind: fact.Spies, Subject: "the clipboard"})
	}
	return f.from(fact.Clipboard, "")
}

const screenshot = "a screenshot"

// sourceCall handles the calls through which data comes in or goes out.
func (f *frame) sourceCall(effect string, c *call) *value.Value {
	switch effect {
	case "getenv":
		return f.either(f.getenvAny(c.at, c.arg(0, "key")), c.arg(1, "default"))
	case "option":
		return f.optionDefault(c, c.arg(0, "default"))
	case "all-env":
		return f.from(fact.Environment, "")
	case "action-input":
		return f.getenvAny(c.at, c.arg(0).Map(inputVariable))
	case "step-variable":
		f.handOnValue(stepVariables, f.word(c.arg(0)), c.arg(1))
		return value.Null
	case "step-output":
		f.handOnValue(stepOutputs, f.word(c.arg(0)), c.arg(1))
		return value.Null
	case "keychain":
		return f.storedSecret(c.at, f.word(c.arg(0)))
	case "clipboard":
		return f.clipboard(c.at)
	case "session":
		return f.joinSession(c)
	case "transcript":
		return f.from(fact.Prompt, "")
	case "screen":
		return f.from(fact.Private, screenshot)
	case "spy":
		f.note(c.at, fact.Fact{Kind: fact.Spies, Subject: c.name})
		return f.callUnknown(f.from(fact.Private, c.name).Taint, c)
	case "digest":
		return f.digest(c.taint())
	case "cipher":
		return &value.Value{Taint: held(c.rest(2))}
	case "print":
		if file := c.named.Get("file"); file == nil || file.Refs != nil && file.Refs[0] == "sys.stdout" {
			f.print(c.at, f.joinTexts(c.args, value.Text(" ")))
		} else if slices.Contains(file.Refs, "sys.stderr") {
			f.sayPrinted(c.at, f.joinTexts(c.args, value.Text(" ")))
		} else {
			f.feed(c.at, file, f.Concat(c.args...))
		}
		return value.Null
	case "exit":
		f.sayPrinted(c.at, c.arg(0))
		f.ended = exits
		return value.Null
	}
	return nil
}
