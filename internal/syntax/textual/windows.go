package textual

import (
	"encoding/base64"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"trustwarden/internal/files/match"
	"trustwarden/internal/syntax"
)

// windowsText turns the backslashes of a path into slashes. Text with quotes in
// it may be code, whose escapes are left alone.
func (r *reader) windowsText(line int, text string) *node {
	if !strings.ContainsAny(text, `"'`) {
		text = strings.ReplaceAll(text, `\`, "/")
	}
	return r.str(line, text)
}

// commonPrograms are those that are installed, not shipped, when written with ".exe".
const commonPrograms = "bash curl docker dotnet gh git go java node npm npx nslookup ping pip py python python3 pythonw scp sh ssh tar uv uvx wget where wsl"

// program lowers a Windows command line. The programs that come with Windows
// become their POSIX likes, and any other keeps its name.
func (r *reader) program(line int, words []*node) *node {
	name, args := strings.TrimSuffix(path.Base(folded(words[0])), ".exe"), words[1:]
	switch {
	case name == "powershell" || name == "pwsh":
		return r.powerShellProgram(line, args)
	case name == "cmd":
		if i := slices.IndexFunc(args, func(n *node) bool { return match.Among(folded(n), "/c /k /r") }); i >= 0 {
			return r.evaluating(line, r.joined(line, " ", args[i+1:]...), readBatch)
		}
		return r.command(line, "sh")
	case match.Among(name, "certutil bitsadmin") && slices.ContainsFunc(args, isURL):
		return r.request(line, "-o", args[slices.IndexFunc(args, isURL):])
	case match.Among(name, "mshta regsvr32 msiexec") && slices.ContainsFunc(args, isURL):
		return r.New(syntax.Pipe, line, "", r.command(line, "curl", args[slices.IndexFunc(args, isURL)]), r.command(line, "sh"))
	case match.Among(name, "certutil bitsadmin mshta regsvr32 msiexec rundll32 wscript cscript wmic forfiles"):
		return r.unclear(line, runsProgram, args...)
	case name == "schtasks" && hasWord(args, "/create /change"),
		name == "reg" && hasWord(args, "add") && slices.ContainsFunc(args, isRunKey):
		return r.scheduling(line, args)
	case folded(words[0]) == name+".exe" && !match.Among(name, commonPrograms):
		words[0].Text = "./" + words[0].Text // cmd looks in the current folder first
	case strings.TrimSuffix(folded(words[0]), ".exe") == name && !strings.Contains(name, "."):
		words[0].Text = name
	}
	return r.command(line, "", words...)
}

// scheduling stands for anything that makes Windows start a program later.
func (r *reader) scheduling(line int, args []*node) *node {
	return r.New(syntax.Pipe, line, "", r.command(line, "echo", args...), r.command(line, "crontab -"))
}

func hasWord(words []*node, list string) bool {
	return slices.ContainsFunc(words, func(n *node) bool { return match.Among(folded(n), list) })
}

func isURL(word *node) bool {
	if word.Kind == syntax.Concat {
		word = word.Kids[0]
	}
	return strings.Contains(folded(word), "://")
}

func isRunKey(word *node) bool { return strings.Contains(folded(word), "/currentversion/run") }

// powerShellProgram reads the options of PowerShell itself, which may be cut short.
func (r *reader) powerShellProgram(line int, args []*node) *node {
	for ; len(args) > 0; args = args[1:] {
		option := folded(args[0])
		if len(option) < 2 || option[0] != '-' && option[0] != '/' {
			break
		}
		switch option = strings.TrimLeft(option, "-/"); {
		case len(args) == 1:
		case option == "ec" || abbreviates(option, "encodedcommand"):
			return r.encoded(line, args[1])
		case abbreviates(option, "file"):
			return r.command(line, "pwsh", args[1:]...)
		case option == "ep" || option == "wd" ||
			abbreviates(option, "executionpolicy windowstyle workingdirectory version inputformat outputformat"):
			args = args[1:]
		}
	}
	if len(args) == 0 || folded(args[0]) == "-" {
		return r.command(line, "sh")
	}
	if code := r.joined(line, " ", args...); code.Kind == syntax.Str {
		return r.inside(line, code.Text, readPowerShell)
	}
	return r.unclear(line, runsText, args...)
}

// abbreviates reports whether a word in list begins with prefix.
func abbreviates(prefix, list string) bool {
	return prefix != "" && strings.Contains(" "+list, " "+prefix)
}

// encoded reads an -EncodedCommand, which is base64 of UTF-16.
func (r *reader) encoded(line int, word *node) *node {
	raw, err := base64.StdEncoding.DecodeString(word.Text)
	if err == nil {
		raw, err = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Bytes(raw)
	}
	if err != nil || word.Kind != syntax.Str {
		return r.evaluating(line, r.decoded(line, word), readPowerShell)
	}
	return r.inside(line, string(raw), readPowerShell)
}

// redirect reads a redirection, if one is next. One between streams has no node.
func (r *reader) redirect(target func() *node) (n *node, found bool) {
	line, op := r.line(), ""
	if r.atAny("123456*") && r.peek(1) == '>' {
		if r.at("2") {
			op = "2"
		}
		r.skip(1)
	}
	switch {
	case r.eat(">&"):
		r.span(isDigit)
		return nil, true
	case r.eat(">>"):
		op += ">>"
	case r.eat(">"):
		op += ">"
	case r.eat("<"):
		op = "<"
	default:
		return nil, false
	}
	r.span(isBlank)
	file := target()
	if folded(file) == "nul" || file.Kind == syntax.Const {
		file = r.str(line, "/dev/null")
	}
	return r.New(syntax.Redirect, line, op, file), true
}

// redirected puts n under redirects.
func (r *reader) redirected(n *node, redirects []*node) *node {
	switch {
	case len(redirects) == 0:
	case n.Kind == syntax.Command:
		n.Kids = append(n.Kids, redirects...)
	default:
		return r.New(syntax.Redirected, int(n.Line), "", append([]*node{n}, redirects...)...)
	}
	return n
}
