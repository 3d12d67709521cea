package deps

import (
	"slices"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/files/data"
	"trustwarden/internal/surface"
	"trustwarden/ledger"
)

// settings reads a package manager's own configuration, if f is that.
func (r *reader) settings(f *files.File, base string) {
	switch base {
	case ".npmrc", ".yarnrc", "pip.conf", "pip.ini":
		r.claim(f)
		r.keyValues(f)
	case ".yarnrc.yml":
		role := r.claim(f)
		root := r.parse(f, data.YAML)
		r.npmRegistry(f, root.Get("npmRegistryServer"))
		for _, scope := range root.Get("npmScopes").Fields() {
			r.npmRegistry(f, scope.Value.Get("npmRegistryServer"))
		}
		for _, plugin := range root.Get("plugins").Items() {
			r.loadedByInstall(f, role, "yarn plugin", plugin.Line(), plugin.Text()+plugin.Get("path").Text())
		}
	case "pnpm-workspace.yaml":
		r.claim(f)
		root := r.parse(f, data.YAML)
		r.npmRegistry(f, root.Get("registry"))
		for _, scope := range root.Get("registries").Fields() {
			r.npmRegistry(f, scope.Value)
		}
		r.overrides(f, root.Get("overrides"))
		r.overrides(f, root.Get("catalog"))
		r.overrides(f, root.Get("catalogs"))
	case ".pnpmfile.cjs", ".pnpmfile.mjs":
		r.loadedByInstall(f, r.claim(f), "pnpmfile", 1, base)
	case "bunfig.toml":
		r.claim(f)
		install := r.parse(f, data.TOML).Get("install")
		for _, scope := range slices.Concat(install.Get("scopes").Fields(), []data.Field{install.Field("registry")}) {
			r.npmRegistry(f, scope.Value)
			r.npmRegistry(f, scope.Value.Get("url"))
		}
	case "uv.toml":
		r.claim(f)
		r.uvSettings(f, r.parse(f, data.TOML), 0)
	}
}

// keyValues reads the formats with a key and a value on each line.
func (r *reader) keyValues(f *files.File) {
	logicalLines(f.Text, func(number int, line string) {
		end := strings.IndexAny(line, "= ")
		if end < 0 || line[0] == ';' {
			return
		}
		key, value := strings.ToLower(strings.Trim(line[:end], `"':`)), strings.Trim(line[end:], `= "'`)
		switch key = strings.ReplaceAll(key, "_", "-"); {
		case key == "registry", strings.HasSuffix(key, ":registry"):
			r.ownRegistry(f, number, value)
		case key == "index-url", key == "extra-index-url", key == "find-links":
			r.index(f, number, value)
		}
	})
}

func (r *reader) npmRegistry(f *files.File, address *data.Node) {
	if address.Text() != "" {
		r.ownRegistry(f, address.Line(), address.Text())
	}
}

// ownRegistry lets pass a setting that only repeats the user's.
func (r *reader) ownRegistry(f *files.File, line int, address string) {
	if host := serverOf(address); !strings.HasPrefix(address, "https://") || host == "" || host != r.registry() {
		r.index(f, line, address)
	}
}

func (r *reader) loadedByInstall(f *files.File, role ledger.Role, name string, line int, file string) {
	e := entry(surface.InstallScript, name, f, line, role)
	e.Path = beside(f, file)
	r.Entries = append(r.Entries, e)
}
