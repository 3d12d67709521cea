package flow

import (
	"cmp"
	"encoding/binary"
	"path"
	"slices"
	"strings"
	"unicode/utf16"

	"trustwarden/internal/files/match"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// interpreterOf returns the language that a program runs, or "".
func interpreterOf(program string) syntax.Lang {
	if p := known.ProgramOf(program); p.Does == known.Interprets {
		return syntax.Named(cmp.Or(p.Language, program))
	}
	return ""
}

// interpret runs the script that an interpreter is given, and reports whether c is one.
func (f *frame) interpret(c *command) bool {
	lang := interpreterOf(c.name)
	if lang == "" || match.Among(c.word(0), c.ToolVerb) {
		return false
	}
	switch {
	case lang == syntax.PowerShell:
		f.powerShell(c)
		return true
	case lang == syntax.Batch && f.showsDocument(c):
		f.openWith(c)
		return true
	}
	for i := 0; i < len(c.words); i++ {
		switch w := c.words[i]; {
		case givesCode(lang, w) && i+1 < len(c.args):
			f.runGiven(c, lang, i+1)
			return true
		case lang == syntax.Python && w == "-m":
			f.runModule(c, c.word(i+1), c.after(i+2))
			return true
		case lang.IsJS() && slices.Contains([]string{"-r", "--require", "--import", "--loader"}, w) && i+1 < len(c.args):
			if i++; !strings.HasPrefix(c.words[i], ".") && !strings.HasPrefix(c.words[i], "/") {
				continue
			}
			f.runPath(c.at, c.args[i], lang, nil)
		case slices.Contains([]string{"--version", "-V", "--help", "--check"}, w) || w == "-v" && lang != syntax.Shell || w == "-n" && lang == syntax.Shell:
			return true
		case w == "-" || w == "/dev/stdin" || lang == syntax.Shell && hasOption(w, 's'):
			f.runInput(c, lang, c.after(i+1))
			return true
		case slices.Contains([]string{"-o", "-O", "-W", "-X"}, w) || lang == syntax.Shell && hasOption(w, 'o'):
			i++
		case !strings.HasPrefix(w, "-") && !match.Among(w, c.RunVerb) && (lang != syntax.Batch || (len(w) != 2 || w[0] != '/') && !value.HasHole(w) && !isAddress(w)):
			f.runScript(c, lang, i)
			return true
		}
	}
	f.runInput(c, lang, nil)
	return true
}

// powerShell reads the options of PowerShell itself, which may be cut short and start with a slash.
func (f *frame) powerShell(c *command) {
	i := 0
	for ; i+1 < len(c.words) && len(c.words[i]) > 1 && (c.words[i][0] == '-' || strings.LastIndexByte(c.words[i], '/') == 0 && path.Ext(c.words[i]) == ""); i++ {
		option := strings.ToLower(strings.TrimLeft(c.words[i], "-/"))
		is := func(names string) bool { return option != "" && strings.Contains(" "+names, " "+option) }
		switch {
		case is("encodedcommand ec") && f.encoded[c.args[i+1]] != nil: // a way round quoting, which hides nothing
			f.runText(c.at, f.encoded[c.args[i+1]], syntax.PowerShell, nil)
			return
		case is("encodedcommand ec"):
			f.runText(c.at, f.decode(c.args[i+1], "base64").Map(fromUTF16), syntax.PowerShell, nil)
			return
		case is("command") && c.word(i+1) != "-":
			f.runGiven(c, syntax.PowerShell, i+1)
			return
		case is("file") && c.word(i+1) != "-":
			f.runScript(c, syntax.PowerShell, i+1)
			return
		case is("executionpolicy ep windowstyle workingdirectory wd version inputformat outputformat"):
			i++
		}
	}
	switch w := c.word(i); {
	case w == "" || w[0] == '-':
		f.runInput(c, syntax.PowerShell, nil)
	case strings.HasSuffix(strings.ToLower(w), ".ps1") && !strings.ContainsAny(w, "|(;") && !strings.Contains(w, "://") || len(f.find(w)) > 0:
		f.runScript(c, syntax.PowerShell, i)
	default:
		if !f.inShell() && slices.Contains(c.words[i:], "-EncodedCommand") { // one list serves every platform, so the words before may be another's
			defer f.markInferred(len(f.trace.Facts))
		}
		f.runGiven(c, syntax.PowerShell, i)
	}
}

// leavesOnFirstLine reports whether sh is sure to get no further in a script that is for cmd too.
func leavesOnFirstLine(script string) bool {
	line, _, _ := strings.Cut(script, "\n")
	tree := Parse(line, syntax.Shell)
	if !strings.HasPrefix(line, ":;") || len(tree.Gaps) > 0 || len(tree.Body.Kids) == 0 || strings.ContainsAny(line, `&\`) || strings.Contains(line, "()") {
		return false
	}
	last := tree.Body.Kids[len(tree.Body.Kids)-1]
	return last.Kind == syntax.Command && len(last.Kids) > 0 &&
		(last.Kids[0].Text == "exit" || last.Kids[0].Text == "exec" && len(last.Kids) > 1 && interpreterOf(last.Kids[1].Text) != "")
}

func hasOption(word string, letter byte) bool {
	return len(word) > 1 && word[0] == '-' && word[1] != '-' && strings.IndexByte(word, letter) > 0
}

// givesCode reports whether an option is followed by the code itself.
func givesCode(lang syntax.Lang, option string) bool {
	switch {
	case lang == syntax.Shell || lang == syntax.Python:
		return hasOption(option, 'c')
	case lang.IsJS():
		return slices.Contains([]string{"-e", "-p", "-pe", "--eval", "--print", "eval"}, option)
	case lang == syntax.Batch:
		return match.Among(strings.ToLower(option), "/c /k /r")
	case lang == syntax.PHP:
		return option == "-r"
	}
	return hasOption(option, 'e') && !strings.HasPrefix(option, "-M") && !strings.HasPrefix(option, "-r")
}

func (f *frame) runGiven(c *command, lang syntax.Lang, i int) {
	switch lang {
	case syntax.Shell: // the word after the script is $0
		f.runText(c.at, c.args[i], lang, c.after(i+2))
	case syntax.PowerShell, syntax.Batch:
		f.runText(c.at, f.joinTexts(c.after(i), value.Text(" ")), lang, nil)
	default:
		args := c.after(i + 1)
		if lang.IsJS() && c.word(i+1) == "--" {
			args = args[1:]
		}
		inner := f.textProcess(c.at, lang, args)
		inner.proc.inline = true
		inner.runCode(c.at, c.args[i], lang)
	}
}

func (f *frame) runScript(c *command, lang syntax.Lang, i int) {
	if isAddress(c.words[i]) {
		f.runText(c.at, f.request(c.at, c.name, &remote{address: c.args[i]}, value.Taint{}), lang, nil)
		return
	}
	if !f.unsafe(c.at, c.args[i].Taint.Common(f.blankTaint(c.args[i])), "the name of a script") {
		f.runPath(c.at, c.args[i], lang, c.after(i+1))
	}
}

// blankTaint is all taint for a value of which nothing is spelt out, and none for any other.
func (f *frame) blankTaint(v *value.Value) value.Taint {
	if value.Blank(f.word(v)) {
		return v.Taint
	}
	return value.Taint{}
}

// runInput runs an interpreter that takes its code from its input.
func (f *frame) runInput(c *command, lang syntax.Lang, args []*value.Value) {
	code := f.stdin
	if (len(code.Texts) == 0 || code == value.Null) && !code.Held().Has(fact.Download, fact.Socket, fact.Decoded, fact.ToolInput) {
		// What it prints tells whether somebody at the other end of a socket is typing.
		if f.print(c.at, f.from(fact.Shell, "")); !f.piped || code == value.Null {
			return
		}
	}
	inner := f.fork()
	inner.stdin = &value.Value{}
	inner.runText(c.at, code, lang, args)
}

func (f *frame) noteShellOutput(at *syntax.Node, host string, sent *value.Value) {
	if sent.Taint.Has(fact.Shell) {
		f.note(at, fact.Fact{Kind: fact.RemoteShell, Subject: known.HostOf(host)})
	}
}

func fromUTF16(text string) string {
	units := make([]uint16, len(text)/2)
	for i := range units {
		units[i] = binary.LittleEndian.Uint16([]byte(text[2*i : 2*i+2]))
	}
	return string(utf16.Decode(units))
}
