package flow

import (
	"maps"
	"slices"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// A disk is the files through which one start can hand code to another. Which
// of the two is followed first is chance, so both the saving and the running are kept.
type disk struct {
	starts  int // how many have been followed
	saved   map[diskPath]savedFile
	runs    map[diskPath][]fileRun     // by the file's path, and by that of each folder above it
	dumps   map[diskPath][]fact.Origin // the files into which the environment or a .env was written
	readers map[diskPath]*Start        // the first to read each file
}

// A diskPath is an absolute path, or one in the folder in which an extension's commands run.
type diskPath struct{ extension, path string }

// A savedFile is a value that outlives its run.
type savedFile struct {
	texts    []string
	origins  []fact.Origin
	verified []fact.Origin
	grade    value.Grade
}

type fileRun struct {
	fact.Place
	path  string
	lang  syntax.Lang
	start int
}

// onDisk reports false for a path that means nothing to another run.
func (f *frame) onDisk(p string) (diskPath, bool) {
	key := diskPath{path: p}
	if !isAbsolute(p) {
		key.extension = f.start.Dir
	}
	return key, !value.HasHole(p) && !strings.HasPrefix(p, temporaryPrefix) && (p != "./" || f.start.Step != "")
}

// savedAt returns what an earlier start saved at a path that is now run, or nil.
func (f *frame) savedAt(at *syntax.Node, p string, lang syntax.Lang) *value.Value {
	var content *value.Value
	for name := p; name != ""; name = name[:strings.LastIndexByte(name[:len(name)-1], '/')+1] {
		key, ok := f.onDisk(name)
		if !ok || name == "/" || name == root+"/" || name == "~/" || name == "/tmp/" {
			break
		}
		run := fileRun{f.place(at), p, lang, f.disk.starts}
		if runs := f.disk.runs[key]; len(runs) == 0 || name == p && runs[len(runs)-1] != run {
			put(&f.disk.runs, key, append(runs, run))
		}
		if file, ok := f.disk.saved[key]; ok && content == nil {
			content = f.restore(file)
		}
	}
	// An earlier step may have filled the whole workspace.
	if file, ok := f.disk.saved[diskPath{f.start.Dir, "./"}]; ok && content == nil && f.start.Step != "" && f.isInWorkspace(p) {
		content = f.restore(file)
	}
	return content
}

func (f *frame) restore(file savedFile) *value.Value {
	content := &value.Value{}
	for _, origin := range file.origins {
		content.Taint.Add(f.Mark(origin).Weaken(file.grade))
	}
	for _, origin := range file.verified {
		f.verified.Add(f.Mark(origin))
	}
	hole := []rune(f.word(&value.Value{Taint: content.Taint}))[0]
	for _, text := range file.texts {
		content.Texts = append(content.Texts, value.Fill(text, hole))
	}
	return content
}

// dumpedAt returns the taint of the secrets that another start has written to a file which is now read.
// That the other runs first is a guess.
func (f *frame) dumpedAt(p string) (taint value.Taint) {
	key, ok := f.onDisk(p)
	if ok && f.disk.readers[key] == nil {
		if f.keptStart == nil {
			f.keptStart = new(f.start)
		}
		put(&f.disk.readers, key, f.keptStart)
	}
	for _, origin := range f.disk.dumps[key] {
		taint.Add(f.Mark(origin))
	}
	return taint.Weaken(value.Guessed)
}

// saveDump keeps that a file holds secrets wholesale, and follows again a start that read it before that was known.
func (f *frame) saveDump(key diskPath, content value.Taint) {
	origins := content.AtLeast(value.Possible).Origins(fact.Environment, fact.Dotenv)
	if f.start.Step != "" { // the next step is sure to find even one
		origins = content.AtLeast(value.Possible).Origins(payloadSources...)
	}
	if len(origins) == 0 || f.disk.dumps[key] != nil || known.PlaceOf(key.path).Kind == known.Dotenv {
		return
	}
	put(&f.disk.dumps, key, origins)
	if reader := f.disk.readers[key]; reader != nil && (reader.At != f.start.At || reader.File != f.start.File) {
		again := newRun(f.Reader, *reader).firstFrame()
		again.begin()
		f.Spent += again.Spent
		for _, found := range again.trace.Facts {
			if slices.ContainsFunc(found.Payload, func(p fact.Payload) bool { return slices.Contains(origins, p.Origin) }) {
				found.Idle = true // it is not this start that sends it
				f.trace.Facts = append(f.trace.Facts, found)
			}
		}
	}
}

// save keeps the code that this start has written for later ones, and runs what earlier ones run of it.
func (f *frame) save() {
	if f.start.Test || len(f.written) == 0 { // a test never runs beside them
		return
	}
	for _, p := range slices.Sorted(maps.Keys(f.written)) {
		content := f.written[p]
		key, ok := f.onDisk(p)
		if ok {
			f.saveDump(key, content.Taint)
		}
		file := savedFile{origins: content.Taint.Origins(fact.Download, fact.Socket, fact.Decoded), verified: content.Taint.Common(f.verified).Origins(fact.Download)}
		// A file that is shipped was read, and is what runs unless somebody starts the script that refreshes it.
		inside, own := unrooted(p)
		refreshes := own && f.files.Get(inside) != nil && !f.start.Hook
		if refreshes || f.perhapsWritten[p] || !content.Taint.AtLeast(value.Possible).Has(fact.Download, fact.Socket, fact.Decoded) {
			file.grade = value.Guessed
		}
		if !f.start.Quoted && !content.Taint.Has(fact.Shipped) { // what a manual writes is a sample
			file.texts = slices.DeleteFunc(slices.Clone(content.Texts), value.Blank)
		}
		if !ok || len(file.origins)+len(file.texts) == 0 {
			continue
		}
		if before := f.disk.saved[key]; len(before.origins) == len(before.verified) || len(file.origins) > len(file.verified) && file.grade <= before.grade {
			put(&f.disk.saved, key, file)
		}
		for _, run := range f.disk.runs[key] {
			if run.start != f.disk.starts {
				runner := f.fork()
				runner.idle, runner.src = false, &source{file: run.File, line: run.Line, lang: syntax.Shell}
				runner.runContent(nil, run.path, f.restore(file), run.lang)
			}
		}
	}
}
