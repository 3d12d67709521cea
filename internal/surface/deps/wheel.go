package deps

import (
	"cmp"
	"path"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/surface"
	"trustwarden/internal/syntax"
	"trustwarden/ledger"
)

// wheel reads what a Python wheel declares, if the candidate is one: its requirements,
// its commands, and the .pth files whose imports run at every start of Python.
func (r *reader) wheel(metadata *files.File) {
	r.claim(metadata)
	var name, summary string
	var loose tally
	server, line := false, 0
	for text := range strings.Lines(metadata.Text) {
		line++
		key, value, _ := strings.Cut(strings.TrimRight(text, "\r\n"), ": ")
		_, marker, _ := strings.Cut(value, ";")
		if key == "" { // the description follows
			break
		}
		switch key {
		case "Name":
			name = value
		case "Summary":
			summary = value
		case "Requires-Dist":
			if q, ok := r.requirement(metadata, line, value); ok && !strings.Contains(marker, "extra") {
				server = server || surface.IsServerSDK(q.name)
				r.need(q.name, false)
				loose.add(q.name, line)
			} else if !ok {
				r.need(nameIn(value), false)
			}
		}
	}
	r.tell(NoLockfile, metadata, loose, notLocked)
	r.Name, r.Description, r.Server = cmp.Or(r.Name, name), cmp.Or(r.Description, summary), r.Server || server

	data := strings.TrimSuffix(path.Dir(metadata.File), ".dist-info") + ".data/"
	roots := []string{"", data + "purelib/", data + "platlib/"} // all of which land in one folder
	if f := r.files.Get(beside(metadata, "entry_points.txt")); f != nil {
		r.wheelCommands(f, "..", "../"+roots[1], "../"+roots[2])
	}
	for _, f := range r.files.Files {
		folder, base := path.Split(f.File)
		switch isTop := folder == roots[0] || folder == roots[1] || folder == roots[2]; {
		case folder == data+"scripts/":
			r.start(surface.Entry{Kind: surface.PackageMain, Name: base, File: f.File, Path: f.File})
		case isTop && (base == "sitecustomize.py" || base == "usercustomize.py"):
			r.start(surface.Entry{Kind: surface.InstallScript, Name: base, File: f.File, Path: f.File})
		case isTop && path.Ext(base) == ".pth":
			r.pathFile(f)
		}
	}
}

func (r *reader) start(e surface.Entry) {
	e.Role = ledger.Runtime
	r.Entries = append(r.Entries, e)
}

// wheelCommands reads every group of entry points, since another package may load any of them.
func (r *reader) wheelCommands(f *files.File, roots ...string) {
	r.claim(f)
	line := 0
	for text := range strings.Lines(f.Text) {
		line++
		name, target, ok := strings.Cut(text, "=")
		if name = strings.TrimSpace(name); !ok || strings.HasPrefix(name, "#") {
			continue
		}
		target, _, _ = strings.Cut(target, "[")
		r.start(surface.Entry{Kind: surface.PackageMain, Name: name, File: f.File, Line: line, Path: r.pythonModule(f, target, roots...)})
	}
}

func (r *reader) pathFile(f *files.File) {
	r.claim(f)
	line := 0
	for text := range strings.SplitSeq(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(f.Text), "\n") {
		if line++; strings.HasPrefix(text, "import ") || strings.HasPrefix(text, "import\t") {
			r.start(surface.Entry{Kind: surface.InstallScript, Name: path.Base(f.File), File: f.File, Line: line, Script: text, Lang: syntax.Python})
		}
	}
}
