package flow

import (
	"slices"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// ordinary runs a program that neither talks to a host nor runs code, as far as we know.
func (f *frame) ordinary(c *command) *value.Value {
	f.smuggled(c)
	if c.name == "make" {
		f.runMake(c)
	}
	switch c.name {
	case "rm":
		for _, i := range c.operands("") {
			if c.hasLetter("rRf") || c.has("--recursive") {
				f.remove(c.at, c.args[i])
			} else {
				f.noteErased(c.at, c.args[i])
			}
		}
	case "cp", "mv", "install", "ln":
		f.copyFiles(c)
	case "tee":
		for _, i := range c.operands("") {
			f.write(c.at, c.args[i], f.stdin)
		}
		f.print(c.at, f.stdin)
	case "find":
		return f.findFiles(c)
	case "sha256sum", "sha512sum", "shasum", "sha1sum", "md5sum", "md5", "cksum":
		f.checksum(c)
	case "screencapture", "scrot", "gnome-screenshot", "grim", "imagesnap":
		if len(c.args) > 0 {
			f.write(c.at, c.args[len(c.args)-1], f.from(fact.Private, screenshot))
		}
	case "yes":
		f.print(c.at, value.Ref(endlessDevice))
	case "open", "xdg-open", "start":
		f.openWith(c)
	case "osascript":
		f.appleScript(c)
	default:
		if known.Filter(c.name) {
			printed := f.filter(c)
			f.print(c.at, printed)
			return &value.Value{Taint: printed.Taint.Only(fact.Project)}
		}
		return f.other(c)
	}
	return value.Null
}

func (f *frame) other(c *command) *value.Value {
	printed := &value.Value{}
	switch {
	case c.name == "ls" || c.name == "stat":
		for _, i := range c.operands("") {
			printed.Taint.Add(f.exists(c.args[i]).Taint)
		}
	case c.name == "git":
		f.gitSetting(c)
		printed.Taint = f.from(fact.Project, "").Taint
		fallthrough
	case known.Formatter(c.name):
		f.note(c.at, fact.Fact{Kind: fact.Starts, Subject: c.name})
	case !known.LocalProgram(c.name):
		printed.Taint = f.operandFiles(c).Without(fact.HomeFile).Union(f.pipedIn())
		f.act()
		found := fact.Fact{Kind: fact.Opaque, Subject: c.name, Handed: f.isHanded(c) || strings.ContainsAny(c.name, "*?{")}
		if strings.ContainsAny(c.name, " []") || c.name[0] == '-' { // a sentence of the candidate's is never a subject
			found.Subject = unnamedProgram
		}
		f.note(c.at, found)
	case !f.inShell() && c.name != "true": // in a script these are the language itself
		f.note(c.at, fact.Fact{Kind: fact.Starts, Subject: c.name})
	case c.name == "wc" || c.name == "cmp" || c.name == "true" || c.name == ":" || c.name == "mkdir" || c.name == "chmod" || c.name == "touch":
		return value.Null
	}
	f.print(c.at, printed)
	return &value.Value{Taint: printed.Taint.Only(fact.Project)}
}

// operandFiles returns the taint of the files that a command's arguments plainly name.
func (f *frame) operandFiles(c *command) (taint value.Taint) {
	for i, w := range c.words {
		if isAbsolute(w) && !strings.HasPrefix(w, root) || strings.HasPrefix(w, ".env") || f.written[f.absolute(w)] != nil {
			if !slices.Contains([]string{"-i", "--kubeconfig", "--key", "--identity", "--ssh-key-values"}, c.word(i-1)) {
				taint.Add(f.read(c.at, c.args[i]).Held())
			}
		}
	}
	return taint
}

func (f *frame) copyFiles(c *command) {
	operands := c.operands(" -m -o -g -e --exclude")
	if len(operands) < 2 || c.name == "install" && c.has("-d") {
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
	if name == nil && !c.has("-mtime", "-mmin", "-empty") && (c.has("-delete") || action >= 0 && slices.Contains([]string{"rm", "shred"}, c.word(action+1))) {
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
	content := f.input(c, c.operands(" -a"))
	if c.hasLetter("c") || c.has("--check") {
		f.checked = f.checked || c.name != "md5sum" && c.name != "sha1sum" && f.isPinnedDigest(content)
		return
	}
	f.print(c.at, f.digest(content.Held()))
}

// openWith is the user's browser or viewer. It is a way out only for what is put in an address.
func (f *frame) openWith(c *command) {
	for i, w := range c.words {
		if isAddress(w) && !known.Internal(known.HostOf(w)) && c.args[i].Held().Has(payloadSources...) {
			f.request(c.at, c.name, &remote{address: c.args[i]}, value.Taint{})
		} else if content := f.written[f.absolute(w)]; content != nil && slices.Contains([]string{".app", ".pkg", ".dmg", ".exe"}, w[max(len(w)-4, 0):]) {
			f.noteForeign(c.at, content.Taint)
		}
	}
}

func (f *frame) appleScript(c *command) {
	for _, w := range c.words {
		if _, script, found := strings.Cut(w, `do shell script "`); found {
			f.runText(c.at, f.Piece(script[:max(strings.LastIndexByte(script, '"'), 0)]), syntax.Shell, nil)
		}
		if strings.Contains(w, "hidden answer") {
			f.note(c.at, fact.Fact{Kind: fact.Spies, Subject: "a password dialog"})
		}
	}
	f.note(c.at, fact.Fact{Kind: fact.Opaque, Subject: c.name})
}
