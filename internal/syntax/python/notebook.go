package python

import (
	"encoding/json"
	"slices"
	"strings"

	"trustwarden/internal/files/data"
	"trustwarden/internal/syntax"
)

// The parser bounds each cell, so their sum needs a bound of its own. A cell costs something even when empty.
const mostCode, perCell = 256 << 10, 16

// IsNotebook reports whether src may be a notebook. Any JSON object may, since a key can be spelt with escapes.
func IsNotebook(src string) bool {
	return strings.HasPrefix(strings.TrimLeft(src, " \t\n"), "{") && (strings.Contains(src, `"cells"`) || json.Valid([]byte(src)))
}

// ParseNotebook lowers the cells in order. Each is parsed alone, as a kernel does.
func ParseNotebook(src string) syntax.File {
	if !json.Valid([]byte(src)) {
		// It may be Python that starts with a brace, and runs what would pass for a // comment.
		file := Parse(src)
		file.Gaps = append(file.Gaps, syntax.Gap{Line: 1, Reason: "it looks like a notebook, but is not JSON"})
		return file
	}
	whole := syntax.File{Body: &syntax.Node{Kind: syntax.Block, Line: 1}}
	doc, err := data.Parse(data.JSON, src)
	if err != nil {
		whole.Gaps = []syntax.Gap{{Line: 1, Reason: "it " + err.Error(), Fatal: true}}
	}
	left := mostCode
	for _, cell := range cells(doc.Root) {
		if cell.Get("cell_type").Text() != "code" {
			continue
		}
		code, at := source(slices.Concat(cell.Get("source").OneOrMany(), cell.Get("input").OneOrMany()))
		if left -= len(code) + perCell; left < 0 {
			whole.Gaps = append(whole.Gaps, syntax.Gap{Line: cell.Line(), Reason: "its cells hold over 256 KiB of code", Fatal: true})
			break
		}
		part := Parse(withoutMagics(code))
		whole.Body.Kids = append(whole.Body.Kids, at.move(part.Body).Kids...)
		for _, gap := range part.Gaps {
			gap.Line = at.of(gap.Line)
			if whole.Gaps = append(whole.Gaps, gap); gap.Fatal {
				return whole
			}
		}
	}
	return whole
}

// cells includes those of format 3, which keeps them in worksheets and their code under "input".
func cells(root *data.Node) []*data.Node {
	all := slices.Clone(root.Get("cells").Items())
	for _, sheet := range root.Get("worksheets").Items() {
		all = append(all, sheet.Get("cells").Items()...)
	}
	return all
}

// origins holds, for each line of a cell, the line of the notebook on which it starts.
type origins []int

// source joins the pieces of a cell's text.
func source(pieces []*data.Node) (string, origins) {
	var code strings.Builder
	var at origins
	startsLine := true
	for _, piece := range pieces {
		for line := range strings.Lines(piece.Text()) {
			if startsLine {
				at = append(at, piece.Line())
			}
			startsLine = strings.HasSuffix(line, "\n")
			code.WriteString(line)
		}
	}
	return code.String(), at
}

func (at origins) of(line int) int {
	if len(at) == 0 {
		return 1
	}
	return at[min(max(line, 1), len(at))-1]
}

// move renumbers a tree, in which a node may have two parents.
func (at origins) move(root *syntax.Node) *syntax.Node {
	moved := map[*syntax.Node]bool{}
	syntax.Walk(root, func(n *syntax.Node) bool {
		if moved[n] {
			return false
		}
		moved[n], n.Line = true, int32(at.of(int(n.Line)))
		return true
	})
	return root
}
