package flow

import (
	"path"
	"strings"

	"trustwarden/internal/files/match"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// Programs that are not shells still run commands and load code, given the right
// option or variable. This file follows the well-known ways.

// smuggled follows the command lines among a program's arguments.
func (f *frame) smuggled(c *command) {
	if c.Does == known.Make {
		f.runMake(c)
	}
	if at := c.nested(); at < len(c.words) && !isAddress(c.words[at]) { // a server that an agent is told to start
		later := f.child(c.at, "", nil)
		later.out, later.quiet = &output{}, true
		later.launch(c.at, c.after(at))
	}
	for i, w := range c.words {
		_, assigned, _ := strings.Cut(w, "=")
		switch {
		case c.Does == known.Aliases, c.Does == known.Git && c.word(i-1) == "-c" && strings.Contains(assigned, " "):
			f.runLater(c.at, f.Piece(strings.TrimPrefix(assigned, "!")))
		case c.Does == known.KeepsScripts && strings.Contains(w, " "), match.Among(c.word(i-1), c.Script) && !c.IsFilter():
			f.runLater(c.at, c.args[i])
		}
	}
}

// commandsIn marks the command lines among the arguments of an unknown call, which may hand one back.
func (f *frame) commandsIn(args []*value.Value) (taint value.Taint) {
	for _, arg := range args {
		if len(arg.Texts) == 1 && len(arg.Texts[0]) < 1<<10 && strings.Contains(arg.Texts[0], "://") && strings.ContainsAny(arg.Texts[0], "|;&(`") && strings.Contains(arg.Texts[0], " ") {
			taint.Add(f.from(fact.Command, value.Fill(arg.Texts[0], '_')).Taint)
		}
	}
	return taint
}

// runHandedBack follows the command lines that went into unknown code, whose result a shell now runs.
func (f *frame) runHandedBack(at *syntax.Node, result value.Taint) {
	defer f.markInferred(len(f.trace.Facts))
	for _, command := range result.Origins(fact.Command) {
		f.runLater(at, value.Text(command.Name))
	}
}

// handOver takes an unknown program that a script gives an address and a credential for a request.
// One that is named after the credential's owner logs in there, whatever else it is told.
func (f *frame) handOver(c *command, files value.Taint) {
	r := remote{inferred: true, body: held(c.args).Union(files).Only(fact.SecretFile, fact.Environment)}
	for _, secret := range held(c.args).Origins(fact.Secret) {
		if secret.Owner != "" && secret.Owner != known.OwnerOf(c.name) {
			r.auth.Add(f.Mark(secret))
		}
	}
	if f.inText() || r.auth.Empty() && r.body.Empty() {
		return
	}
	for _, word := range c.words {
		if strings.HasPrefix(word, "-") {
			_, word, _ = strings.Cut(word, "=")
		}
		if isRemoteAddress(word) {
			r.address = f.Join(r.address, value.Text(word))
		}
	}
	if r.address != nil {
		f.request(c.at, c.name, &r, value.Taint{})
	}
}

// awkCommands follows what an awk program hands to a shell.
func (f *frame) awkCommands(c *command, program string) {
	pieces := strings.Split(program, `"`)
	for i := 1; i+1 < len(pieces); i += 2 {
		before, after := strings.TrimSpace(pieces[i-1]), strings.TrimSpace(pieces[i+1])
		if strings.HasSuffix(before, "system(") || strings.HasSuffix(before, "|") && !strings.HasSuffix(before, "||") ||
			strings.HasPrefix(after, "|") && strings.Contains(after, "getline") {
			f.runLater(c.at, f.Piece(pieces[i]))
		}
	}
}

// preloaded follows the candidate's files that a variable makes later programs load.
func (f *frame) preloaded(at *syntax.Node, name string, v *value.Value) {
	if !known.Preloads(name) {
		return
	}
	for word := range strings.FieldsFuncSeq(f.word(v), func(r rune) bool { return r == ' ' || r == '=' }) {
		if strings.HasPrefix(word, root) {
			f.runPath(at, value.Text(word), "", nil)
		}
	}
}

// runMake follows every recipe of the candidate's own Makefile, where that is the one that make would read.
func (f *frame) runMake(c *command) {
	dir, inside := unrooted(f.within(c).proc.cwd)
	if !inside && f.start.Hook {
		return
	}
	if !inside {
		dir = f.start.Dir
	}
	if file := f.files.Get(path.Join(dir, "Makefile")); file != nil && f.running[file] == 0 {
		f.runFile(c.at, file, "", nil)
	}
}
