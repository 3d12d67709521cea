package flow

import (
	"regexp"
	"strings"
	"sync"

	"trustwarden/internal/source/tree"
	"trustwarden/internal/syntax"
	"trustwarden/internal/syntax/golang"
	"trustwarden/internal/syntax/js"
	"trustwarden/internal/syntax/python"
	"trustwarden/internal/syntax/shell"
	"trustwarden/internal/syntax/textual"
)

// Parse lowers src, which is in the language lang.
func Parse(src string, lang syntax.Lang) syntax.File {
	switch {
	case len(src) > tree.MaxParsed:
		return syntax.File{
			Body: &syntax.Node{Kind: syntax.Block, Line: 1},
			Gaps: []syntax.Gap{{Line: 1, Reason: "it is over the 16 MiB that are parsed", Fatal: true}},
		}
	case lang == syntax.Shell:
		return shell.Parse(src)
	case lang == syntax.Dockerfile:
		return shell.ParseDockerfile(src)
	case lang == syntax.Python && python.IsNotebook(src):
		return python.ParseNotebook(src)
	case lang == syntax.Python:
		return python.Parse(src)
	case lang == syntax.Go:
		return golang.Parse(src)
	case lang.IsJS():
		return js.Parse(src, lang)
	}
	return textual.Parse(src, lang)
}

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{ ?(\w+) ?\}\}`) })

// parseFile is Parse, but it reads a template with a name in the place of each {{placeholder}}, if that mends all of it.
func parseFile(text string, lang syntax.Lang) syntax.File {
	tree := Parse(text, lang)
	if len(tree.Gaps) > 0 && strings.Contains(text, "{{") {
		if filled := Parse(placeholder().ReplaceAllString(text, "_${1}_"), lang); len(filled.Gaps) == 0 {
			return filled
		}
	}
	return tree
}
