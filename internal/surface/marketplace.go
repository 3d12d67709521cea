package surface

import (
	"cmp"
	"path"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/files/data"
	"trustwarden/internal/source/tree"
)

func (f *finder) marketplaceRoot(file *files.File) (string, bool) {
	if root, ok := manifestRoot(file.File, "marketplace.json"); ok {
		return root, true
	}
	return tree.Parent(file.File), path.Base(file.File) == "marketplace.json" && f.peek(file).Get("plugins").Kind() == data.List
}

func (f *finder) marketplace(s scope) {
	m := f.open(s)
	f.first(s, m, "shape")
	for _, entry := range m.Get("plugins").Items() {
		local := localSource(entry.Get("source"))
		if local == nil {
			f.remoteSource(s, entry)
			f.inlineParts(s, entry)
			continue
		}
		// A bare name is below pluginRoot. Hosts differ on "./name", so it is where it is found.
		base, inside := resolve(s.root, s.root, m.Get("metadata", "pluginRoot").Text())
		if !inside || !f.exists(join(base, local.Text())) || strings.HasPrefix(local.Text(), ".") && f.exists(join(s.root, local.Text())) {
			base = s.root
		}
		if root, ok := f.follow(s, base, "source", local); ok {
			f.pluginAt(root, s.role).describe(manifest{s.file, entry})
		} else {
			f.inlineParts(s, entry)
		}
	}
}

// localSource returns the path of a source inside the marketplace, or nil.
func localSource(source *data.Node) *data.Node {
	switch {
	case source.Kind() == data.String && !containsAny(source.Text(), "://", "git@"):
		return source
	case oneOf(either(source, "source", "type").Text(), "local", "directory"):
		return source.Get("path")
	}
	return nil
}

// inlineParts reads what an entry itself declares for a plugin whose files are
// elsewhere. Its paths lead into those files, so they are not followed.
func (f *finder) inlineParts(s scope, entry *data.Node) {
	s.plugin = entry.Get("name").Text()
	s.root = s.file.File + "!/" + s.plugin // no file of the candidate is the plugin's
	s.dir = s.root
	inline := func(part *data.Node, read func(scope, *data.Node)) {
		for _, n := range part.OneOrMany() {
			if n.Kind() == data.Map {
				read(s, n)
			}
		}
	}
	inline(entry.Get("hooks"), f.hooksFile)
	inline(entry.Get("mcpServers"), f.serversFile)
	inline(entry.Get("lspServers"), f.languageServers)
	inline(entry.Get("monitors"), f.monitors)
	inline(entry.Get("experimental", "monitors"), f.monitors)
	inline(entry.Get("settings"), f.settings)
	for _, field := range entry.Get("commands").Fields() {
		f.inlineCommand(s, field)
	}
	f.dependencies(s, entry)
}

// remoteSource notes how an entry's plugin is fetched, and whether that is pinned.
func (f *finder) remoteSource(s scope, entry *data.Node) {
	source, name := entry.Get("source"), entry.Get("name").Text()
	if source == nil || localSource(source) != nil {
		return
	}
	f.script(s, SourceCommand, name, entry.Get("headersHelper"))
	f.sourceCommands(s, name, source)
	if source.Get("source").Text() != "command" {
		keep(f, s, &f.set.Remotes, Remote{Site: s.at(source.Line()), Name: name})
	}
	switch source.Get("source").Text() {
	case "command":
	case "npm", "pip":
		pkg := source.Get("package").Text()
		version := cmp.Or(source.Get("version").Text(), pkg[strings.LastIndexByte(pkg, '@')+1:])
		if !tree.IsExactVersion(strings.TrimLeft(version, "=v")) || strings.Contains(pkg, ":") {
			f.loose(s, source.Line(), name, "an exact version")
		}
	case "archive":
		if !tree.IsSHA256(strings.ToLower(source.Get("sha256").Text())) {
			f.loose(s, source.Line(), name, "a sha256 digest")
		}
	default:
		if !tree.IsSHA1(source.Get("sha").Text()) {
			f.loose(s, source.Line(), name, "a full commit SHA")
		}
	}
}

func (f *finder) sourceCommands(s scope, name string, source *data.Node) {
	f.script(s, SourceCommand, name, source.Get("headersHelper"))
	if run := source.Get("command"); run != nil || source.Get("source").Text() == "command" {
		f.understand(s, run.Strings()...)
		f.add(s, Entry{Kind: SourceCommand, Name: name, Line: cmp.Or(run, source).Line(), Script: strings.Join(run.Strings(), " ")})
	}
}
