package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/policy"
	"trustwarden/internal/source/dial"
	"trustwarden/internal/source/registry"
	"trustwarden/internal/source/tree"
	"trustwarden/ledger"
	"trustwarden/redflags"
)

// A joiner adds what was followed to the report of the candidate that named it.
type joiner struct {
	*Report
	policy *policy.Policy
	own    map[[2]string][]int // the candidate's own findings, by file and subject
	read   map[string]bool     // the ids of gaps that following has closed
	joined map[string]bool     // the folders under which something is filed
}

// join is called from the bottom up, so each verdict covers all that lies behind it.
func (v *visit) join(p *policy.Policy) {
	r := v.report
	j := joiner{Report: r, policy: p, own: map[[2]string][]int{}, read: map[string]bool{}, joined: map[string]bool{}}
	for i, f := range r.Findings {
		j.own[[2]string{f.File, f.Subject}] = append(j.own[[2]string{f.File, f.Subject}], i)
	}
	for i, l := range v.leads {
		switch next := v.next[i]; {
		case next.report == nil:
			j.addUnread(l, next.err)
		case next.level <= v.level: // the report has it by a shorter way
			j.pin(l, next)
		default:
			j.pin(l, next)
			j.add(l, next)
			if r.Description == nil && r.Kind == "mcp" && len(v.leads) == 1 { // a launcher is for what its package is for
				r.Description = next.report.Description
			}
		}
	}
	r.Findings = slices.DeleteFunc(r.Findings, func(f redflags.Finding) bool { return j.read[f.ID] })
	r.Readings = slices.DeleteFunc(r.Readings, func(reading policy.Reading) bool { return j.read[reading.Finding] })
	slices.SortStableFunc(r.Coverage, func(a, b ledger.Row) int { return strings.Compare(a.File, b.File) })
	r.Settle()
}

func (j *joiner) row(l lead) Followed {
	asked := j.shown(l.asked)
	return Followed{Name: asked, Kind: l.kind, Asked: asked, Source: asked, File: l.at().File, Line: l.at().Line, key: l.key}
}

func (j *joiner) shown(word string) string { return j.evidence.Redactor.Redact(shownWord(word)) }

// shownWord drops a login or a signature from an address, wherever in the word that starts.
func shownWord(word string) string {
	at := strings.Index(word, "://")
	if at < 0 {
		return word
	}
	at = strings.LastIndexAny(word[:at], " @") + 1
	_, fragment, _ := strings.Cut(word, "#")
	return strings.TrimSuffix(word[:at]+dial.Shown(word[at:])+"#"+fragment, "#")
}

// about yields the candidate's own findings about a lead.
func (j *joiner) about(l lead) (found []*redflags.Finding) {
	for _, i := range j.own[[2]string{l.at().File, j.evidence.Redactor.Redact(l.subject)}] {
		found = append(found, &j.Findings[i])
	}
	return found
}

// addUnread says why a lead was not read, in the finding that already holds for it or else in a new one.
func (j *joiner) addUnread(l lead, err error) {
	row := j.row(l)
	row.Reason = err.Error()
	held := j.about(l)
	if i := slices.IndexFunc(held, func(f *redflags.Finding) bool { return l.gap != nil && f.Is(l.gap) }); i >= 0 {
		held[i].Message += ": " + row.Reason
		row.Verdict = policy.Decide([]redflags.Finding{*held[i]})
	} else {
		flag := redflags.Flag{
			Rule: redflags.Unfetched, File: row.File, Line: row.Line, Subject: row.Asked, Chain: locations(l, "", nil),
			Message: fmt.Sprintf("%.100s was not read: %s", row.Asked, row.Reason),
		}
		flag.Scope, flag.Narrow = evidence.Loaded, !l.chosen && (errors.Is(err, dial.ErrUnreachable) || errors.Is(err, registry.ErrUnknown))
		f := policy.Weigh(j.policy, flag)
		f.Evidence = tree.Digest(row.Asked)
		j.Findings, row.Verdict = append(j.Findings, f), policy.Decide([]redflags.Finding{f})
	}
	j.Followed = append(j.Followed, row)
	j.Unchecked = append(j.Unchecked, fmt.Sprintf("the code of %.100s (%s)", row.Asked, row.Reason))
}

