package verify

import (
	"context"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"trustwarden/internal/files/secret"
	"trustwarden/internal/host"
	"trustwarden/internal/record"
	"trustwarden/terms"
)

func (v *verifier) plugins(ctx context.Context) {
	installs, err := v.Host.Installed()
	v.gap(err)
	markets, err := v.Host.Marketplaces()
	v.gap(err)
	for _, install := range installs {
		if install.Project != "" && !sameFolder(install.Project, v.Project) {
			continue // it is for that project's record to vouch for
		}
		name, from, _ := strings.Cut(install.ID, "@")
		var market host.Marketplace
		var listed host.Entry
		if i := slices.IndexFunc(markets, func(m host.Marketplace) bool { return m.Name == from }); i >= 0 {
			market = markets[i]
			listed, _ = market.Entry(name) // a plugin stays installed when its entry goes
		}
		v.plugin(ctx, install, market, listed)
	}
}

func (v *verifier) plugin(ctx context.Context, install host.Copy, market host.Marketplace, listed host.Entry) {
	name, _, _ := strings.Cut(install.ID, "@")
	from := listed.Source
	it := Item{Name: install.ID, Kind: "plugin", Scope: install.Scope, Path: install.Dir, Installed: install.SHA}
	if from.Type == host.Relative && market.Source.Type == "directory" {
		// The host makes a copy and notes a commit, but loads the folder itself.
		it.Path, it.Installed = filepath.Join(market.Root, from.Path), ""
	}
	if !filepath.IsAbs(it.Path) {
		it.is(Unreadable, "the host does not say where it is installed")
		v.add(it)
		return
	}
	v.compare(ctx, &it, it.Path, func(w view) bool {
		sameSource := v.record.From(w.entry, from.URL) && w.entry.Path == strings.Trim(from.Path, "./") && w.kind == w.entry.Kind
		return w.kind == "plugin" && (slices.Contains(w.names, name) || sameSource)
	})
	if it.entry != nil && it.Installed != "" && it.Installed != it.Recorded && !strings.HasPrefix(it.Recorded, "sha256:") {
		it.is(Moved, "it is at "+it.Installed+", and the pin is "+it.Recorded)
	}
	if e := it.entry; e != nil && e.Kind == "plugin" && listed.JSON != "" && !declaresTheSame(e, listed.JSON) {
		if len(it.Files) == 0 {
			it.Verdict = "" // it was the record's
		}
		it.is(Modified, "its entry in "+market.Name+" declares something other than what was vetted")
	}
	switch {
	case from.Type == "command":
		it.is(AutoUpdate, "a command fetches it again in each session")
	case market.AutoUpdate != nil && *market.AutoUpdate:
		it.is(AutoUpdate, "auto-update is on for "+market.Name)
	case market.AutoUpdate == nil && isHostsOwn(market):
		it.is(AutoUpdate, "auto-update is on by default for most of the host's own marketplaces, and not set for "+market.Name)
	}
	v.add(it)
}

// declaresTheSame allows for the record having an entry's secrets redacted.
func declaresTheSame(e *record.Entry, entry string) bool {
	recorded := declared(e, e.Declares)
	return reflect.DeepEqual(declared(e, entry), recorded) || reflect.DeepEqual(declared(e, secret.For(entry).Redact(entry)), recorded)
}

// declared is what a marketplace's entry adds to a plugin, such as hooks: all that a pinned entry would carry across.
func declared(e *record.Entry, entry string) map[string]any {
	pinned := terms.Marketplace(terms.Input{Kind: e.Kind, SHA: e.Commit, Origin: terms.Origin{Entry: entry}})
	fields := pinned["plugins"].([]any)[0].(map[string]any)
	delete(fields, "version")
	delete(fields, "defaultEnabled")
	return fields
}

func isHostsOwn(m host.Marketplace) bool {
	address := strings.ToLower(m.Source.URL)
	return strings.HasPrefix(address, "anthropics/") || strings.Contains(strings.ReplaceAll(address, ":", "/"), "github.com/anthropics/")
}

func sameFolder(a, b string) bool {
	resolvedA, errA := filepath.EvalSymlinks(a)
	resolvedB, errB := filepath.EvalSymlinks(b)
	return errA == nil && errB == nil && resolvedA == resolvedB
}

func (v *verifier) skills(ctx context.Context) {
	v.skillsOf(ctx, v.Host, "user")
	if dir := filepath.Join(v.Project, ".claude"); !sameFolder(dir, v.Host.Dir) {
		v.skillsOf(ctx, host.State{Dir: dir}, "project")
	}
}

func (v *verifier) skillsOf(ctx context.Context, state host.State, scope string) {
	skills, err := state.Skills()
	v.gap(err)
	for _, skill := range skills {
		it := Item{Name: skill.Name, Kind: "skill", Scope: scope, Path: skill.Dir}
		if skill.Plugin {
			it.Kind = "plugin"
		}
		v.compare(ctx, &it, skill.Dir, func(w view) bool {
			return (w.kind == "skill" || w.kind == it.Kind) && slices.Contains(w.names, skill.Name)
		})
		v.add(it)
	}
}
