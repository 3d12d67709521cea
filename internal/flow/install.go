package flow

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"trustwarden/internal/files/match"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// A fake prerequisite is a download that the user or the agent is sent to run. This
// file follows the ways of running one that do not name it as the program.

// openWith is the user's browser or viewer. It is a way out only for what is put in an address.
func (f *frame) openWith(c *command) {
	for i, w := range c.words {
		if isAddress(w) && !known.Internal(known.HostOf(w)) && c.args[i].Held().Has(payloadSources...) {
			f.request(c.at, c.name, &remote{address: c.args[i]}, value.Taint{})
		} else if isRunnable(w) {
			f.noteForeign(c.at, f.savedTaint(w))
		}
	}
}

// showsDocument reports whether cmd is told only to start one address or document, which is how Windows spells open.
func (f *frame) showsDocument(c *command) bool {
	words := slices.DeleteFunc(slices.Clone(c.words), func(w string) bool { return match.Among(strings.ToLower(w), `/c /d /s /b ""`) || w == "" })
	if len(words) != 2 || !strings.EqualFold(words[0], "start") {
		return false
	}
	return !slices.ContainsFunc(f.Texts(c.args[len(c.args)-1]), func(target string) bool {
		return strings.ContainsAny(target, " |") || !isAddress(target) && (isRunnable(target) || syntax.Detect(target, "") != "" || path.Ext(target) == "" && !value.HasHole(target))
	})
}

func isRunnable(file string) bool {
	return known.Runnable(strings.ToLower(path.Ext(strings.TrimSuffix(file, "/"))))
}

// savedTaint returns the taint of what the run has put at a path, which may be a pattern.
func (f *frame) savedTaint(file string) (taint value.Taint) {
	p := f.absolute(file)
	if content := f.writtenAt(p); content != nil {
		return content.Taint
	}
	if strings.Contains(p, "*") {
		f.Spent += len(f.written)
		for saved, content := range f.written {
			if ok, _ := path.Match(p, saved); ok {
				taint.Add(content.Taint)
			}
		}
	}
	return taint
}

// installFile is a program such as msiexec, which runs the file or the address that it is given.
func (f *frame) installFile(c *command) {
	// Windows opens things with this library, and loads none from an address.
	if strings.HasPrefix(strings.ToLower(c.word(0)), "url.dll,") || c.name == "rundll32" && isAddress(c.word(0)) {
		f.openWith(c)
		return
	}
	var taint value.Taint
	for i, w := range c.words {
		if c.Script != "" && !match.Among(c.word(i-1), c.Script) {
			continue
		}
		// A library's entry point follows a comma, and an address may follow a switch, as in /i:https://host.
		file, _, _ := strings.Cut(w, ",")
		if at := strings.Index(strings.ToLower(w), "http"); at >= 0 && isAddress(w[at:]) && !strings.HasSuffix(w[:at], "=") {
			address, _, _ := strings.Cut(strings.ReplaceAll(w[at:], "'", `"`), `"`)
			taint.Add(f.request(c.at, c.name, &remote{address: f.Piece(address)}, value.Taint{}).Taint)
		} else if path.Ext(file) != "" || value.HasHole(file) || strings.HasPrefix(file, "/tmp/") {
			taint.Add(f.savedTaint(file))
			if !isRunnable(file) && c.Script == "" {
				continue
			}
			if earlier := f.savedAt(c.at, f.absolute(file), ""); earlier != nil {
				taint.Add(earlier.Taint)
			}
		}
	}
	if !f.noteForeign(c.at, taint) {
		f.print(c.at, f.programOutput(c))
	}
}

// compile makes a program that is as foreign as its source.
func (f *frame) compile(c *command) {
	source, target := f.pipedIn(), "a.out"
	for _, i := range c.operands("-o") {
		if source.Add(f.savedTaint(c.words[i])); path.Ext(c.words[i]) == ".rs" {
			target = strings.TrimSuffix(path.Base(c.words[i]), ".rs")
		}
	}
	if foreign := source.Only(fact.Download, fact.Socket, fact.Decoded); !foreign.Empty() {
		f.write(c.at, cmp.Or(c.option("-o"), value.Text(target)), &value.Value{Taint: foreign})
	}
}

// runsShared notes a program that Windows loads from another machine's share, and reports whether text is one.
// The machine may be the user's own file server, so that it is a stranger's is a guess.
func (f *frame) runsShared(at *syntax.Node, text string) bool {
	rest, shared := strings.CutPrefix(text, `\\`)
	if !shared {
		return false
	}
	host, _, _ := strings.Cut(strings.ReplaceAll(rest, "@", `\`), `\`)
	if !looksLikeHost(host) || known.Internal(host) || !isRunnable(text) && syntax.Detect(text, "") == "" {
		return false
	}
	defer f.markInferred(len(f.trace.Facts))
	f.request(at, "a network share", &remote{address: value.Text(host)}, value.Taint{})
	return f.noteForeign(at, f.from(fact.Download, host).Taint)
}

// permit is chmod. Code that runs a download shows it; in an instruction, the step
// after making one executable may be a sentence, or the next block.
func (f *frame) permit(c *command) {
	operands := c.operands("")
	if !f.inText() || len(operands) < 2 || !isExecutableMode(c.words[operands[0]]) {
		return
	}
	defer f.markInferred(len(f.trace.Facts))
	for _, i := range operands[1:] {
		f.noteForeign(c.at, f.savedTaint(c.words[i]).Only(fact.Download))
	}
}

func isExecutableMode(mode string) bool {
	if bits, err := strconv.ParseUint(mode, 8, 16); err == nil {
		return bits&0o111 != 0
	}
	return strings.Contains(mode, "x") && !strings.Contains(mode, "-")
}

// appleScript follows what a script hands to a shell, whether it is an argument, a file or the input.
func (f *frame) appleScript(c *command) {
	scripts := append(slices.Clone(c.words), f.word(f.stdin))
	taint := f.pipedIn()
	for i, w := range c.words {
		if taint.Add(f.savedTaint(w)); value.Blank(w) && (i == 0 || c.word(i-1) == "-e") {
			taint.Add(c.args[i].Held())
		}
	}
	f.noteForeign(c.at, taint)
	for _, script := range scripts {
		for _, rest := range strings.Split(script, `do shell script "`)[1:] {
			rest, _, _ = strings.Cut(rest, "\n")
			f.runText(c.at, f.Piece(strings.ReplaceAll(rest[:max(strings.LastIndexByte(rest, '"'), 0)], `\"`, `"`)), syntax.Shell, nil)
		}
		if strings.Contains(script, "hidden answer") {
			f.note(c.at, fact.Fact{Kind: fact.Spies, Subject: "a password dialog"})
		}
	}
	f.note(c.at, fact.Fact{Kind: fact.Opaque, Subject: c.name})
}
