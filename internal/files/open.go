package files

import (
	"cmp"
	"fmt"
	"strings"

	"trustwarden/internal/source/archive"
	"trustwarden/internal/source/tree"
	"trustwarden/internal/syntax"
	"trustwarden/ledger"
)

// An opened is a file and what remains to be looked into.
type opened struct {
	*File
	packed   bool   // it is an archive, or ends as one
	appended string // what follows the end of media
}

func open(t tree.File) opened {
	o := opened{File: &File{Row: ledger.Row{File: t.Path, Bytes: t.Size}, Raw: t.Data, Exec: t.Mode == tree.Executable}}
	switch {
	case t.Mode == tree.Submodule:
		o.unread(ledger.Submodule, "a submodule, whose files are in another repository")
	case t.Mode == tree.Special:
		o.unread(ledger.Special, "a device, pipe or socket, which is never opened")
	case t.Gap != "":
		// Where only the name is at fault, the text is still checked: a twin must not hide it.
		if t.Data != "" && t.Mode != tree.Link && isText(t.Data, false) {
			o.read(decodeLoose(t.Data))
		}
		o.unread(ledger.Unknown, t.Gap)
		o.Inert = t.Data == "" && (t.Object != "" || t.Gap == tree.GapTooLarge) && isNamedMedia(t)
	case t.Mode == tree.Link:
		o.unread(ledger.Link, "a link")
	case len(t.Data) > tree.MaxRead:
		o.unread(ledger.Unknown, fmt.Sprintf("over the %d MiB that are read", tree.MaxRead>>20))
	case isLFSPointer(t.Data):
		o.unread(ledger.LFSPointer, "a Git LFS pointer, whose content is stored elsewhere")
		o.Inert = isNamedMedia(t)
	default:
		o.content()
	}
	o.Role = startingRole(o.File)
	return o
}

// content classes a file by its bytes. Text comes first, because a magic number
// does not stop a shell or a model from reading on.
func (o *opened) content() {
	if isPlain(o.Raw) && !isPDF(o.File) {
		o.read(tidy(o.Raw))
		return
	}
	o.packed = archive.EndsAsZip(o.Raw)
	if text, ok := decodeWide(o.Raw); ok && !o.packed {
		o.read(text)
		return
	}
	if !strings.Contains(o.Raw, "\x00") && !isPDF(o.File) && isText(o.Raw, false) {
		o.read(decodeLoose(o.Raw))
		return
	}
	o.binary()
}

// binary classes a file that has bytes which no editor would write.
func (o *opened) binary() {
	// Whatever else its bytes are, a file with such a name gets read as text.
	takenAsText := syntax.Detect(o.File.File, o.Raw) != "" || isMarkdown(o.File.File) || isConfig(o.File.File)
	takenAsText = takenAsText && !isResourceFork(o.File.File, o.Raw)
	format := sniff(o.File.File, o.Raw)
	o.packed = o.packed || format.class == ledger.Archive
	switch {
	case format.inert && !takenAsText && o.media(format):
		return
	case format.class != "" && !format.inert:
		o.unread(format.class, format.what)
	case !o.packed && isText(o.Raw, takenAsText):
		o.read(decodeLoose(o.Raw))
		return
	case takenAsText:
		o.unread(ledger.Binary, "binary data in a file that is taken for text")
	default:
		o.unread(ledger.Binary, "binary data in no format that is read")
	}
	if takenAsText || o.Class == ledger.Binary {
		o.Text = salvage(o.Raw)
		o.Lang = syntax.Detect(o.File.File, o.Text)
	}
}

// media reports whether the file is the media that it starts as.
func (o *opened) media(f format) bool {
	end, intact := endOf(o.Raw)
	if !intact && isText(o.Raw[end:], false) && isText(o.Raw[min(len(o.Raw), magicSize):], false) {
		return false
	}
	o.unread(f.class, f.what)
	switch rest := o.Raw[end:]; {
	case isPayload(rest, intact):
		o.Reason += fmt.Sprintf(" with %d bytes of something else after its end", len(rest))
		o.appended = rest
	case o.packed:
		o.Reason += " that is also a zip archive"
	default:
		o.Inert = true
	}
	if isPDF(o.File) && isText(o.Raw, false) {
		o.Text = decodeLoose(o.Raw)
	}
	return true
}

func (f *File) unread(class ledger.Class, reason string) {
	f.Class, f.Status, f.Depth, f.ReadBy, f.Reason = class, ledger.Unread, ledger.None, []string{}, reason
}

func (f *File) read(text string) {
	f.Lang = cmp.Or(syntax.Detect(f.File, text), f.Lang)
	f.Text = f.withLineFeeds(text)
	f.Status, f.Depth, f.ReadBy, f.Reason = ledger.Read, ledger.TextRules, []string{"trustwarden"}, ""
	switch {
	case f.Class == ledger.Link:
	case f.Lang != "":
		f.Class = ledger.Code
	case isConfig(f.File):
		f.Class = ledger.Config
	default:
		f.Class = ledger.Text
	}
}

// isLFSPointer asks for the whole form, so that a script cannot pass for one.
func isLFSPointer(data string) bool {
	const maxPointer = 1024
	if len(data) > maxPointer || !strings.HasPrefix(data, "version https://") || !strings.Contains(data, "\noid sha256:") {
		return false
	}
	for line := range strings.Lines(data) {
		words := strings.Fields(line)
		if len(words) != 0 && (len(words) != 2 || strings.ContainsAny(line, ";|&$`")) {
			return false
		}
	}
	return true
}
