package guard

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"trustwarden/internal/engine"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/home"
	"trustwarden/internal/host"
	"trustwarden/internal/problem"
	"trustwarden/internal/source"
	"trustwarden/internal/source/tree"
	"trustwarden/redflags"
)

// folder returns that of the extension which w is part of. Hosts keep plugins at many depths, so those count only whole.
func (w *put) folder() string {
	if w.place.Holds != host.OfSkills || len(w.at) <= len(w.place.Path) {
		return w.at
	}
	name, _, _ := strings.Cut(w.at[len(w.place.Path)+1:], "/")
	return w.at[:len(w.place.Path)+1] + name
}

// byFolder gathers the writes of this machine's files to one skill. A file that is
// written again starts a new group, since the script may never get that far.
func byFolder(writes []*put) (groups [][]*put) {
	for _, w := range writes {
		i := slices.IndexFunc(groups, func(group []*put) bool {
			return w.isLocal() && group[0].isLocal() && group[0].folder() == w.folder() && !slices.ContainsFunc(group, func(other *put) bool { return other.at == w.at })
		})
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], w)
	}
	return groups
}

func (j *judge) write(ctx context.Context, group []*put) ruling {
	switch w := group[0]; {
	case w.place.Holds == host.OfServers:
		return j.servers(ctx, w)
	case w.form > download:
		return j.fetched(ctx, w)
	case w.at == w.folder() && w.isLocal() && (w.edit != nil || !isFolder(w.from) && home.Exists(w.from)), // a stray file, which no host loads
		w.place.Holds == host.OfPlugin && !w.isLocal():
		return ruling{}
	case !w.isLocal():
		return ruling{refusal: unknownText}
	}
	return j.own(ctx, group)
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

// servers vets each server that a host's file would gain, or have changed.
func (j *judge) servers(ctx context.Context, w *put) ruling {
	text, known := w.text()
	if !known {
		return ruling{refusal: unknownText}
	}
	after, err := host.ServersIn(w.at, text)
	if err != nil {
		return ruling{refusal: unknown("it would leave a host's config that does not parse")}
	}
	old, _ := content{from: w.at}.text()
	before, _ := host.ServersIn(w.at, old) // what is not recovered from it counts as new
	var cases []func() ruling
	for _, in := range after {
		if !slices.ContainsFunc(before, func(had host.Install) bool { return had.Text == in.Text }) {
			cases = append(cases, func() ruling { return j.install(ctx, install{Install: in}) })
		}
	}
	return all(cases)
}

// fetched vets a repository or an archive that lands in a host's folder, as whatever it turns out to be.
func (j *judge) fetched(ctx context.Context, w *put) ruling {
	if j.recorded(w.content, host.Install{}) {
		return ruling{}
	}
	opts := j.opts
	opts.Host = w.place.Host
	r, err := w.vet(func(c content) (*engine.Report, error) {
		candidate, err := j.fetch(ctx, c)
		if err != nil {
			return nil, err
		}
		return engine.Examine(ctx, candidate, j.policy, opts)
	})
	if err != nil {
		return ruling{refusal: noVerdict}
	}
	if refusal := refuse(j.stops(r, host.Install{}, j.applyRecord(ctx, r))); refusal != "" || w.pin != "" && w.pin == r.SHA {
		return ruling{refusal: refusal}
	}
	return j.offer(r, cmp.Or(strings.Trim(w.folder()[len(w.place.Path):], "/*"), w.from), &w.place)
}

// own vets a skill as it would be after files of this machine are written to it. It may be the user's own,
// so it needs no pin. A hold that it has already does not count, nor a fail while the write mends another.
func (j *judge) own(ctx context.Context, group []*put) ruling {
	folder := group[0].folder()
	now, after := &source.Candidate{}, &source.Candidate{}
	var err error
	if folder != group[0].place.Path && isFolder(folder) {
		now, err = j.fetch(ctx, content{from: folder})
	}
	if kind, _ := problem.Describe(err); err != nil && kind == problem.Empty {
		now = &source.Candidate{}
	} else if err != nil {
		return ruling{refusal: noVerdict}
	}
	files := map[string]tree.File{}
	for _, f := range now.Files {
		files[f.Path] = f
	}
	*after = *now
	for _, w := range group {
		name, _ := cutFolder(w.at, folder)
		if text, ok := w.text(); ok {
			files[name] = tree.File{Path: name, Mode: min(files[name].Mode, tree.Executable), Size: int64(len(text)), Data: text}
			continue
		}
		if w.edit != nil || !isFolder(w.from) {
			return ruling{refusal: unknownText}
		}
		copied, err := j.fetch(ctx, w.content)
		if err != nil {
			return ruling{refusal: noVerdict}
		}
		if name == "" {
			*after = *copied // so that the policy and the record know where it is from
		}
		for _, f := range copied.Files {
			f.Path = path.Join(name, f.Path)
			files[f.Path] = f
		}
	}
	after.Files, after.Name = tree.New(slices.Collect(maps.Values(files))), cmp.Or(after.Name, path.Base(folder))
	drafted := !slices.ContainsFunc(group, func(w *put) bool { return w.edit == nil })
	stops, err := j.ownStops(ctx, after, drafted)
	if err != nil {
		return ruling{refusal: noVerdict}
	}
	if len(stops) == 0 {
		return ruling{}
	}
	had, _ := j.ownStops(ctx, now, drafted) // without a verdict on the old files, all is new
	mends := len(stops) < len(had)
	return ruling{refusal: refuse(slices.DeleteFunc(stops, func(f redflags.Finding) bool {
		return (mends || f.Severity == redflags.Hold) && slices.ContainsFunc(had, func(old redflags.Finding) bool { return old.ID == f.ID && old.Severity == f.Severity })
	}))}
}

// ownStops is [judge.stops] for files that have no pin. A skill that is being drafted, and
// not copied, may name scripts that are still to come: each is vetted when it is written.
func (j *judge) ownStops(ctx context.Context, c *source.Candidate, drafted bool) ([]redflags.Finding, error) {
	if len(c.Files) == 0 {
		return nil, nil
	}
	r, err := engine.Examine(ctx, c, j.policy, j.opts)
	if err != nil {
		return nil, err
	}
	toCome := map[string]bool{}
	for _, run := range engine.EvidenceOf(r).Reach.Runs {
		for _, f := range run.Facts {
			if drafted && f.Kind == fact.Missing && !f.Elsewhere && filepath.IsLocal(f.Subject) {
				toCome[f.Subject] = true
			}
		}
	}
	return slices.DeleteFunc(j.stops(r, host.Install{}, j.applyRecord(ctx, r)), func(f redflags.Finding) bool {
		return f.Is(redflags.NoSHA, redflags.DirtyTree) || f.Is(redflags.Unfollowed) && toCome[f.Subject]
	}), nil
}
