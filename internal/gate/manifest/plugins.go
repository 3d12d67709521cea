package manifest

import (
	"errors"
	"path"
	"strings"

	"trustwarden/internal/files/data"
	"trustwarden/internal/host"
	"trustwarden/internal/source/tree"
)

func plugins(file string, catalog *data.Node, text string) ([]Entry, error) {
	list := catalog.Get("plugins")
	if list.Kind() != data.List {
		if path.Base(file) != file && rootOf(file) == path.Dir(file) { // some other thing of that name
			return nil, nil
		}
		return nil, errors.New("has no list of plugins")
	}
	// The entry is vetted as it is written, so that findings cite what vet would.
	written, ok := host.Entries(text, catalog)
	if !ok {
		return nil, errors.New("is not strict JSON")
	}
	entries := make([]Entry, len(written))
	for i, n := range list.Items() {
		e := Entry{
			Name: written[i].Name, Line: n.Line(), Source: written[i].Source,
			Declares: written[i].JSON, Marketplace: catalog.Get("name").Text(), As: "plugin",
		}
		if e.Name == "" {
			return nil, &data.Error{Line: n.Line(), Reason: "has a plugin without a name"}
		}
		whole := object{"plugins": []any{plain(n)}}
		if pluginRoot := catalog.Get("metadata", "pluginRoot").Text(); pluginRoot != "" && e.InRepository() {
			whole["metadata"] = object{"pluginRoot": pluginRoot}
		}
		e.Whole = data.WriteJSON(whole)
		e.pinPlugin(rootOf(file))
		entries[i] = e
	}
	return entries, nil
}

// rootOf returns the folder that a marketplace's relative sources start from.
func rootOf(file string) string {
	dir := path.Dir(file)
	switch folder := strings.ToLower(path.Base(dir)); {
	case strings.HasPrefix(folder, ".") && strings.HasSuffix(folder, "plugin"):
		return path.Dir(dir)
	case strings.HasSuffix(dir, ".github/plugin") || strings.HasSuffix(dir, ".agents/plugins"):
		return path.Dir(path.Dir(dir))
	}
	return dir
}

func (e *Entry) pinPlugin(root string) {
	switch s := &e.Source; s.Type {
	case host.Relative, "local":
		e.inFolder(root, s.Path)
	case "github", "url", "git-subdir":
		e.pinCommit()
	case "npm":
		e.pinPackage()
	case "archive":
		if e.Pin = "sha256:" + strings.ToLower(s.SHA); !tree.IsSHA256(strings.ToLower(s.SHA)) {
			e.Pin, e.Fault = "", "it is not pinned to a sha256 digest"
		}
	case "command":
		e.Fault = "its source is a command, which nothing can pin"
	default:
		e.Fault = "its source is of no known type"
	}
}

// inFolder makes e's source a folder of this repository, which a snapshot then pins.
func (e *Entry) inFolder(root, dir string) {
	e.Source = host.Source{Type: host.Relative, Path: path.Join(root, dir)}
	if path.IsAbs(dir) || strings.ContainsAny(dir, `:\`) || strings.HasPrefix(e.Source.Path+"/", "../") {
		e.Source, e.Fault = host.Source{}, "its source is neither pinned nor a folder of this repository"
	}
}
