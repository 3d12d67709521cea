package value

import "iter"

// An Object is anything with an identity: a map, list, instance, module,
// function or open connection. A scope is one too. A nil Object reads as empty.
type Object struct {
	Items  []*Value
	Rest   *Value    // what was stored under keys that are not known
	Bases  []*Object // where a field is looked for next
	Native any       // the interpreter's own record of a function, file or connection
	List   bool
	Code   bool // a module, class or function: passing it on passes none of its data

	cells []*Cell
	index map[string]*Cell // once there are too many keys to search
	taint Taint
	visit int32
}

// A Cell is a variable or a field.
type Cell struct {
	key         string
	Value       *Value
	born        int32 // the number of arms that had been entered when it was made
	visit, slot int32 // scratch for one pass over the changes of a branch
}

const maxItems = 4096

// List returns the value of a list.
func List(items ...*Value) *Value {
	all := &struct {
		Value
		objs   [1]*Object
		object Object
	}{object: Object{List: true, Items: make([]*Value, 0, min(len(items), maxItems))}}
	all.object.Append(items...)
	all.objs[0], all.Objs = &all.object, all.objs[:]
	return &all.Value
}

// Append adds items to a list. Past a bound, they are known only by their taint.
func (o *Object) Append(items ...*Value) {
	for _, item := range items {
		if o.taint.Add(item.Held()); len(o.Items) < maxItems {
			o.Items = append(o.Items, item)
		} else {
			o.Rest = &Value{Taint: o.taint}
		}
	}
}

// Cell returns o's own field, or nil.
func (o *Object) Cell(key string) *Cell {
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
	queue := o.Bases[:len(o.Bases):len(o.Bases)]
	const most = 24 // bases can form a ring
	for i := 0; i < len(queue) && i < most; i++ {
		if cell := queue[i].Cell(key); cell != nil {
			return cell.Value
		}
		queue = append(queue, queue[i].Bases...)
	}
	return nil
}

// Fields yields o's own fields, in the order in which they were first set.
func (o *Object) Fields() iter.Seq2[string, *Value] {
	return func(yield func(string, *Value) bool) {
		for _, cell := range o.own() {
			if !yield(cell.key, cell.Value) {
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
	if !o.Code {
		o.taint.Add(v.Held())
	}
	if cell := o.Cell(key); cell != nil {
		h.set(cell, v)
		return
	}
	cell := &Cell{key: key, Value: v, born: h.arms}
	if o.cells == nil {
		o.cells = make([]*Cell, 0, 4)
	}
	o.cells = append(o.cells, cell)
	const searchable = 16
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

// Scatter stores v under a key that is not known.
func (h *Heap) Scatter(o *Object, v *Value) {
	o.taint.Add(v.Held())
	o.Rest = h.Join(o.Rest, v)
}

// Any returns the value that may be any of o's items and fields, or nil if it has none.
func (h *Heap) Any(o *Object) *Value {
	const most = 64 // of a large table, only the taint is worth keeping
	if len(o.Items)+len(o.cells) > most {
		return &Value{Taint: o.taint}
	}
	joined := o.Rest
	for _, item := range o.Items {
		joined = h.Join(joined, item)
	}
	for _, cell := range o.cells {
		joined = h.Join(joined, cell.Value)
	}
	h.Spent += len(o.Items) + len(o.cells)
	return joined
}
