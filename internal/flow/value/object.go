package value

import (
	"iter"
	"slices"
)

// An Object is anything with an identity: a map, list, instance, module,
// function or open connection. A scope is one too. A nil Object reads as empty.
type Object struct {
	Items  []*Value
	Rest   *Value    // what was stored under keys that are not known
	Bases  []*Object // where a field is looked for next
	Native any       // the interpreter's own record of a function, file or connection
	List   bool
	Code   bool // a module, class or function: passing it on passes none of its data
	// Abridged says that a list has repeats which are not among its Items.
	Abridged bool

	gathered map[Sketch]bool
	cells    []*Cell
	index    map[string]*Cell // once there are too many keys to search
	listed   map[*Value]bool  // once there are too many items to repeat one
	any      *Value           // the latest result of Any, until something changes
	taint    Taint
	sketch   Sketch
	born     int32 // one more than the number of arms that had been entered when it was made; 0 if not known
	shifted  int32 // one more than the first position of a list at which another item may stand; 0 if there is none
	visit    int32
}

// A Cell is a variable or a field.
type Cell struct {
	key   string
	Value *Value // nil outside the arm that made the cell

	owner       *Object
	sketch      Sketch // its share of the owner's
	born        int32  // the number of arms that had been entered when it was made
	visit, slot int32  // scratch for one pass over the changes of a branch
}

func (c *Cell) hold(v *Value) {
	c.Value = v
	if o := c.owner; !o.Code {
		var s Sketch
		if v != nil {
			s.Add(hashText(c.key), v.Sketch())
		}
		o.sketch = Sketch{o.sketch.Texts + s.Texts - c.sketch.Texts, o.sketch.Taint + s.Taint - c.sketch.Taint}
		c.sketch, o.any = s, nil
	}
}

// NewObject returns an empty object in which a field that one arm of a branch adds is not seen by the other.
func (h *Heap) NewObject() *Object { return &Object{born: h.arms + 1} }

// List returns the value of a list.
func List(items ...*Value) *Value {
	all := &struct {
		Value
		objs   [1]*Object
		object Object
	}{object: Object{List: true, Items: make([]*Value, 0, len(items))}}
	all.object.Append(items...)
	all.objs[0], all.Objs = &all.object, all.objs[:]
	return &all.Value
}

// Shift notes that the items of a list may have moved, from some position on.
func (o *Object) Shift(from int) {
	if !o.IsShifted(from) {
		o.shifted = int32(from) + 1
	}
}

// IsShifted reports whether another item may stand at a position.
func (o *Object) IsShifted(position int) bool { return o.shifted > 0 && position >= int(o.shifted)-1 }

// Append adds items to a list. A very long one takes none twice, since a loop can double it each time round.
func (o *Object) Append(items ...*Value) {
	const veryLong = 1024
	for _, item := range items {
		if len(o.Items) >= veryLong {
			if o.listed == nil {
				o.listed = map[*Value]bool{}
			}
			if o.listed[item] {
				continue
			}
			o.listed[item] = true
		}
		o.taint.Add(item.Held())
		o.sketch.Add(uint64(len(o.Items)), item.Sketch())
		o.Items, o.any = append(o.Items, item), nil
	}
}

// Gather adds what a call pushes on a list. A buffer or a history would grow with each walk of the code that
// feeds it, so a long one takes no text again that it has, and is then Abridged.
func (o *Object) Gather(items ...*Value) {
	for _, item := range items {
		if len(o.Items) >= 2*pooled && len(item.Objs) == 0 && !isWord(item) {
			key := item.Sketch()
			if o.gathered[key] {
				o.Abridged = true
				continue
			}
			if o.gathered == nil {
				o.gathered = map[Sketch]bool{}
			}
			o.gathered[key] = true
		}
		o.Append(item)
	}
}

// isWord reports whether v is a short constant, as an option is, whose place in a list says what its neighbour means.
func isWord(v *Value) bool {
	text, ok := v.Constant()
	return ok && len(text) < 32
}

