package value

import (
	"cmp"
	"slices"

	"trustwarden/internal/flow/fact"
)

// A Heap holds what the values of one run share. The zero Heap is ready to use.
type Heap struct {
	// Spent counts work, so that the interpreter can bound it.
	Spent int
	// Wide counts the work on values with very many alternatives, which has an allowance of its own.
	Wide int
	// Gist, if set, says what a text tells, or "". Some texts of each gist are kept even when that allowance is gone.
	Gist func(string) string

	origins map[fact.Origin]*trie
	holes   []*Value
	strings pools[string]
	objects pools[*Object]
	visits  int32

	journal []change
	arms    int32 // how many have been entered
	arm     int32 // the number of the innermost

	attempt     int32    // the number of the innermost attempt, which is counted as an arm
	overwritten []change // in it
}

type change struct {
	cell  *Cell
	value *Value
}

func (h *Heap) set(cell *Cell, v *Value) {
	if cell.born < h.arm {
		h.journal = append(h.journal, change{cell, cell.Value})
	}
	if cell.born < h.attempt && cell.Value != nil {
		h.overwritten = append(h.overwritten, change{cell, cell.Value})
	}
	cell.hold(v)
}

// An Arm is the changes that one way through a branch made.
type Arm struct {
	changes []change
	// Leaves says that control does not come back to the code after the branch.
	Leaves bool
}

// Values yields what the arm assigned.
func (a *Arm) Values(yield func(*Value) bool) {
	for _, c := range a.changes {
		if !yield(c.value) {
			return
		}
	}
}

// Try runs f and then takes back what it changed, so that the next arm starts
// from the same state. Without that, the key chosen in one arm would seem to
// go to the host chosen in another.
func (h *Heap) Try(f func()) Arm {
	outer, mark := h.arm, len(h.journal)
	h.arms++
	h.arm = h.arms
	f()
	entries := h.journal[mark:]
	var arm Arm
	h.visits++
	for _, before := range entries {
		if cell := before.cell; cell.visit != h.visits {
			arm.changes = append(arm.changes, change{cell, cell.Value})
			cell.visit = h.visits
			cell.hold(before.value)
		}
	}
	h.Spent += len(entries)
	h.arm, h.journal = outer, h.journal[:mark]
	return arm
}

// Merge gives each cell what it may hold after one of the arms, and the taint
// by which they were chosen.
func (h *Heap) Merge(choice Taint, arms ...Arm) {
	type outcome struct {
		change
		arms int // that come back and changed it
	}
	var few [8]outcome
	outcomes, back := few[:0], 0
	h.visits++
	for _, arm := range arms {
		if !arm.Leaves {
			back++
		}
		for _, c := range arm.changes {
			if c.cell.visit != h.visits {
				c.cell.visit, c.cell.slot = h.visits, int32(len(outcomes))
				outcomes = append(outcomes, outcome{change: change{cell: c.cell}})
			}
			o := &outcomes[c.cell.slot]
			if o.value = h.Join(o.value, c.value); !arm.Leaves {
				o.arms++
			}
		}
	}
	for _, o := range outcomes {
		if o.arms < back {
			o.value = h.Join(cmp.Or(o.cell.Value, Null), o.value)
		}
		h.set(o.cell, o.value.With(choice))
	}
}

// Gains returns the taint that merging the arm would add to the cells that were there at a time given by Now.
func (a *Arm) Gains(since int) (gained Taint) {
	for _, c := range a.changes {
		if int(c.cell.born) <= since {
			gained.Add(cmp.Or(c.value, Null).Held().Minus(cmp.Or(c.cell.Value, Null).Held()))
		}
	}
	return gained
}

// GainsGist reports whether merging the arm would give a variable that is already set a text that tells something new.
func (h *Heap) GainsGist(a *Arm) bool {
	return h.Gist != nil && slices.ContainsFunc(a.changes, func(c change) bool {
		if c.value == nil || c.cell.Value == nil {
			return false
		}
		h.Spent += len(c.value.Texts) * len(c.cell.Value.Texts) / 8
		return slices.ContainsFunc(c.value.Texts, func(text string) bool {
			gist := h.Gist(text)
			return gist != "" && !slices.ContainsFunc(c.cell.Value.Texts, func(old string) bool { return h.Gist(old) == gist })
		})
	})
}

// Counts reports whether the arm has changed a variable that held a number.
func (a *Arm) Counts() bool {
	return slices.ContainsFunc(a.changes, func(c change) bool { return c.cell.Value != nil && c.cell.Value.IsNumber() })
}

// Now returns how many arms have been entered.
func (h *Heap) Now() int { return int(h.arms) }

// Arm returns a number for the innermost arm that is being tried; 0 outside all.
func (h *Heap) Arm() int { return int(h.arm) }
