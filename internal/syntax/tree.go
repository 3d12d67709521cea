package syntax

import (
	"slices"

	"trustwarden/internal/source/tree"
)

// MaxHeight bounds a finished tree, so that a recursive walk of it is safe. A
// chain such as a.b.c deepens the tree without nesting in the source.
const MaxHeight = 4 * tree.MaxNesting

// maxGaps bounds the gaps kept: after so many, more say nothing new.
const maxGaps = 100

// The reasons for gaps that every parser gives.
const (
	BadSyntax = "syntax error"
	BadIndent = "unexpected indentation"
	OpenQuote = "a string is never closed"
	TooDeep   = "nested too deeply"
	TooLarge  = "too much code in one file"
)

// A Tree is a file being lowered. Nodes that wait for their parent go on its
// stack, which spares a slice for each list. The zero Tree is ready to use.
type Tree struct {
	Builder
	stack   []*Node
	gaps    []Gap
	depth   int
	temps   int
	stopped bool
}

// Gap notes a place that was skipped, once for each line.
func (t *Tree) Gap(line int, reason string) {
	n := len(t.gaps)
	newLimit := reason == TooDeep && (n == 0 || t.gaps[n-1].Reason != TooDeep) // which no error before it may crowd out
	if t.stopped || !newLimit && (n >= maxGaps || n > 0 && t.gaps[n-1].Line == line) {
		return
	}
	t.gaps = append(t.gaps, Gap{Line: line, Reason: reason})
}

// Stop notes that nothing after line will be read.
func (t *Tree) Stop(line int, reason string) {
	if !t.stopped {
		t.gaps = append(t.gaps, Gap{Line: line, Reason: reason, Fatal: true})
		t.stopped = true
	}
}

// Stopped reports whether the parser must give up, as it must once the tree is full.
func (t *Tree) Stopped(line int) bool {
	if t.Full() {
		t.Stop(line, TooLarge)
	}
	return t.stopped
}

// Enter goes one level deeper, or stops the tree and returns false. Each true
// result is paired with a Leave.
func (t *Tree) Enter(line int) bool {
	if t.depth > tree.MaxNesting {
		t.Stop(line, TooDeep)
		return false
	}
	t.depth++
	return true
}

// Leave undoes Enter.
func (t *Tree) Leave() { t.depth-- }

// Mark returns the height of the stack, for Since, Drop and Gather.
func (t *Tree) Mark() int { return len(t.stack) }

// Push puts n on the stack.
func (t *Tree) Push(n *Node) { t.stack = append(t.stack, n) }

// Since returns what was pushed after mark. It is valid until the next Push.
func (t *Tree) Since(mark int) []*Node { return t.stack[mark:] }

// Drop forgets what was pushed after mark.
func (t *Tree) Drop(mark int) { t.stack = t.stack[:mark] }

// Gather pops what was pushed after mark into the kids of a new node.
func (t *Tree) Gather(mark int, kind Kind, line int, text string) *Node {
	n := t.New(kind, line, text, t.stack[mark:]...)
	t.Drop(mark)
	return n
}

// A Checkpoint is a state of a Tree to which a wrong guess can return.
type Checkpoint struct{ stack, gaps int }

// Save returns the present state.
func (t *Tree) Save() Checkpoint { return Checkpoint{len(t.stack), len(t.gaps)} }

// Restore forgets the nodes and gaps since c, unless a limit was reached.
func (t *Tree) Restore(c Checkpoint) {
	t.Drop(c.stack)
	if !t.stopped {
		t.gaps = t.gaps[:c.gaps]
	}
}

// File ends the work: the statements on the stack become the body.
func (t *Tree) File() File {
	body := t.Gather(0, Block, 1, "")
	t.trim(body, MaxHeight-1)
	slices.SortStableFunc(t.gaps, func(a, b Gap) int { return a.Line - b.Line })
	return File{Body: body, Gaps: t.gaps}
}

// trim empties whatever has kids more than room levels below n. It does so in
// place, and to a Block, which can stand wherever a parent expects a shape.
func (t *Tree) trim(n *Node, room int) {
	if room == 0 {
		t.Gap(int(n.Line), TooDeep)
		*n = Node{Kind: Block, Line: n.Line}
		return
	}
	for _, kid := range n.Kids {
		if len(kid.Kids) > 0 {
			t.trim(kid, room-1)
		}
	}
}
