package verify

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"trustwarden/internal/engine"
	"trustwarden/internal/files/match"
	"trustwarden/internal/host"
	"trustwarden/internal/source/pypi"
	"trustwarden/internal/source/tree"
)

// declaration ties a server to the record: through the package or the file that it starts, or by
// its own digest. It returns what the item's verdict is of.
func (v *verifier) declaration(ctx context.Context, it *Item, in *engine.Installed) *engine.Installed {
	if p, ok := packageOf(in.Copy); ok {
		if it.Source, it.Installed = p.source, p.word; v.startsPackage(it, p) {
			return in
		}
	}
	var words []string
	if in.Server != nil {
		words = in.Server.Command
	}
	if _, operand, fetches := runnerOperand(words); fetches {
		words = []string{operand}
	}
	for _, word := range words {
		if dir, known := v.recordedCopy(word); dir != "" {
			it.Path = dir
			if in = v.read(ctx, it, host.Copy{Name: it.Name, Kind: in.Kind, Scope: in.Scope, Hosts: in.Hosts, Path: dir}); in != nil {
				v.compare(it, in, known)
			}
			return in
		}
	}
	v.sameDeclaration(it, in)
	return in
}

func (v *verifier) sameDeclaration(it *Item, in *engine.Installed) {
	digests := []string{in.SHA}
	if in.Server != nil { // as it would have been pasted
		digests = append(digests, engine.DeclarationPin(host.Declaration([]host.Server{*in.Server}, nil)))
	}
	for i := range v.record.Entries {
		if e := &v.record.Entries[i]; !e.HasUpstream() && slices.Contains(digests, e.Commit) {
			it.entries = append(it.entries, e)
		}
	}
	if len(it.entries) > 0 {
		it.Recorded, it.Verdict, it.Notes = it.entries[0].Commit, it.entries[0].Verdict, []string{"only its declaration is compared"}
		return
	}
	for i := range v.record.Entries {
		if e := &v.record.Entries[i]; e.Source == in.ID() {
			it.entries, it.Recorded = append(it.entries, e), e.Commit
			it.is(Modified, "its declaration is not the recorded one")
			return
		}
	}
	it.is(NeverVetted, "only its declaration was read")
}

// A started is a package that a declaration has a runner fetch from the user's own registry.
type started struct {
	source  string // npm:NAME or pypi:NAME
	word    string // NAME@VERSION, as an entry's Package is
	version string
}

func packageOf(c host.Copy) (started, bool) {
	registry, spec := "npm", c.Package
	if c.Server != nil {
		registry, spec, _ = runnerOperand(c.Server.Command)
		for name := range c.Server.Env {
			if match.Among(strings.ToUpper(strings.SplitN(name, "_", 2)[0]), "NPM YARN PNPM BUN UV PIP PIPX") {
				return started{}, false // it may name another registry
			}
		}
	}
	if spec == "" || strings.ContainsAny(spec, `:\`) || strings.Contains(spec, "/") && spec[0] != '@' || spec[0] == '.' {
		return started{}, false
	}
	end := 1 + strings.IndexAny(spec[1:]+"@", "@=<>~![")
	name, version := spec[:end], spec[end:]
	if registry == "pypi" {
		name = pypi.Canonical(name)
		version = strings.Replace(version[strings.IndexByte(version, ']')+1:], "==", "@", 1)
	}
	return started{source: registry + ":" + name, word: name + version, version: strings.TrimPrefix(version, "@")}, true
}

func (p started) isExact() bool {
	whole := strings.Count(p.version, ".") >= 2 || strings.HasPrefix(p.source, "pypi:")
	return whole && strings.IndexAny(p.version, "0123456789") == 0 && !strings.ContainsAny(p.version, "^~*<>, ") && !strings.Contains(p.version, ".x")
}

// target is what vet takes for the version that would be started now.
func (p started) target() string {
	registry, _, _ := strings.Cut(p.source, ":")
	return registry + ":" + p.word
}

// runnerOperand returns what a command line has a runner fetch and start, and from which kind of registry. The
// words after that are only its arguments. It is "" behind any flag that could bring in another package or registry.
func runnerOperand(words []string) (registry, operand string, fetches bool) {
	if len(words) > 1 && match.Among(filepath.Base(words[0]), "cmd cmd.exe") && strings.EqualFold(words[1], "/c") {
		words = words[2:]
	}
	registry, args := host.Runner(words)
	if registry == "" || registry == "oci" {
		return "", "", false
	}
	for _, arg := range args {
		if !strings.HasPrefix(arg, "-") {
			return registry, arg, true
		}
		if !match.Among(arg, "-y --yes -q --quiet --silent --bun --offline --prefer-offline --ignore-scripts --") {
			break
		}
	}
	return registry, "", true
}

func (v *verifier) startsPackage(it *Item, p started) bool {
	for i := range v.record.Entries {
		e := &v.record.Entries[i]
		if e.Source != p.source {
			continue
		}
		it.entries, it.Recorded = append(it.entries, e), e.Package
		switch {
		case p.word == e.Package:
			it.Verdict, it.Notes = e.Verdict, []string{"its version is the recorded one; the files that the runner fetches are not compared"}
		case !p.isExact():
			it.is(AutoUpdate, "each start may fetch a newer "+p.source+"; the pin is "+e.Package)
		default:
			it.is(Moved, "it starts "+p.word+", and the pin is "+e.Package)
		}
		return true
	}
	return false
}

// recordedCopy looks upwards from a path for a folder that is named after a
// recorded server, as the pin recipe names it or as a clone would be.
func (v *verifier) recordedCopy(word string) (dir string, known func(view) bool) {
	if !strings.ContainsAny(word, `/\`) {
		return "", nil
	}
	if !filepath.IsAbs(word) {
		word = filepath.Join(v.Machine.Project, word)
	}
	if _, err := os.Stat(word); err != nil {
		return "", nil
	}
	for dir := filepath.Clean(word); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		folder := filepath.Base(dir)
		known := func(w view) bool {
			pin := tree.Hex(w.entry.Commit)[:7]
			return w.kind == "mcp" && w.entry.HasUpstream() && (slices.Contains(w.names, folder) || strings.HasSuffix(folder, "-"+pin) ||
				v.record.From(w.entry, dir) && w.entry.Path == "")
		}
		if info, err := os.Stat(dir); err == nil && info.IsDir() && slices.ContainsFunc(v.views, known) {
			return dir, known
		}
	}
	return "", nil
}
