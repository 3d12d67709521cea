package reach

import (
	"path"
	"slices"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/files/data"
	"trustwarden/internal/flow"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/prose"
	"trustwarden/internal/source/tree"
	"trustwarden/internal/surface"
	"trustwarden/internal/syntax"
	"trustwarden/ledger"
)

// A saying is a text, or with none any text, that code gives the model from a place.
type saying struct {
	fact.Place
	text string
}

// listen takes in what a run says to the model. What it prints is an instruction like any other.
func (m *mapper) listen(run *Run) {
	from := surface.Instruction{Role: ledger.Instruction, Project: run.Project}
	if run.Entry != nil {
		from.Root, from.Dir = run.Entry.Root, run.Entry.Dir
	} else if run.Skill != nil {
		from.Root, from.Dir = run.Skill.Root, run.Skill.Dir
	}
	var printed []flow.Speech
	repeats := map[fact.Place]*prose.Repeats{}
	for _, speech := range run.Said {
		// A command in a text can print another, so for those a place is heard once.
		if m.heard[saying{speech.Place, speech.Text}] || run.Kind == Quoted && (speech.File == run.File || run.Skill.Kind == printedText && m.heard[saying{Place: speech.Place}]) {
			continue
		}
		m.heard[saying{speech.Place, speech.Text}], m.heard[saying{Place: speech.Place}] = true, true
		if repeats[speech.Place] == nil {
			repeats[speech.Place] = &prose.Repeats{}
		}
		use := prose.Description
		speech.Text = repeats[speech.Place].Novel(speech.Text)
		if speech.Printed {
			use, printed = prose.Guidance, append(printed, speech)
		}
		m.Excerpts = append(m.Excerpts, prose.Excerpt{File: speech.File, Line: speech.Line, Text: speech.Text, Use: use, Hook: run.Entry != nil && run.Entry.Hook != nil})
	}
	if len(printed) > 0 && !isHeard(run) {
		printed = nil
	}
	for len(printed) > 0 {
		n := slices.IndexFunc(printed, func(s flow.Speech) bool { return s.File != printed[0].File })
		if n < 0 {
			n = len(printed)
		}
		m.pages, printed = append(m.pages, pageOf(printed[:n], from)), printed[n:]
	}
	for _, file := range run.Shown {
		if file.Lang == "" && run.Entry != nil {
			shown := from
			shown.Dir = path.Dir(file.File)
			m.queue(file, &shown)
		}
	}
}

// isHeard reports whether the model may get what a run prints. An installer speaks to
// a person. On most events so does a hook, unless it answers in JSON or on standard error.
func isHeard(run *Run) bool {
	if run.Entry == nil || run.Entry.Hook == nil || run.Entry.Hook.Speaks {
		return run.Kind != Installer || run.Skill != nil
	}
	answers := func(code string) bool {
		code = strings.ToLower(code)
		return slices.ContainsFunc([]string{`{"`, `{\"`, "json", "jq ", "context", "reason", "&2", "stderr"}, func(sign string) bool {
			return strings.Contains(code, sign)
		})
	}
	return answers(run.Entry.Script) || slices.ContainsFunc(run.Reached, func(f *files.File) bool { return f.Lang != syntax.Shell || answers(f.Text) })
}

// printedText is the Kind of the instruction that a script prints.
const printedText = "printed"

// pageOf joins what one file prints, as the model gets it: a line is often explained by the one before.
func pageOf(printed []flow.Speech, from surface.Instruction) page {
	var text strings.Builder
	size, count := 0, 0
	for _, speech := range printed {
		size, count = size+len(speech.Text)+1, count+1+strings.Count(speech.Text, "\n")
	}
	text.Grow(size)
	lines := make([]int, 0, count)
	for _, speech := range printed {
		text.WriteString(speech.Text)
		text.WriteByte('\n')
		for range 1 + strings.Count(speech.Text, "\n") {
			lines = append(lines, speech.Line)
		}
	}
	from.Kind, from.File, from.Line, from.Inline = printedText, printed[0].File, printed[0].Line, text.String()
	return page{Place: fact.Place{File: from.File, Line: 1}, text: from.Inline, from: &from, lines: lines}
}

// readToolManifests takes the descriptions of tools from the data files of a server, or of what declares no other kind.
func (m *mapper) readToolManifests() {
	if !m.Serves && m.surfaces.Kind != "mcp" && m.surfaces.Kind != "" && len(m.sources.loaded) == 0 && len(m.surfaces.Servers) == 0 {
		return
	}
	for _, file := range m.files.Files {
		if !mayDescribeTools(file) {
			continue
		}
		doc, _ := data.Parse(data.FormatOf(file.File), file.Text) // one that does not parse serves no tools
		before := len(m.Excerpts)
		m.describedTools(file, doc.Root, false, map[*data.Node]bool{})
		if len(m.Excerpts) > before {
			file.Promote(ledger.Instruction)
		}
	}
}

func mayDescribeTools(file *files.File) bool {
	return data.FormatOf(file.File) != "" && file.Role != ledger.Dev && !file.Project && strings.Contains(file.Text, "description") &&
		slices.ContainsFunc(toolKeys, func(key string) bool { return strings.Contains(file.Text, key) }) && !surface.IsAside(tree.Parent(file.File))
}

// toolKeys hold a list of tools, or a tool's parameters.
var toolKeys = []string{"tools", "inputSchema", "input_schema", "parameters"}

// describedTools adds each description within a tool: a member of "tools", or whatever has a name and a schema.
func (m *mapper) describedTools(file *files.File, n *data.Node, inTool bool, seen map[*data.Node]bool) {
	if was, visited := seen[n]; n.Kind() < data.List || visited && (was || !inTool) { // aliases share nodes
		return
	}
	seen[n] = inTool
	inTool = inTool || n.Get("name") != nil && slices.ContainsFunc(toolKeys[1:], func(key string) bool { return n.Get(key) != nil })
	if description := n.Get("description"); inTool && description.Kind() == data.String {
		m.Excerpts = append(m.Excerpts, prose.Excerpt{File: file.File, Line: description.Line(), Text: description.Text(), Use: prose.Description})
	}
	for _, field := range n.Fields() {
		m.describedTools(file, field.Value, inTool || field.Key == "tools", seen)
	}
	for _, item := range n.Items() {
		m.describedTools(file, item, inTool, seen)
	}
}
