package manifest

import (
	"slices"
	"strings"

	"trustwarden/internal/files/data"
)

func linesOf(text string) []string { return strings.SplitAfter(text, "\n") }

// editWorkflow puts the old revision, and the comment after it, back on each line
// that has the new one; or else removes those steps.
func editWorkflow(text, old string, e Entry, was *Entry) string {
	doc, _ := data.Parse(data.YAML, text) // it was parsed before
	lines, target := linesOf(text), e.Keys[0]
	for _, uses := range slices.Backward(usesIn(doc.Root)) {
		at := uses.Line() - 1
		switch {
		case strings.TrimSpace(uses.Text()) != target || at >= len(lines):
		case was != nil:
			lines[at] = restoreLine(lines[at], target, linesOf(old)[was.Line-1], was.Keys[0])
		default:
			lines = dropStep(lines, at)
		}
	}
	return strings.Join(lines, "")
}

func restoreLine(line, target, oldLine, oldTarget string) string {
	front, rest, found := strings.Cut(line, target)
	if !found {
		return line
	}
	_, oldRest, _ := strings.Cut(oldLine, oldTarget)
	ending := rest[len(strings.TrimRight(rest, "\r\n")):]
	rest, _ = cutComment(rest)
	_, comment := cutComment(oldRest)
	return front + oldTarget + rest + comment + ending
}

// cutComment parts the end of a line before its comment and the space in front of that.
func cutComment(rest string) (code, comment string) {
	rest = strings.TrimRight(rest, "\r\n")
	code, _, _ = strings.Cut(rest, "#")
	code = strings.TrimRight(code, " \t")
	return code, rest[len(code):]
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// dropStep removes the list item that holds a line, unless it is the only one.
func dropStep(lines []string, at int) []string {
	isItem := func(i int) bool { return strings.HasPrefix(strings.TrimSpace(lines[i])+" ", "- ") }
	isBlank := func(i int) bool { line := strings.TrimSpace(lines[i]); return line == "" || line[0] == '#' }
	start := at
	for !isItem(start) || start < at && indentOf(lines[start]) >= indentOf(lines[at]) {
		if start == 0 || start < at && !isBlank(start) && indentOf(lines[start]) < indentOf(lines[at]) {
			return lines // a whole job, which others may need
		}
		start--
	}
	indent, end, next := indentOf(lines[start]), start+1, start+1
	for ; next < len(lines) && (isBlank(next) || indentOf(lines[next]) > indent); next++ {
		if !isBlank(next) {
			end = next + 1
		}
	}
	previous := start - 1
	for previous > 0 && (isBlank(previous) || indentOf(lines[previous]) > indent) {
		previous--
	}
	isSibling := func(i int) bool { return i >= 0 && i < len(lines) && isItem(i) && indentOf(lines[i]) == indent }
	if !isSibling(previous) && !isSibling(next) {
		return lines
	}
	return slices.Delete(lines, start, end)
}

// editTOML swaps or removes the entry's table, with the tables below it.
func editTOML(text, old string, e Entry, was *Entry) string {
	lines := linesOf(text)
	start, end := tableAt(lines, e.Line-1)
	var by []string
	if was != nil {
		oldLines := linesOf(old)
		from, to := tableAt(oldLines, was.Line-1)
		if by = oldLines[from:to]; !strings.HasSuffix(by[len(by)-1], "\n") && end < len(lines) {
			by = append(by, "\n")
		}
	} else if start > 0 && strings.TrimSpace(lines[start-1]) == "" {
		start--
	}
	return strings.Join(slices.Replace(lines, start, end, by...), "")
}

// tableAt returns the lines of the table whose heading is on the given one, or that line alone if it is no heading.
func tableAt(lines []string, start int) (int, int) {
	heading := func(i int) (name string, ok bool) {
		line := strings.TrimSpace(lines[i])
		name, _, _ = strings.Cut(strings.TrimLeft(line, "["), "]")
		return name, strings.HasPrefix(line, "[")
	}
	own, isTable := heading(start)
	end := start + 1
	for i := end; isTable && i < len(lines); i++ {
		if name, ok := heading(i); ok && !strings.HasPrefix(name, own+".") {
			break
		}
		if line := strings.TrimSpace(lines[i]); line != "" && line[0] != '#' {
			end = i + 1
		}
	}
	return start, end
}
