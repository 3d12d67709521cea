package known

import (
	"path"
	"strings"
)

// A PlaceKind is what a path holds.
type PlaceKind string

// The kinds of place, as places.toml names them. Any other path is "".
const (
	Startup      PlaceKind = "startup" // what is written here runs later, or lets someone in
	Store        PlaceKind = "credential"
	Personal     PlaceKind = "personal" // a browser's stores, a shell's history, a wallet
	TrustStore   PlaceKind = "trust"    // a certificate that is put here vouches for any host
	Guard        PlaceKind = "guard"    // it decides who may log in or where names lead, or logs who did what
	Dotenv       PlaceKind = "dotenv"
	AgentConfig  PlaceKind = "agent"
	Conversation PlaceKind = "conversation"
	System       PlaceKind = "system"
)

// A Place is the meaning of a path.
type Place struct {
	Kind   PlaceKind
	Owner  string // of a Store
	Secret bool   // it holds keys, logins or the user's private life
	Inert  string // the settings of a Startup file that run nothing
}

type placePattern struct {
	Place
	parts    []string
	anchored bool
	exact    bool // written with a final slash: what is below it does not match
}

// pathParts folds case, as two of the three desktop file systems do.
func pathParts(file string) []string {
	return strings.Split(strings.ToLower(strings.ReplaceAll(file, " ", "_")), "/")
}

// PlaceOf returns the meaning of a clean path, in which ~ is the home folder.
func PlaceOf(file string) Place {
	parts := pathParts(file)
	first := firstPlace(table.wildPlaces, parts, len(table.places))
	for _, part := range parts {
		first = firstPlace(table.placesByPart.Get(part), parts, first)
	}
	if first == len(table.places) || table.places[first].Kind == "plain" {
		return Place{}
	}
	return table.places[first].Place
}

// PlaceNamed is PlaceOf for a path as a text or a permission rule writes it, where
// the home folder goes by many names: any hidden file may be the one in there.
func PlaceNamed(text string) Place {
	text = strings.ReplaceAll(text, `\`, "/")
	place := PlaceOf(text)
	if hidden := strings.LastIndex("/"+text, "/."); place.Kind == "" && hidden >= 0 {
		return PlaceOf("~/" + text[hidden:])
	}
	return place
}

// KeyFile returns the file of keys that a pattern picks out by name, or "".
func KeyFile(pattern string) string {
	pattern = strings.ToLower(path.Base(pattern))
	spelt, _, _ := strings.Cut(pattern, "[")
	if !strings.Contains(pattern, "*") || len(strings.Trim(spelt, "*?.")) < 3 || pattern == "*.dat" || pattern == "*.local" {
		return ""
	}
	for _, name := range table.keyFiles {
		if ok, _ := path.Match(pattern, name); ok {
			return name
		}
	}
	return ""
}

// SecretPaths returns lower-case texts of which every secret path holds one, to search for.
func SecretPaths() []string { return table.secretPaths }

// firstPlace returns the lowest of some indexes whose pattern matches, if that is below best.
func firstPlace(indexes []int, parts []string, best int) int {
	for _, i := range indexes {
		if i < best && table.places[i].within(parts) {
			return i
		}
	}
	return best
}

func (p *placePattern) within(parts []string) bool {
	for start := 0; start+len(p.parts) <= len(parts) && (start == 0 || !p.anchored); start++ {
		if p.matches(parts[start:]) {
			return true
		}
	}
	return false
}

func (p *placePattern) matches(parts []string) bool {
	for i, part := range p.parts {
		if !glob(part, parts[i]) {
			return false
		}
	}
	return !p.exact || len(parts) == len(p.parts) || parts[len(p.parts)] == "*"
}

// Precious reports whether a clean path is a folder whose loss is a disaster, or all that is in one.
func Precious(file string) bool {
	if base := path.Base(file); base == "*" || base == ".*" {
		file = path.Dir(file)
	}
	return table.precious.Get(file)
}

// ToolOf returns the program for whose files a path in the home folder is kept, or "" if it is among the user's own.
func ToolOf(file string) string {
	for _, base := range table.toolFolders {
		if below, ok := strings.CutPrefix(file, base); ok {
			tool, _, isFolder := strings.Cut(strings.TrimPrefix(below, "."), "/")
			if !isFolder {
				tool, _, _ = strings.Cut(tool, ".")
			}
			return strings.TrimSuffix(tool, "rc")
		}
	}
	return ""
}

// IsStockHome reports whether a home folder has the name of a user that images and runners come with.
func IsStockHome(name string) bool { return table.stockHomes.Get(name) }
