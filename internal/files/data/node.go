package data

import "strings"

// A Kind is the type of a value.
type Kind uint8

// The kinds. A nil Node is Absent.
const (
	Absent Kind = iota
	Null
	String // dates too
	Number
	Bool
	List
	Map
)

// A Node is one value. Every method accepts a nil Node and a Node of the wrong
// kind, and then returns its zero value, so lookups can be chained. YAML aliases
// share Nodes: treat what the methods return as read-only.
type Node struct {
	kind   Kind
	line   int
	text   string
	items  []*Node
	fields []Field
	index  map[string]int // into fields, once there are too many to scan
}

// A Field is one member of a map.
type Field struct {
	Key   string
	Line  int // of the key
	Value *Node
}

// Kind returns the type of n.
func (n *Node) Kind() Kind {
	if n == nil {
		return Absent
	}
	return n.kind
}

// Line returns the line on which n starts, counting from 1. For a YAML block
// scalar or a multi-line TOML string that is the first line of its text.
func (n *Node) Line() int {
	if n == nil {
		return 0
	}
	return n.line
}

// Text returns the value of a string, or the spelling of a number or boolean.
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	return n.text
}

// True reports whether n is true, in any of the spellings that hosts accept.
func (n *Node) True() bool { return n.spells("true", "yes", "on", "1") }

// False reports whether n is present and false.
func (n *Node) False() bool { return n.spells("false", "no", "off", "0") }

func (n *Node) spells(words ...string) bool {
	for _, word := range words {
		if strings.EqualFold(n.Text(), word) {
			return true
		}
	}
	return false
}

// Get follows keys through nested maps. Keys are case-sensitive.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		n = n.Field(key).Value
	}
	return n
}

// Field returns the member of a map with the given key, or the zero Field.
func (n *Node) Field(key string) Field {
	if i := n.find(key); i >= 0 {
		return n.fields[i]
	}
	return Field{}
}

// Fields returns the members of a map in the order written, each key once.
func (n *Node) Fields() []Field {
	if n == nil {
		return nil
	}
	return n.fields
}

// Items returns the elements of a list.
func (n *Node) Items() []*Node {
	if n == nil {
		return nil
	}
	return n.items
}

// OneOrMany returns the elements of a list, or any other value as a list of one.
func (n *Node) OneOrMany() []*Node {
	switch n.Kind() {
	case Absent, Null:
		return nil
	case List:
		return n.items
	}
	return []*Node{n}
}

// Strings returns the text of a scalar, or of each scalar in a list.
func (n *Node) Strings() []string {
	var texts []string
	for _, item := range n.OneOrMany() {
		if item.scalar() {
			texts = append(texts, item.text)
		}
	}
	return texts
}

// StringMap returns the scalar members of a map, or nil if it has none.
func (n *Node) StringMap() map[string]string {
	var texts map[string]string
	for _, f := range n.Fields() {
		if !f.Value.scalar() {
			continue
		}
		if texts == nil {
			texts = map[string]string{}
		}
		texts[f.Key] = f.Value.text
	}
	return texts
}

func (n *Node) scalar() bool {
	return n.Kind() == String || n.Kind() == Number || n.Kind() == Bool
}

func (n *Node) find(key string) int {
	if n == nil {
		return -1
	}
	if n.index != nil {
		if i, ok := n.index[key]; ok {
			return i
		}
		return -1
	}
	for i := range n.fields {
		if n.fields[i].Key == key {
			return i
		}
	}
	return -1
}

// set adds f to a map and reports whether it replaced an earlier member.
func (n *Node) set(f Field) bool {
	if i := n.find(f.Key); i >= 0 {
		n.fields[i] = f
		return true
	}
	n.fields = append(n.fields, f)
	const scannable = 16
	switch {
	case n.index != nil:
		n.index[f.Key] = len(n.fields) - 1
	case len(n.fields) > scannable:
		n.index = make(map[string]int, cap(n.fields))
		for i, f := range n.fields {
			n.index[f.Key] = i
		}
	}
	return false
}
