package revet

import (
	"path"
	"strings"

	"trustwarden/internal/source/tree"
)

// pair turns removed and added files into edits. Two are one renamed file if
// their bytes are the same or, as git has it, if half their lines are.
func pair(removed, added []*version) []*edit {
	p := pairing{removed: removed, taken: map[*version]bool{}}
	edits := make([]*edit, len(added))
	for i, v := range added {
		edits[i] = &edit{after: v}
	}
	if len(removed) > 0 && len(added) > 0 {
		p.equal(edits, func(v *version) string { return path.Base(v.Path) })
		p.equal(edits, func(*version) string { return "" })
		p.similar(edits)
	}
	for _, v := range removed {
		if !p.taken[v] {
			edits = append(edits, &edit{before: v})
		}
	}
	return edits
}

type pairing struct {
	removed []*version
	taken   map[*version]bool
}

// equal pairs files that have the same bytes and the same label.
func (p pairing) equal(edits []*edit, label func(*version) string) {
	waiting := map[[2]string][]*version{}
	for _, v := range p.removed {
		if key := [2]string{label(v), v.Data}; !p.taken[v] && v.Data != "" && v.Mode != tree.Link {
			waiting[key] = append(waiting[key], v)
		}
	}
	for _, e := range edits {
		if key := [2]string{label(e.after), e.after.Data}; e.before == nil && len(waiting[key]) > 0 {
			e.before, waiting[key] = waiting[key][0], waiting[key][1:]
			p.taken[e.before] = true
		}
	}
}

// similar lets each line vote for a few of the removed files that had it, so
// that the time is linear however many files moved.
func (p pairing) similar(edits []*edit) {
	const mostVotes = 8
	holders, sizes := map[string][]int{}, make([]int, len(p.removed))
	for i, v := range p.removed {
		if p.taken[v] {
			continue
		}
		for line := range linesOf(v.text()) {
			if sizes[i]++; len(holders[line]) < mostVotes {
				holders[line] = append(holders[line], i)
			}
		}
	}
	for _, e := range edits {
		if e.before != nil {
			continue
		}
		lines, votes, best, most := linesOf(e.after.text()), map[int]int{}, 0, 0
		for line := range lines {
			for _, i := range holders[line] {
				votes[i]++
			}
		}
		for i, n := range votes {
			if !p.taken[p.removed[i]] && 2*n >= max(len(lines), sizes[i]) && (n > most || n == most && i < best) {
				best, most = i, n
			}
		}
		if most > 0 {
			e.before, p.taken[p.removed[best]] = p.removed[best], true
		}
	}
}

// linesOf returns the different lines of texts, whatever their indentation.
func linesOf(texts ...string) map[string]bool {
	lines := map[string]bool{}
	for _, text := range texts {
		for line := range strings.Lines(text) {
			lines[strings.TrimSpace(line)] = true
		}
	}
	delete(lines, "")
	return lines
}
