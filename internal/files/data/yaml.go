package data

import (
	"errors"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"trustwarden/internal/source/tree"
)

func parseYAML(text string) (Document, error) {
	// Each value but the first follows one of these, and the library spends a
	// few hundred bytes on it.
	marks := 0
	for _, mark := range []string{",", ":", "- ", "-\n", "-\r", "-\t", "?", "[", "{"} {
		marks += strings.Count(text, mark)
	}
	if marks > maxValues {
		return Document{}, tooMany()
	}
	r := yamlReader{anchors: map[*yaml.Node]*anchor{}}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return r.doc, nil
		case err != nil:
			return Document{}, invalid(YAML, lineIn(err))
		}
		for _, content := range document.Content {
			switch n := r.node(content, 0); {
			case r.err != nil:
				return Document{}, r.err
			case n.kind == Null:
			case r.doc.Root == nil:
				r.doc.Root = n
			default:
				r.doc.More = append(r.doc.More, n)
			}
		}
	}
}

// A yamlReader shares the value behind an alias, but charges for a copy, since
// whoever walks the tree will see one.
type yamlReader struct {
	doc     Document
	err     *Error
	anchors map[*yaml.Node]*anchor
	values  int
	bytes   int
	deepest int
}

type anchor struct {
	node                  *Node
	values, bytes, height int
}

func (r *yamlReader) node(y *yaml.Node, depth int) *Node {
	if y.Kind == yaml.AliasNode {
		a := r.anchors[y.Alias]
		if a == nil { // it is still being read: the value contains itself
			r.err = tooDeep(y.Line)
			return nil
		}
		r.charge(a.values, a.bytes, depth+a.height, y.Line)
		return a.node
	}
	if y.Anchor == "" {
		return r.value(y, depth)
	}
	values, bytes, deepest := r.values, r.bytes, r.deepest
	r.deepest = depth
	n := r.value(y, depth)
	r.anchors[y] = &anchor{n, r.values - values, r.bytes - bytes, r.deepest - depth}
	r.deepest = max(r.deepest, deepest)
	return n
}

func (r *yamlReader) charge(values, bytes, depth, line int) {
	r.values, r.bytes, r.deepest = r.values+values, r.bytes+bytes, max(r.deepest, depth)
	switch {
	case depth > tree.MaxNesting:
		r.err = tooDeep(line)
	case r.values > 2*maxValues || r.bytes > 2*tree.MaxParsed: // keys count here
		r.err = &Error{Line: line, Reason: "expands too far through its aliases"}
	}
}

func (r *yamlReader) value(y *yaml.Node, depth int) *Node {
	r.charge(1, len(y.Value), depth, y.Line)
	n := &Node{line: y.Line}
	switch y.Kind {
	case yaml.SequenceNode:
		n.kind = List
		for i := 0; i < len(y.Content) && r.err == nil; i++ {
			n.items = append(n.items, r.node(y.Content[i], depth+1))
		}
	case yaml.MappingNode:
		n.kind = Map
		r.members(n, y.Content, depth+1)
	default:
		n.kind, n.text = String, y.Value
		switch y.ShortTag() {
		case "!!null":
			n.kind, n.text = Null, ""
		case "!!bool":
			n.kind = Bool
		case "!!int", "!!float":
			n.kind = Number
		}
		if y.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
			n.line++
		}
	}
	return n
}

func (r *yamlReader) members(n *Node, pairs []*yaml.Node, depth int) {
	var merged []*Node
	for i := 0; i+1 < len(pairs) && r.err == nil; i += 2 {
		f := Field{Key: r.node(pairs[i], depth).Text(), Line: pairs[i].Line, Value: r.node(pairs[i+1], depth)}
		if pairs[i].ShortTag() == "!!merge" {
			merged = append(merged, f.Value.OneOrMany()...)
		} else if n.set(f) {
			r.doc.Duplicates = append(r.doc.Duplicates, f)
		}
	}
	if r.err != nil {
		return
	}
	// A map's own keys beat merged ones, and an earlier merge beats a later.
	for _, from := range merged {
		for _, f := range from.Fields() {
			if n.find(f.Key) < 0 {
				n.set(f)
			}
		}
	}
}