// pin closes the gap that a lead was, and has the candidate's terms name what was read.
func (j *joiner) pin(l lead, v *visit) {
	for _, f := range j.about(l) {
		switch {
		case l.gap != nil && f.Is(l.gap):
			j.read[f.ID] = true
		case f.Is(redflags.OutsidePin, redflags.UnpinnedAction, redflags.UnpinnedSource, redflags.HookNetwork, redflags.SkillShellNetwork):
			f.Details = map[string]string{"pinned": j.shown(v.pinned)}
			f.Message += "; " + f.Details["pinned"] + " was read"
		}
	}
}

// add joins the report of a lead. Its files are filed as in an archive, below a name that
// has its version: a finding's id then changes with the release, and no reading drifts.
func (j *joiner) add(l lead, v *visit) {
	sub, row := v.report, j.row(l)
	Mentions(j.Report, sub)
	row.Name, row.Pinned, row.SHA, row.Release = sub.Name, j.shown(v.pinned), sub.SHA, sub.Release
	row.Source, row.Verdict, row.Reason = cmp.Or(sub.Origin.URL, sub.Source), sub.Verdict, sub.Reasons[0]
	short := fmt.Sprintf("%.12s", tree.Hex(sub.SHA))
	folder := cmp.Or(sub.Origin.Plugin, strings.TrimSuffix(row.Source+"/"+sub.Origin.Path, "/")) + "@" + short + "!/"
	if r := sub.Release; r != nil {
		row.Name, row.Source = r.Name, r.Target()
		if l.kind != "plugin" {
			folder = strings.Replace(row.Source, sub.SHA, short, 1) + "!/" // an image's version is its digest
		}
	}
	if l.kind == "plugin" {
		row.Name = row.Asked
	}
	j.Followed = append(j.Followed, row)
	if !j.joined[folder] {
		j.joined[folder] = true
		j.addFindings(l, folder, sub)
		j.addInventory(l, folder, sub)
	}
}

func (j *joiner) addFindings(l lead, folder string, sub *Report) {
	ids := map[string]string{}
	for _, f := range sub.Findings {
		// The second readers were not asked, which one finding says for all.
		if f.Is(redflags.OneReader) && slices.ContainsFunc(j.Findings, func(own redflags.Finding) bool { return own.Is(redflags.OneReader) }) {
			continue
		}
		if len(f.Chain) == 0 && f.File != "" {
			f.Chain = []redflags.Location{{File: f.File, Line: f.Line}}
		}
		was := f.ID
		f.File, f.Chain = strings.TrimSuffix(folder+f.File, "!/"), locations(l, folder, f.Chain)
		f.ID = redflags.FindingID(f.Rule, f.File, f.Subject)
		j.Findings, ids[was] = append(j.Findings, f), f.ID
	}
	for _, reading := range sub.Readings {
		reading.Finding, reading.File = ids[reading.Finding], folder+reading.File
		j.Readings = append(j.Readings, reading)
	}
}

func (j *joiner) addInventory(l lead, folder string, sub *Report) {
	for _, row := range sub.Coverage {
		row.File = folder + row.File
		j.Coverage = append(j.Coverage, row)
	}
	for _, point := range sub.EntryPoints {
		point.File, point.Reaches = folder+point.File, slices.Clone(point.Reaches)
		for i, file := range point.Reaches {
			point.Reaches[i] = folder + file
		}
		j.EntryPoints = append(j.EntryPoints, point)
	}
	for _, c := range sub.Capabilities {
		if !slices.ContainsFunc(j.Capabilities, func(own Capability) bool { return own.Kind == c.Kind && own.Subject == c.Subject }) {
			c.File, c.Chain = folder+c.File, locations(l, folder, c.Chain)
			j.Capabilities = append(j.Capabilities, c)
		}
	}
	for _, tool := range sub.Tools {
		tool.File = folder + tool.File
		j.Tools = append(j.Tools, tool)
	}
	for _, further := range sub.Followed {
		further.File = folder + further.File
		j.Followed = append(j.Followed, further)
	}
	for _, gap := range sub.Unchecked {
		if !slices.Contains(j.Unchecked, gap) {
			j.Unchecked = append(j.Unchecked, gap)
		}
	}
}

// locations returns the way to the launcher, and then a chain inside what it fetches.
func locations(l lead, folder string, inside []redflags.Location) (chain []redflags.Location) {
	for _, step := range l.chain {
		chain = append(chain, redflags.Location(step))
	}
	for _, step := range inside {
		chain = append(chain, redflags.Location{File: folder + step.File, Line: step.Line})
	}
	return chain
}
