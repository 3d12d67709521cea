package verify

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"trustwarden/internal/home"
	"trustwarden/internal/source"
	"trustwarden/internal/source/tree"
	"trustwarden/redflags"
)

// An object keeps its keys as they are spelt, as the host does.
type object map[string]json.RawMessage

func (o object) at(key string) (inner object) {
	json.Unmarshal(o[key], &inner) //nolint:errcheck // anything else is empty, to the host too
	return inner
}

func (v *verifier) load(path string) (o object) {
	text, err := home.ReadRegular(path, tree.MaxRead)
	if err == nil && json.Unmarshal([]byte(strings.TrimPrefix(text, "\ufeff")), &o) != nil {
		err = fmt.Errorf("%s is not a JSON object, so its servers are not listed", path)
	}
	if !errors.Is(err, fs.ErrNotExist) {
		v.gap(err)
	}
	return o
}

func (v *verifier) servers(ctx context.Context) {
	own := v.Host.Dir + ".json"
	if os.Getenv("CLAUDE_CONFIG_DIR") != "" {
		own = filepath.Join(v.Host.Dir, ".claude.json")
	}
	shared, user := filepath.Join(v.Project, ".mcp.json"), v.load(own)
	for _, place := range []struct {
		scope, file string
		config      object
	}{
		{"user", own, user},
		{"local", own, user.at("projects").at(filepath.ToSlash(v.Project))},
		{"project", shared, v.load(shared)},
	} {
		servers := place.config.at("mcpServers")
		for _, name := range slices.Sorted(maps.Keys(servers)) {
			it := Item{Name: name, Kind: "mcp", Scope: place.scope, Path: place.file}
			v.server(ctx, &it, servers[name])
			v.add(it)
		}
	}
}

// server ties a declaration to the record through the package or the file that it starts.
func (v *verifier) server(ctx context.Context, it *Item, declaration json.RawMessage) {
	var starts struct {
		Command string
		Args    []string
	}
	if json.Unmarshal(declaration, &starts) == nil {
		words := append([]string{starts.Command}, starts.Args...)
		if operand, fetches := runnerOperand(words); fetches {
			if v.startsPackage(it, operand) {
				return
			}
			words = []string{operand}
		}
		if slices.ContainsFunc(words, func(word string) bool { return v.startsCopy(ctx, it, word) }) {
			return
		}
	}
	it.is(NeverVetted, "only its declaration was read")
	config, _ := json.Marshal(map[string]object{"mcpServers": {it.Name: declaration}}) // it was parsed from JSON
	r := it.quickVet(ctx, &source.Candidate{Name: it.Name, Files: tree.FromMap(map[string]string{".mcp.json": string(config)})})
	if r == nil {
		return
	}
	for i, reason := range it.Reasons {
		it.Reasons[i] = strings.TrimSuffix(reason, " (.mcp.json)") // which need not be where it is declared
	}
	for _, f := range r.Findings {
		if f.Details["pinned"] != "" || f.Is(redflags.UnpinnedSource) {
			it.is(AutoUpdate, "each start may fetch a newer "+f.Subject)
			return
		}
	}
}

// runnerOperand returns what a command line has an npm runner fetch and start. The
// words after that are only its arguments. It is "" behind any flag that could
// bring in another package or registry.
func runnerOperand(words []string) (operand string, fetches bool) {
	program, _, _ := strings.Cut(filepath.Base(words[0]), ".")
	args := words[1:]
	switch {
	case program == "cmd" && len(args) > 1 && strings.EqualFold(args[0], "/c"):
		return runnerOperand(args[1:])
	case slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, program) && len(args) > 0 && slices.Contains([]string{"exec", "dlx", "x"}, args[0]):
		args = args[1:]
	case !slices.Contains([]string{"npx", "bunx", "pnpx"}, program):
		return "", false
	}
	for _, arg := range args {
		if !strings.HasPrefix(arg, "-") {
			return arg, true
		}
		if !slices.Contains([]string{"-y", "--yes", "-q", "--quiet", "--silent", "--bun", "--offline", "--prefer-offline", "--ignore-scripts", "--"}, arg) {
			break
		}
	}
	return "", true
}

func (v *verifier) startsPackage(it *Item, word string) bool {
	for i := range v.record.Entries {
		e := &v.record.Entries[i]
		name, isPackage := strings.CutPrefix(e.Source, "npm:")
		version, hasVersion := strings.CutPrefix(word, name+"@")
		if !isPackage || word != name && !hasVersion {
			continue
		}
		it.entry, it.Installed, it.Recorded = e, word, e.Package
		switch {
		case word == e.Package:
			it.Verdict, it.Notes = e.Verdict, []string{"its version is the recorded one; the files that the runner fetches are not compared"}
		case !hasVersion || strings.Count(version, ".") < 2 || strings.ContainsAny(version, "^~*<>x "):
			it.is(AutoUpdate, "each start may fetch a newer "+name+"; the pin is "+e.Package)
		default:
			it.is(Moved, "it starts "+word+", and the pin is "+e.Package)
		}
		return true
	}
	return false
}

// startsCopy looks upwards from a path for a folder that is named after a
// recorded server, as the pin recipe names it or as a clone would be.
func (v *verifier) startsCopy(ctx context.Context, it *Item, word string) bool {
	if !strings.ContainsAny(word, `/\`) {
		return false
	}
	if !filepath.IsAbs(word) {
		word = filepath.Join(v.Project, word)
	}
	if _, err := os.Stat(word); err != nil {
		return false
	}
	for dir := filepath.Clean(word); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		folder := filepath.Base(dir)
		known := func(w view) bool {
			pin := strings.TrimPrefix(w.entry.Commit, "sha256:")[:7]
			return w.kind == "mcp" && (slices.Contains(w.names, folder) || strings.HasSuffix(folder, "-"+pin) ||
				v.record.From(w.entry, dir) && w.entry.Path == "")
		}
		if info, err := os.Stat(dir); err == nil && info.IsDir() && slices.ContainsFunc(v.views, known) {
			it.Path = dir
			v.compare(ctx, it, dir, known)
			return true
		}
	}
	return false
}
