package saved

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"trustwarden/internal/source/tree"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// readOrigin takes the repository and folder from the pin's recipe or, if the
// text leaves that out, from its header. No command is kept.
func (r *Report) readOrigin(terms []string) error {
	if len(terms) < 2 {
		return refusal("the text report is cut short before its terms")
	}
	if isArchive := tree.IsDigest(r.SHA); isArchive || strings.Contains(terms[0], "trustwarden terms") && r.Kind != "action" {
		// A header does not say whether a skill is a collection, or where a path or a listing leads.
		r.vague = isArchive || r.Kind == "skill" || !strings.Contains(r.Source, "://")
		r.Origin.URL = r.Source
		return nil
	}
	uses := regexp.MustCompile(`write uses: ([\w.-]+/[\w.-]+)/?([^@]*)@`).FindStringSubmatch(strings.Join(terms, " "))
	if uses != nil && r.Kind == "action" {
		r.Origin.URL, r.Origin.Path = "https://github.com/"+uses[1]+".git", strings.ReplaceAll(uses[2], " ", "")
		return nil
	}
	for _, words := range commandsIn(terms) {
		last := words[len(words)-1]
		switch {
		case len(words) == 6 && words[1] == "clone":
			r.Origin.Local, r.Origin.URL = "", ""
			r.locate(words[4])
		case slices.Contains(words, "read-tree"):
			_, r.Origin.Path, _ = strings.Cut(last, ":")
		case len(words) == 4 && words[0] == "ln":
			if parts := strings.SplitN(words[2], "/", 4); len(parts) == 4 { // below ~/.vetted/NAME
				r.Origin.Skills = parts[3:]
			}
		case len(words) > 2 && words[0] == "printf":
			r.readListing(strings.Join(words[2:], ""))
		}
	}
	if r.Origin.URL+r.Origin.Local == "" {
		r.vague, r.Origin.URL = true, r.Source
	}
	return nil
}

func (r *Report) readListing(catalog string) {
	var listing struct{ Plugins []json.RawMessage }
	var entry struct {
		Name   string
		Source struct{ URL, Path string }
	}
	if json.Unmarshal([]byte(catalog), &listing) == nil && len(listing.Plugins) == 1 && json.Unmarshal(listing.Plugins[0], &entry) == nil {
		r.locate(entry.Source.URL)
		r.Origin.Path, r.Origin.Plugin, r.Origin.Entry = entry.Source.Path, entry.Name, string(listing.Plugins[0])
	}
}

// commandsIn returns the words of each command of the first recipe.
func commandsIn(lines []string) (commands [][]string) {
	start := slices.IndexFunc(lines, func(line string) bool {
		return strings.HasPrefix(line, "git clone ") || strings.HasPrefix(line, "mkdir -p ")
	})
	if start < 0 {
		return nil
	}
	end := start
	for end < len(lines)-1 && (strings.HasSuffix(lines[end], `\`) || strings.HasSuffix(lines[end], "&&")) {
		end++
	}
	const longest = 32 << 10 // the parser's stack grows with its input
	script := strings.Join(lines[start:end+1], "\n")
	file, err := syntax.NewParser().Parse(strings.NewReader(script[:min(len(script), longest)]), "")
	if err != nil {
		return nil
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		call, ok := node.(*syntax.CallExpr)
		if ok && len(call.Args) > 0 {
			commands = append(commands, literals(call.Args))
		}
		return !ok
	})
	return commands
}

// literals unquotes words, and leaves out whatever a shell would have to work out.
func literals(args []*syntax.Word) []string {
	words := make([]string, len(args))
	for i, word := range args {
		for _, part := range word.Parts {
			switch part := part.(type) {
			case *syntax.Lit:
				words[i] += strings.ReplaceAll(part.Value, `\'`, "'")
			case *syntax.SglQuoted:
				text, _ := expand.Literal(&expand.Config{}, &syntax.Word{Parts: []syntax.WordPart{part}})
				words[i] += text
			}
		}
	}
	return words
}
