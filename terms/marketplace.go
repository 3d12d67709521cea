package terms

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"net/url"
	"path/filepath"
	"strings"

	"trustwarden/internal/report/inert"
)

// unpackedPlugin is the folder, beside the marketplace, that an archive is unpacked in.
const unpackedPlugin = "plugin"

// Marketplace returns a marketplace.json that lists only the vetted plugin,
// pinned. It is nil unless in is a plugin that has terms. For an archive, the
// entry names the folder that the pin-sha recipe unpacks it in.
func Marketplace(in Input) map[string]any {
	if in.Kind != "plugin" || !in.installable() {
		return nil
	}
	return in.marketplace()
}

func (in Input) marketplace() map[string]any {
	return map[string]any{
		"name":    in.marketplaceName(),
		"owner":   map[string]any{"name": "me"},
		"plugins": []any{in.entry()},
	}
}

// marketplaceName differs for each pin, since the host keeps the old files when
// it is asked to install an id that it already has. The plugin's name is left
// out, since the host refuses marketplace names that look official.
func (in Input) marketplaceName() string {
	sum := sha256.Sum256([]byte(in.SHA + ":" + in.Origin.Path + ":" + in.safeName()))
	return "vetted-" + hex.EncodeToString(sum[:4])
}

// entry carries across what the original entry declared, all of which was vetted.
func (in Input) entry() map[string]any {
	var entry map[string]any
	if json.Unmarshal([]byte(in.Origin.Entry), &entry) != nil || entry == nil {
		entry = map[string]any{}
	}
	// These only describe the plugin, or served the source that is replaced.
	for _, key := range []string{
		"description", "displayName", "author", "homepage", "repository", "license", "keywords", "category", "tags",
		"headers", "headersHelper",
	} {
		delete(entry, key)
	}
	entry["name"], entry["source"] = in.safeName(), in.pinnedSource()
	return entry
}

func (in Input) pinnedSource() any {
	if _, ok := in.digest(); ok {
		return "./" + unpackedPlugin
	}
	remote := in.location()
	if remote == in.Origin.Local {
		remote = (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(remote), "/")}).String()
	}
	if in.Origin.Path == "" {
		return map[string]any{"source": "url", "url": remote, "sha": in.SHA}
	}
	// A "url" source would ignore the path and install the whole repository.
	return map[string]any{"source": "git-subdir", "url": remote, "path": in.Origin.Path, "sha": in.SHA}
}

func compactJSON(doc map[string]any) string {
	data, _ := json.Marshal(doc) // it holds only what JSON decodes to
	return inert.JSON(string(data))
}
