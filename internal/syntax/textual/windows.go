package textual

import (
	"path"
	"slices"
	"strings"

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
		return r.command(line, "pwsh", args...)
	case name == "cmd":
		if i := slices.IndexFunc(args, func(n *node) bool { return match.Among(folded(n), "/c /k /r") }); i >= 0 {
			if rest := args[i+1:]; len(rest) > 1 && match.Among(folded(rest[0]), "mklink dir mkdir md") && !slices.ContainsFunc(rest, joinsCommands) {
				return r.command(line, "", rest...) // its own commands, which start nothing
			}
			return r.evaluating(line, r.joined(line, " ", args[i+1:]...), readBatch)
		}
		return r.command(line, "sh")
	case match.Among(name, "certutil bitsadmin mshta regsvr32 msiexec rundll32 wscript cscript") && slices.ContainsFunc(args, isURL):
		return r.command(line, name, args...)
	case match.Among(name, "certutil bitsadmin mshta regsvr32 msiexec rundll32 wscript cscript wmic forfiles"):
		return r.New(syntax.Block, line, "", r.command(line, name, args...), r.unclear(line, runsProgram))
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

func joinsCommands(word *node) bool {
	return strings.ContainsAny(word.Text, "&|>") || slices.ContainsFunc(word.Kids, joinsCommands)
}

func isURL(word *node) bool {
	if word.Kind == syntax.Concat {
		word = word.Kids[0]
	}
	return strings.Contains(folded(word), "://")
}

func isRunKey(word *node) bool { return strings.Contains(folded(word), "/currentversion/run") }

// abbreviates reports whether a word in list begins with prefix.
func abbreviates(prefix, list string) bool {
	return prefix != "" && strings.Contains(" "+list, " "+prefix)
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
