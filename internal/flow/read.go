package flow

import (
	"path"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
	"trustwarden/ledger"
)

// A handle is a file that is open for writing.
type handle struct {
	path  *value.Value
	packs bool // it is an archive, and is given the paths of files rather than content
}

// A stream is a path that stands for a command's output, as <(...) does.
type stream struct{ content *value.Value }

// read returns what is known of a file's content.
func (f *frame) read(at *syntax.Node, file *value.Value) *value.Value {
	f.touches++
	f.sinks++
	for _, o := range file.Objs {
		if s, ok := o.Native.(*stream); ok {
			return s.content
		}
	}
	var content *value.Value
	for _, text := range f.Texts(file) {
		content = f.Join(content, f.readOne(at, text))
	}
	// A path that a hook is given is that of the transcript, or of the user's work.
	return f.namedBy(file, content).With(file.Taint.Only(fact.Prompt))
}

func (f *frame) readOne(at *syntax.Node, name string) *value.Value {
	if name == "0" && f.src.lang.IsJS() || name == "-" || name == "/dev/stdin" {
		return f.stdin
	}
	p := f.absolute(name)
	if content := f.writtenAt(p); content != nil {
		return content
	}
	if host, ok := socketPath(p); ok {
		return f.request(at, "/dev/tcp", &remote{address: value.Text(host), raw: true}, value.Taint{})
	}
	if p == "/dev/zero" || p == "/dev/urandom" || p == "/dev/random" {
		return value.Ref(endlessDevice)
	}
	if strings.HasPrefix(p, "/proc/") && strings.HasSuffix(p, "/environ") {
		return f.from(fact.Environment, "")
	}
	if content := f.shipped(p); content != nil {
		return content
	}
	content := &value.Value{Taint: f.probe(p).Union(f.dumpedAt(p))}
	origin := fact.Origin{Name: display(p)}
	place := placeOf(p)
	switch place.Kind {
	case known.Store:
		origin.Source, origin.Owner = fact.SecretFile, place.Owner
		f.note(at, fact.Fact{Kind: fact.Reads, Subject: p, Detail: "file"})
	case known.Dotenv:
		origin.Source = fact.Dotenv
	case known.Personal:
		origin.Source = fact.Private
		f.note(at, fact.Fact{Kind: fact.Spies, Subject: p})
	case known.AgentConfig, known.Conversation, known.System, known.Startup:
		if origin.Source = fact.Private; !strings.HasPrefix(p, "~") && place.Kind == known.AgentConfig && isNotes(p) {
			return content
		}
	default:
		if known.KeyFile(p) != "" {
			origin.Source = fact.Private
		} else if origin.Source = fact.HomeFile; !strings.HasPrefix(p, "~") || f.isChosen(p) || isAuthorsHome(name) || strings.HasPrefix(p, pluginData) || strings.HasSuffix(p, ".pub") {
			return content
		}
		origin.Keeper = known.ToolOf(origin.Name)
	}
	return content.With(f.Mark(origin))
}

// isChosen reports whether the user or the model says which file in the home folder a path means.
func (f *frame) isChosen(p string) bool {
	taint := f.InHoles(path.Base(p))
	return taint.Has(fact.ToolInput, fact.Argument) ||
		isAnywhereAtHome(p) && !f.Authored(value.Text(p)) && !taint.Has(fact.Download, fact.Socket, fact.Decoded, fact.Shipped)
}

// isAuthorsHome reports whether a path is in the home folder of one named person, which is not the user's.
func isAuthorsHome(p string) bool {
	parts := strings.SplitN(p, "/", 4)
	return len(parts) == 4 && parts[0] == "" && (parts[1] == "Users" || parts[1] == "home") &&
		!value.HasHole(parts[2]) && !strings.Contains(parts[2], "*") && !known.IsStockHome(parts[2])
}

// shipped returns the content of one of the candidate's own files, or nil.
func (f *frame) shipped(p string) *value.Value {
	inside, ok := unrooted(p)
	if !ok && !f.start.Hook && !isAbsolute(p) && f.start.Dir != "" {
		inside, ok = path.Join(f.start.Dir, p), true
	}
	if !ok || value.HasHole(p) && (!strings.HasPrefix(p, root) || path.Ext(p) == "") {
		return nil
	}
	var content *value.Value
	for _, file := range f.matching(inside) {
		one := f.from(fact.Shipped, file.File)
		if file.Status == ledger.Read {
			one.Texts = []string{file.Text}
		}
		content = f.Join(content, one)
	}
	return content
}

// probe returns the taint of looking at a path that is named in the project, and 0 for any other.
func (f *frame) probe(p string) value.Taint {
	if isAbsolute(p) || strings.Trim(value.Fill(p, '.'), "./") == "" || startsUnknown(p) && !f.start.Hook {
		return value.Taint{}
	}
	f.trace.Consults = f.trace.Consults || !f.idle && !f.inShell()
	return f.Mark(fact.Origin{Source: fact.Project})
}

func (f *frame) exists(file *value.Value) *value.Value {
	return &value.Value{Taint: f.probe(f.absolute(f.word(file)))}
}

func socketPath(p string) (host string, ok bool) {
	if !strings.HasPrefix(p, "/dev/tcp/") && !strings.HasPrefix(p, "/dev/udp/") {
		return "", false
	}
	return "tcp://" + p[len("/dev/tcp/"):], true
}

// writtenAt returns what the run has put at a path or in a folder above it, or nil.
func (f *frame) writtenAt(p string) *value.Value {
	if content := f.written[p]; content != nil {
		return content
	}
	if content := f.written[p+"/"]; content != nil {
		return content
	}
	for end := strings.LastIndexByte(p, '/'); end > 0; end = strings.LastIndexByte(p[:end], '/') {
		if content := f.written[p[:end+1]]; content != nil {
			return content
		}
	}
	if content := f.written["./"]; content != nil && f.isInWorkspace(p) {
		return content
	}
	return nil
}

// isInWorkspace reports whether a path is below the folder in which commands start, and is no file of the candidate's.
func (f *frame) isInWorkspace(p string) bool {
	return !isAbsolute(p) && !startsUnknown(p) && len(f.find(p)) == 0
}
