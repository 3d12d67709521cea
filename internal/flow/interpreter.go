package flow

import (
	"encoding/binary"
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
	switch program {
	case "sh", "bash", "zsh", "dash", "ksh", "ash", "fish":
		return syntax.Shell
	case "python", "py", "pypy", "pypy3", "node", "nodejs", "bun", "deno", "tsx", "ts-node", "ruby", "perl", "php", "pwsh", "powershell", "cmd":
		return syntax.Named(program)
	}
	return ""
}

// interpret runs the script that an interpreter is given, and reports whether c is one.
func (f *frame) interpret(c *command) bool {
	lang := interpreterOf(c.name)
	if lang == "" || c.name == "bun" && slices.Contains([]string{"x", "run", "test", "start", "build"}, c.word(0)) {
		return false
	}
	for i := 0; i < len(c.words); i++ {
		switch w := c.words[i]; {
		case givesCode(lang, w) && i+1 < len(c.args):
			f.runGiven(c, lang, i+1)
			return true
		case lang == syntax.PowerShell && abbreviates(w, "-encodedcommand") && i+1 < len(c.args):
			f.runText(c.at, f.decode(c.args[i+1], "base64").Map(fromUTF16), lang, nil)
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
		case slices.Contains([]string{"-o", "-O", "-W", "-X"}, w) || match.Among(strings.ToLower(w), "-executionpolicy -windowstyle") ||
			lang == syntax.Shell && hasOption(w, 'o'):
			i++
		case !strings.HasPrefix(w, "-") && (c.name != "deno" || w != "run") && (lang != syntax.Batch || len(w) != 2 || w[0] != '/'):
			f.runScript(c, lang, i)
			return true
		}
	}
	f.runInput(c, lang, nil)
	return true
}

func abbreviates(word, option string) bool {
	return len(word) > 1 && len(word) <= len(option) && strings.EqualFold(option[:len(word)], word)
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
	case lang == syntax.PowerShell:
		return strings.EqualFold(option, "-c") || strings.EqualFold(option, "-command")
	case lang == syntax.Batch:
		return strings.EqualFold(option, "/c")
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
		f.runText(c.at, c.args[i], lang, c.after(i+1))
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
