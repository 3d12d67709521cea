package surface

import (
	"path"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/files/match"
	"trustwarden/internal/source/tree"
)

// A Package is a folder that a language's own tools build or install as one.
type Package struct {
	File   string // its manifest
	Dir    string
	Server bool // the manifest names a library for MCP servers
	// Built says that what it runs is made from its source by a build.
	Built   bool
	Sources string // the extensions of its source files, with spaces between
}

// Compiles reports whether a file is in the package's language.
func (p *Package) Compiles(file *files.File) bool {
	return file.Lang != "" && match.Among(strings.ToLower(strings.TrimPrefix(path.Ext(file.File), ".")), p.Sources)
}

// sourcesOf returns the extensions of the code that a manifest of this name describes, and whether that is compiled.
func sourcesOf(base string) (extensions string, compiled bool) {
	switch {
	case oneOf(base, "package.json", "deno.json", "deno.jsonc"):
		return "js mjs cjs jsx ts mts cts tsx", false
	case oneOf(base, "pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "Pipfile"):
		return "py", false
	case base == "Gemfile", path.Ext(base) == ".gemspec":
		return "rb", false
	case base == "composer.json":
		return "php", false
	case base == "go.mod":
		return "go", true
	case base == "Cargo.toml":
		return "rs", true
	case oneOf(base, "pom.xml", "build.gradle", "build.gradle.kts", "build.sbt"):
		return "java kt scala groovy", true
	case path.Ext(base) == ".csproj":
		return "cs", true
	case base == "Package.swift":
		return "swift", true
	case base == "mix.exs":
		return "ex", true
	case base == "pubspec.yaml":
		return "dart", true
	}
	return "", false
}

// findPackages lists the packages that are neither tests nor samples. The manifests of one folder and language make one.
func (f *finder) findPackages() {
	index := map[[2]string]int{}
	for _, file := range f.files.Files {
		dir := tree.Parent(file.File)
		extensions, compiled := sourcesOf(path.Base(file.File))
		if IsWheelMetadata(file.File) {
			dir, extensions = "", "py"
		}
		if extensions == "" || file.Via != nil || file.ForDevelopment("") || IsAside(dir) {
			continue
		}
		key := [2]string{dir, extensions}
		if _, ok := index[key]; !ok {
			index[key] = len(f.set.Packages)
			f.set.Packages = append(f.set.Packages, Package{File: file.File, Dir: dir, Sources: extensions})
		}
		p, isNode := &f.set.Packages[index[key]], strings.HasPrefix(extensions, "js ")
		p.Server = p.Server || namesServerSDK(file.Text, isNode)
		p.Built = p.Built || compiled || isNode && (strings.Contains(file.Text, `"build`) || f.files.Get(join(dir, "tsconfig.json")) != nil)
	}
}

// IsWheelMetadata reports whether a path makes the candidate a Python wheel.
func IsWheelMetadata(file string) bool {
	folder, ok := strings.CutSuffix(file, ".dist-info/METADATA")
	return ok && !strings.Contains(folder, "/")
}

// namesServerSDK reads a manifest of any format as words. In a package.json, "mcp" is only a keyword.
func namesServerSDK(manifest string, isNode bool) bool {
	for word := range strings.FieldsFuncSeq(manifest, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"',=<>~[]:;()", r) }) {
		if word == "mcpName" || IsServerSDK(word) && (word != "mcp" || !isNode) {
			return true
		}
	}
	return false
}

// IsServerSDK reports whether a package, of any registry, is a library for MCP servers.
func IsServerSDK(name string) bool {
	return oneOf(name, "@modelcontextprotocol/sdk", "@modelcontextprotocol/server", "fastmcp", "mcp-framework", "mcp-handler", "xmcp",
		"mcp", "fastapi-mcp", "rmcp", "rust-mcp-sdk", "fast-mcp", "mcp/sdk", "php-mcp/server", "laravel/mcp") ||
		strings.HasPrefix(name, "io.modelcontextprotocol") || strings.HasPrefix(name, "ModelContextProtocol") || strings.Contains(name, "-mcp-server-") && strings.HasPrefix(name, "spring-ai") ||
		containsAny(name, "/modelcontextprotocol/go-sdk", "/modelcontextprotocol/swift-sdk") || strings.HasSuffix(name, "/mcp-go") || strings.HasSuffix(name, "/mcp-golang")
}

// IsAside reports whether a folder is one in which a repository keeps what is not its
// product: samples, a site, vendored code, tests or the maintainers' scripts. Below a
// folder of source, or as the name of a skill or plugin, such a word means nothing.
func IsAside(dir string) bool {
	parent := ""
	for name := range strings.SplitSeq(strings.ToLower(dir), "/") {
		last := name[strings.LastIndexAny(name, "-_.")+1:]
		switch {
		case oneOf(name, "node_modules", "site-packages", "vendor", ".venv"):
			return true
		case oneOf(name, "src", "lib", "pkg", "internal"):
			return strings.Contains(dir, "node_modules")
		case parent == "skills" || strings.HasSuffix(parent, "plugins"):
		case isSampleWord(last), oneOf(last, "test", "tests", "demo", "demos"), strings.HasPrefix(name, "."),
			oneOf(name, "docs", "doc", "website", "site", "www", "landing-page", "assets", "references", "scripts", "script", "hack", "xtask", "gradle"):
			return true
		}
		parent = name
	}
	return false
}