// Cell returns o's own field, or nil.
func (o *Object) Cell(key string) *Cell {
	if cell := o.find(key); cell != nil && cell.Value != nil {
		return cell
	}
	return nil
}

func (o *Object) find(key string) *Cell {
	if o.index != nil {
		return o.index[key]
	}
	for _, cell := range o.cells {
		if cell.key == key {
			return cell
		}
	}
	return nil
}

// Get returns a field of o or of its bases, or nil.
func (o *Object) Get(key string) *Value {
	if o == nil {
		return nil
	}
	if cell := o.Cell(key); cell != nil {
		return cell.Value
	}
	var seen map[*Object]bool // bases can form a ring, which a long search must look out for
	for i, queue := 0, slices.Clip(o.Bases); i < len(queue); i++ {
		base := queue[i]
		if cell := base.Cell(key); cell != nil {
			return cell.Value
		}
		if i == searchable {
			seen = map[*Object]bool{}
		}
		if !seen[base] {
			queue = append(queue, base.Bases...)
		}
		if seen != nil {
			seen[base] = true
		}
	}
	return nil
}

const searchable = 16

// Fields yields o's own fields, in the order in which they were first set.
func (o *Object) Fields() iter.Seq2[string, *Value] {
	return func(yield func(string, *Value) bool) {
		for _, cell := range o.own() {
			if cell.Value != nil && !yield(cell.key, cell.Value) {
				return
			}
		}
	}
}

// Len returns the number of o's own fields.
func (o *Object) Len() int { return len(o.own()) }

// Held returns the taint of what has been put in o.
func (o *Object) Held() Taint {
	if o == nil {
		return Taint{}
	}
	return o.taint
}

func (o *Object) own() []*Cell {
	if o == nil {
		return nil
	}
	return o.cells
}

// Put sets a field.
func (h *Heap) Put(o *Object, key string, v *Value) {
	inArm := o.born > 0 && o.born <= h.arm // which the object will outlive
	switch {
	case o.Code:
	case inArm:
		o.taint.Add(v.Held().either(Taint{}))
	default:
		o.taint.Add(v.Held())
	}
	if cell := o.find(key); cell != nil {
		h.set(cell, v)
		return
	}
	cell := o.newCell()
	cell.key, cell.owner, cell.born = key, o, h.arms
	if inArm {
		cell.born = o.born - 1
	}
	h.set(cell, v)
	switch {
	case o.index != nil:
		o.index[key] = cell
	case len(o.cells) > searchable:
		o.index = make(map[string]*Cell, 4*searchable)
		for _, cell := range o.cells {
			o.index[cell.key] = cell
		}
	}
}

// newCell adds a cell to o's. The first shares its allocation with room for the list.
func (o *Object) newCell() *Cell {
	if o.cells != nil {
		o.cells = append(o.cells, &Cell{})
		return o.cells[len(o.cells)-1]
	}
	both := &struct {
		Cell
		cells [4]*Cell
	}{}
	o.cells = append(both.cells[:0], &both.Cell)
	return &both.Cell
}

// Scatter stores v under a key that is not known.
func (h *Heap) Scatter(o *Object, v *Value) {
	o.taint.Add(v.Held())
	o.Rest, o.any = h.Join(o.Rest, v), nil
}

func (o *Object) holdsCode() bool {
	var first *Value
	if len(o.Items) > 0 {
		first = o.Items[0]
	} else {
		first = o.cells[0].Value
	}
	return first != nil && len(first.Objs) == 1 && first.Objs[0].Code
}

// Any returns the value that may be any of o's items and fields, or nil if it has none.
func (h *Heap) Any(o *Object) *Value {
	if o.any != nil && !o.Code {
		return o.any
	}
	if size := len(o.Items) + len(o.cells); size > 2*pooled && !h.affords(size) && !o.holdsCode() {
		return h.TooLong(o.taint.Weaken(Guessed))
	}
	o.any = o.Rest
	for _, item := range o.Items {
		o.any = h.Join(o.any, item)
	}
	for _, cell := range o.cells {
		o.any = h.Join(o.any, cell.Value)
	}
	h.Spent += len(o.Items) + len(o.cells)
	return o.any
}
