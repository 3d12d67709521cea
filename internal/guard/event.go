package guard

import (
	"cmp"
	"errors"
	"io"
	"runtime"
	"strings"

	"trustwarden/internal/files/data"
	"trustwarden/internal/files/match"
	"trustwarden/internal/host"
	"trustwarden/internal/report/inert"
	"trustwarden/internal/source/tree"
)

// A call is what a tool is about to do: run a script, change a file, or neither.
type call struct {
	sender *host.Host
	dir    string // the session's working folder
	subdir string // where the script starts, from there

	script     string
	powerShell bool

	file string
	edit edit
}

// An edit returns a file's new text. It fails if it does not fit the old one.
type edit func(old string) (string, bool)

func replaceAll(text string) edit { return func(string) (string, bool) { return text, true } }

var errNoCall = errors.New("the input is not an event that comes before a tool call")

// readCall goes by the shape of a tool's input, since hosts rename their tools and some ignore matchers.
func readCall(stdin io.Reader) (c call, err error) {
	text, err := io.ReadAll(io.LimitReader(stdin, tree.MaxParsed+1))
	if err != nil || len(text) > tree.MaxParsed {
		return c, errNoCall
	}
	event := parse(string(text))
	if c.sender = host.Sender(event); c.sender == nil {
		return c, errNoCall
	}
	tool := strings.ToLower(first(event, "tool_name toolName").Text())
	input := first(event, "tool_input toolArgs")
	switch {
	case tool == "": // the event is about shells alone
		tool, input = "shell", event
	case input.Kind() == data.String:
		input = parse(input.Text())
	}
	c.dir = cmp.Or(append([]string{event.Get("cwd").Text()}, event.Get("workspace_roots").Strings()...)...)
	c.subdir = first(input, "dir_path directory workdir cwd").Text()
	switch command := input.Get("command"); {
	case tool == "apply_patch": // its command is no shell's
	case command.Kind() == data.String:
		c.script = command.Text()
		c.powerShell = tool == "powershell" || runtime.GOOS == "windows" && (tool != "bash" || event.Get("turn_id") != nil)
	case command.Kind() == data.List:
		for _, word := range command.Strings() {
			c.script += inert.ShellWord(word) + " "
		}
	case match.Among(tool, "bash powershell shell run_shell_command"):
		return c, errNoCall
	case match.Among(tool, "write edit multiedit write_file replace create"):
		if c.file, c.edit = first(input, "file_path path").Text(), readEdit(input); c.file == "" {
			return c, errNoCall
		}
	}
	return c, nil
}

// parse returns nil for anything but JSON.
func parse(text string) *data.Node {
	doc, err := data.Parse(data.JSON, data.Decode(text))
	if err != nil {
		return nil
	}
	return doc.Root
}

func first(n *data.Node, keys string) *data.Node {
	for key := range strings.FieldsSeq(keys) {
		if value := n.Get(key); value != nil {
			return value
		}
	}
	return nil
}

func readEdit(input *data.Node) edit {
	if content := first(input, "content file_text"); content.Kind() == data.String {
		return replaceAll(content.Text())
	}
	return func(text string) (string, bool) {
		text = strings.ReplaceAll(text, "\r\n", "\n")
		for _, e := range cmp.Or(input.Get("edits"), input).OneOrMany() {
			from, to, n := first(e, "old_string old_str").Text(), first(e, "new_string new_str").Text(), 1
			if e.Get("replace_all").True() || e.Get("allow_multiple").True() || e.Get("expected_replacements") != nil {
				n = strings.Count(text, from)
			}
			// A host may still find a near match, and we would not know the result.
			if !strings.Contains(text, from) || from == "" && text != "" || n*len(to) > tree.MaxParsed {
				return "", false
			}
			text = strings.Replace(text, from, to, n)
		}
		return text, true
	}
}
