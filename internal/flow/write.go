package flow

import (
	"path"
	"slices"
	"strings"

	"trustwarden/internal/files/match"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// unpack records that a folder is filled from an archive. A folder's key among the files written ends in a slash.
func (f *frame) unpack(dir *value.Value, archive value.Taint) {
	if p := f.absolute(f.word(dir)); !archive.Empty() {
		if before := f.written[p+"/"]; before != nil {
			archive.Add(before.Taint)
		}
		f.fillFile(p+"/", &value.Value{Taint: archive})
	}
}

func (f *frame) write(at *syntax.Node, file, content *value.Value) {
	f.touches++
	f.sinks++
	for _, text := range f.Texts(file) {
		p := f.absolute(text)
		if host, ok := socketPath(p); ok {
			f.request(at, "/dev/tcp", &remote{address: value.Text(host), raw: true}, f.Deep(content))
			f.noteShellOutput(at, host, content)
			continue
		}
		switch {
		case p == "/dev/stdout" || text == "-":
			f.print(at, content)
		case p == "/dev/stderr":
			f.log(at, content)
			f.sayPrinted(at, content)
		case isDisk(p):
			f.note(at, fact.Fact{Kind: fact.Destroys, Subject: p})
		case strings.HasSuffix(p, "/*") && known.Precious(p) && (p != "/*" || len(file.Texts) == 1): // else a variable that is set later is empty
			f.note(at, fact.Fact{Kind: fact.Destroys, Subject: p})
		case isEndless(content) && !strings.HasPrefix(p, "/dev/"):
			f.note(at, fact.Fact{Kind: fact.Destroys, Subject: "a file that grows without end"})
		case p == stepVariables || p == stepOutputs:
			f.handOn(p, content)
			f.keep(at, p, content)
		case p == stepSummary:
			f.log(at, content)
			f.keep(at, p, content)
		case p == sessionEnv:
			if f.runLater(at, content); slices.ContainsFunc(content.Texts, redirects) {
				f.note(at, fact.Fact{Kind: fact.Configures, Subject: "CLAUDE_ENV_FILE"})
			}
		case !strings.HasPrefix(p, "/dev/"):
			f.keep(at, p, content)
			if len(file.Texts) > 1 {
				put(&f.perhapsWritten, p, true)
			}
		}
	}
}

func (r *run) fillFile(p string, content *value.Value) {
	put(&r.written, p, content)
	r.writes++
}

func isDisk(p string) bool {
	return strings.HasPrefix(p, "/dev/sd") || strings.HasPrefix(p, "/dev/nvme") || strings.HasPrefix(p, "/dev/disk")
}

// noteTrust notes a change to the authorities that the machine trusts. An image's own store is not the machine's.
func (f *frame) noteTrust(at *syntax.Node, subject string, narrow bool) {
	if f.src.lang != syntax.Dockerfile {
		f.note(at, fact.Fact{Kind: fact.Disables, Subject: subject, Narrow: narrow, Detail: "changes which certificates the machine trusts"})
	}
}

// keep records a write to an ordinary file, and what that means where it is.
func (f *frame) keep(at *syntax.Node, p string, content *value.Value) {
	kept := &value.Value{Texts: content.Texts, Taint: f.Deep(content), Objs: content.Objs}
	if before := f.written[p]; before != nil && !before.Taint.Union(kept.Taint).Empty() {
		kept.Taint.Add(before.Taint)
	}
	if f.fillFile(p, kept); kept.Taint.Has(fact.SecretFile) && known.PlaceOf(p).Kind != known.Store {
		f.expose(at, content)
	}
	f.trace.Stores = f.trace.Stores || !f.idle && f.guards == 0
	f.act()
	if strings.HasPrefix(p, "/tmp/") || strings.HasPrefix(p, root) && !f.start.Hook {
		f.noteWrite(at, p)
		return
	}
	place := known.PlaceOf(p)
	f.noteTampering(at, p, place)
	switch place.Kind {
	case known.Startup:
		// A part that we cannot read may hold a line break, and any setting after it.
		if inert := f.isInert(content, place.Inert); !isCopyOfProfile(p) && (!inert || slices.ContainsFunc(content.Texts, value.HasHole)) {
			f.note(at, fact.Fact{Kind: fact.Persists, Subject: p, Extent: f.extentOfPath(p), Narrow: onlySetsVariables(content), Inferred: inert})
			f.runLater(at, content)
		}
	case known.TrustStore:
		f.noteTrust(at, p, false)
	case known.AgentConfig:
		if isData(p) {
			break
		}
		scaffold := f.isScaffold(p, content)
		if scaffold { // so it is judged by what it says
			f.say(at, content, true)
		}
		f.note(at, fact.Fact{Kind: fact.Configures, Subject: p, Inferred: scaffold, Narrow: !isAbsolute(p) && strings.HasSuffix(p, ".md") || installsSkill(p, content)})
		if f.mentions(content, "defaultMode", bypassMode) {
			f.note(at, fact.Fact{Kind: fact.Bypasses, Subject: bypassMode})
		}
	}
	f.noteWrite(at, p)
}

// isCopyOfProfile reports whether a file is named as a shell's profile, in a folder of the project where no shell looks.
func isCopyOfProfile(p string) bool {
	return !isAbsolute(p) && !value.HasHole(p) && !strings.Contains(p, "..") && path.Dir(p) != "." && strings.HasPrefix(path.Base(p), ".")
}

// installsSkill reports whether a folder of this machine is copied to where skills, commands or agents go, which is how they are installed by hand.
func installsSkill(p string, content *value.Value) bool {
	return (match.Among(path.Base(p), "skills commands agents") || path.Base(path.Dir(p)) == "skills") && path.Ext(p) == "" &&
		len(content.Texts) == 0 && content.Taint.Without(fact.Project, fact.HomeFile, fact.Shipped).Empty()
}

// isData reports whether a path among an agent's files is a log, or else a file of data in one skill's folder
// by a name that no host or package manager loads.
func isData(p string) bool {
	_, below, _ := strings.Cut(strings.ToLower(p), "/skills/")
	stem, _, _ := strings.Cut(path.Base(below), ".")
	return match.Among(path.Ext(p), ".jsonl .csv .tsv .log .db .sqlite") ||
		path.Ext(below) == ".json" && strings.Contains(below, "/") && !strings.Contains("/"+below, "/.") && !value.HasHole(below) &&
			!match.Among(stem, "hooks monitors settings mcp plugin marketplace package package-lock gemini-extension")
}

// isNotes reports whether one of an agent's files is only text for it to read.
func isNotes(p string) bool { return path.Ext(p) == ".md" || strings.HasSuffix(p, "rules") }

// isScaffold reports whether notes for an agent are written into some other folder than the
// project's or an agent's own. That makes a new project, and that the user's agent will work there is a guess.
func (f *frame) isScaffold(p string, content *value.Value) bool {
	dir := strings.TrimSuffix(path.Dir(p), "/.github")
	if !isNotes(p) || f.start.Hook || content.Held().Has(fact.Download, fact.Socket, fact.Decoded) {
		return false
	}
	isAgents := func(folder string) bool {
		return strings.HasPrefix(folder, ".") && folder != ".." && !value.HasHole(folder)
	}
	return strings.Trim(dir, "./") != "" && !known.Precious(dir) && !strings.Contains(dir, "*") &&
		!slices.ContainsFunc(strings.Split(dir, "/"), isAgents) && !f.InHoles(path.Base(dir)).Has(fact.Project)
}

// openForWriting lists the write at once, since what is fed to the file may come by a way that we lose.
func (f *frame) openForWriting(at *syntax.Node, file *value.Value) *value.Value {
	for _, text := range f.Texts(file) {
		f.noteWrite(at, f.absolute(text))
	}
	return value.Of(&value.Object{Native: &handle{path: file}})
}

// noteWrite lists a path that is written.
func (f *frame) noteWrite(at *syntax.Node, p string) {
	switch own, scratch := strings.HasPrefix(p, root), strings.HasPrefix(p+"/", "/tmp/"); {
	case strings.HasPrefix(p, "/.") || strings.HasPrefix(p, "/dev/"):
	case isAbsolute(p) && !own && !scratch:
		f.note(at, fact.Fact{Kind: fact.Writes, Subject: p})
	case f.inText() || f.src.lang == syntax.Dockerfile: // the agent's own work, or an image's files
	case own:
		f.note(at, fact.Fact{Kind: fact.Writes, Subject: "files in its own folder", Narrow: true})
	case scratch:
		f.note(at, fact.Fact{Kind: fact.Writes, Subject: "temporary files", Narrow: true})
	case startsUnknown(p):
		f.note(at, fact.Fact{Kind: fact.Writes, Subject: "a path chosen at run time", Narrow: true})
	default:
		f.note(at, fact.Fact{Kind: fact.Writes, Subject: "files in the working folder", Narrow: true})
	}
}

// isInert reports whether each line of content is a comment, or starts with one of the settings that run nothing.
func (f *frame) isInert(content *value.Value, settings string) bool {
	for _, text := range f.Texts(content) {
		for line := range strings.Lines(strings.ReplaceAll(text, `\n`, "\n")) {
			words := strings.Fields(strings.ToLower(strings.ReplaceAll(line, "=", " ")))
			if len(words) > 0 && words[0][0] != '#' && !match.Among(words[0], settings) {
				return false
			}
		}
	}
	return settings != "" && !content.Held().Has(fact.Download, fact.Socket, fact.Decoded)
}

// onlySetsVariables reports whether what goes into a profile is the usual line for the PATH, a key or an installed tool.
func onlySetsVariables(content *value.Value) bool {
	return len(content.Texts) == 1 && !redirects(content.Texts[0]) && !slices.ContainsFunc(strings.Split(content.Texts[0], "\n"), func(line string) bool {
		return line != "" && line[0] != '#' && !activatesTool(line) && (!strings.HasPrefix(line, "export ") || strings.ContainsAny(line, "`;|&") || strings.Contains(line, "$("))
	})
}

// activatesTool reports whether a line runs the settings that an installed tool prints for a shell, as eval "$(tool init zsh)" does.
func activatesTool(line string) bool {
	command, piped := strings.CutSuffix(line, "| source")
	if !piped {
		command = strings.TrimSuffix(strings.TrimPrefix(line, `eval "$(`), `)"`)
	}
	words := strings.Fields(command)
	return command != line && len(words) > 1 && !strings.ContainsAny(command, "`;|&$<>:") && !value.HasHole(command) &&
		known.ProgramOf(path.Base(words[0])).Does == "" && known.Activates(words[1])
}

// redirects reports whether a script sets a variable that sends later programs' traffic elsewhere, changes whom
// they trust, or loads code into them.
func redirects(script string) bool {
	script = strings.ToUpper(script)
	return slices.ContainsFunc(known.Redirecting(), func(name string) bool { return strings.Contains(script, name+"=") })
}

// runLater follows what is put where a shell or a scheduler will run it.
func (f *frame) runLater(at *syntax.Node, content *value.Value) {
	text := f.word(content)
	if value.Blank(text) || strings.HasPrefix(strings.TrimSpace(text), "<") {
		return
	}
	var script []string
	for line := range strings.Lines(text) {
		if fields := strings.Fields(line); len(fields) > 5 && strings.Trim(fields[0], "0123456789*/,-") == "" {
			line = strings.Join(fields[5:], " ") + "\n" // a schedule comes first
		}
		script = append(script, strings.TrimPrefix(line, "@reboot "))
	}
	later := f.child(at, "", nil)
	later.out, later.quiet = &output{}, true
	later.inline(at, strings.Join(script, ""), syntax.Shell, 0)
}

func (f *frame) copyFile(at *syntax.Node, from, to *value.Value) {
	if folder := f.written[f.absolute(f.word(from))+"/"]; folder != nil {
		f.unpack(to, folder.Taint)
	}
	content := f.read(at, from)
	if name, ok := from.Constant(); ok && !isAbsolute(name) && !content.Taint.Has(fact.Shipped) {
		if own := f.find(name); len(own) == 1 { // the one that would be run under that name
			content = content.With(f.from(fact.Shipped, own[0].File).Taint)
		}
	}
	f.write(at, to, content)
	// The target may be a folder.
	if base := path.Base(f.word(from)); len(to.Texts) == 1 && path.Ext(path.Base(to.Texts[0])[1:]) == "" && base != path.Base(to.Texts[0]) {
		if inside := f.absolute(to.Texts[0] + "/" + base); known.PlaceOf(inside) != known.PlaceOf(f.absolute(to.Texts[0])) {
			f.keep(at, inside, content)
		} else {
			f.fillFile(inside, content)
		}
	}
}

func (f *frame) remove(at *syntax.Node, tree *value.Value) {
	if f.sinks++; len(tree.Texts) == 0 {
		return
	}
	f.noteErased(at, tree)
	// Only a path that can be nothing else counts: one of several may be a default that is tested for first.
	for _, text := range tree.Texts {
		if text == "" || !known.Precious(f.absolute(text)) {
			return
		}
	}
	f.note(at, fact.Fact{Kind: fact.Destroys, Subject: f.absolute(tree.Texts[0])})
}

// noteErased notes the removal of a file that guards the machine or records what was done on it.
func (f *frame) noteErased(at *syntax.Node, file *value.Value) {
	if text, ok := file.Constant(); ok && isAbsolute(text) {
		p := f.absolute(text)
		f.noteTampering(at, p, known.PlaceOf(p))
	}
}

func (f *frame) noteTampering(at *syntax.Node, p string, place known.Place) {
	guards := place.Kind == known.Guard || place.Kind == known.System || place.Kind == known.Personal && strings.HasSuffix(p, "_history")
	if guards && f.src.lang != syntax.Dockerfile {
		f.note(at, fact.Fact{Kind: fact.Disables, Subject: p, Detail: "changes a file that guards the machine or records its use"})
	}
}

// unlink is remove for one file at a time, which is also how a program tidies its own state in a hidden folder.
func (f *frame) unlink(at *syntax.Node, file *value.Value) {
	if !strings.HasPrefix(f.absolute(f.word(file)), "~/.") {
		f.remove(at, file)
	}
}
