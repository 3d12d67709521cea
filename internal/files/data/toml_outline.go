package data

import (
	"strconv"
	"strings"

	"trustwarden/internal/source/tree"
)

// An outliner finds where each table, key and element of a TOML text is.
type outliner struct {
	text         string
	pos          int
	lines        lineCounter
	values, cost int
	err          *Error
}

// A place is a node of the outline, and the size of the path that leads to it.
type place struct {
	*Node
	parts, bytes int
}

func (o *outliner) document() *Node {
	root := place{Node: &Node{line: 1}}
	table := root
	for o.skip(); o.more(); o.skip() {
		switch {
		case o.accept("[["):
			table = o.key(root)
			element := o.fresh()
			table.items = append(table.items, element)
			table.Node = element
			o.expect("]]")
		case o.accept("["):
			table = o.key(root)
			o.expect("]")
		default:
			o.pair(table, 0)
		}
	}
	return root.Node
}

func (o *outliner) pair(table place, depth int) {
	at := o.key(table)
	o.expect("=")
	o.skip()
	o.value(at, depth)
}

// key reads a dotted key and returns the place that it names below from.
func (o *outliner) key(from place) place {
	for dotted := true; dotted && o.more(); dotted = o.accept(".") {
		o.skip()
		name := o.token(" \t\r\n.=[]{},#")
		if plain, err := strconv.Unquote(name); err == nil {
			name = plain
		} else {
			name = strings.Trim(name, `'"`)
		}
		if len(from.items) > 0 {
			from.Node = from.items[len(from.items)-1]
		}
		child := from.Get(name)
		if child == nil {
			child = o.fresh()
			from.set(Field{Key: name, Line: child.line, Value: child})
		}
		from = place{child, from.parts + 1, from.bytes + len(name) + 16}
		if o.cost += from.bytes; from.parts > maxKeyParts || o.cost > maxKeyCost {
			o.err = &Error{Line: o.lines.at(o.pos), Reason: "has keys too long to parse"}
		}
		o.skip()
	}
	return from
}

func (o *outliner) value(at place, depth int) {
	at.line = o.lines.at(o.pos)
	switch rest := o.text[o.pos:]; {
	case depth >= tree.MaxNesting:
		o.err = tooDeep(at.line)
	case o.accept("["):
		o.until("]", func() {
			element := place{o.fresh(), at.parts, at.bytes}
			at.items = append(at.items, element.Node)
			o.value(element, depth+1)
		})
	case o.accept("{"):
		o.until("}", func() { o.pair(at, depth+1) })
	default:
		if strings.HasPrefix(rest, `"""`+"\n") || strings.HasPrefix(rest, "'''\n") {
			at.line++
		}
		o.token("\r\n,[]{}=#")
	}
}

func (o *outliner) until(end string, element func()) {
	for o.skip(); o.more() && !o.accept(end); o.skip() {
		if !o.accept(",") {
			element()
		}
	}
}

// token reads a string with its quotes, or else up to one of the bytes in stop.
func (o *outliner) token(stop string) string {
	start := o.pos
	for _, quote := range [...]string{`"""`, `'''`, `"`, `'`} {
		if !o.accept(quote) {
			continue
		}
		for o.more() && !o.accept(quote) {
			if quote[0] == '"' && o.text[o.pos] == '\\' {
				o.pos++
			}
			o.pos = min(o.pos+1, len(o.text))
		}
		// A multi-line string may end in quotes of its own.
		for len(quote) == 3 && o.more() && o.text[o.pos] == quote[0] {
			o.pos++
		}
		return o.text[start:o.pos]
	}
	for o.more() && strings.IndexByte(stop, o.text[o.pos]) < 0 {
		o.pos++
	}
	if o.pos == start {
		o.fail()
	}
	return o.text[start:o.pos]
}

// skip passes white space and comments.
func (o *outliner) skip() {
	for comment := false; o.more(); o.pos++ {
		switch c := o.text[o.pos]; {
		case c == '#' || c == '\n':
			comment = c == '#'
		case !comment && c != ' ' && c != '\t' && c != '\r':
			return
		}
	}
}

func (o *outliner) fresh() *Node {
	if o.values++; o.values > maxValues {
		o.err = tooMany()
	}
	return &Node{line: o.lines.at(o.pos)}
}

func (o *outliner) more() bool { return o.err == nil && o.pos < len(o.text) }

func (o *outliner) accept(s string) bool {
	if !strings.HasPrefix(o.text[o.pos:], s) {
		return false
	}
	o.pos += len(s)
	return true
}

func (o *outliner) expect(s string) {
	if !o.accept(s) {
		o.fail()
	}
}

func (o *outliner) fail() {
	if o.err == nil {
		o.err = invalid(TOML, o.lines.at(o.pos))
	}
}
