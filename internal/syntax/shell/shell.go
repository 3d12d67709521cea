// Package shell lowers shell scripts and Dockerfiles.
//
// A variable is a Var and a function a Name, since a shell keeps them apart.
// "a && b" and each arm of a case are an If, "[[ ]]" is a Command "test", and a
// subshell is an Op "()". An expansion that changes a value is an Op named for
// its operator, such as "${%%}".
package shell

import (
	"regexp"
	"strings"
	"sync"

	sh "mvdan.cc/sh/v3/syntax"

	"trustwarden/internal/files/match"
	"trustwarden/internal/source/tree"
	"trustwarden/internal/syntax"
)

// Parse lowers a script in bash's dialect or, failing that, in zsh's.
func Parse(src string) syntax.File {
	file := parseAs(src, sh.LangBash)
	if len(file.Gaps) == 0 || file.Gaps[0].Fatal {
		return file
	}
	if strings.Contains(src, "zsh") {
		if zsh := parseAs(src, sh.LangZsh); len(zsh.Gaps) < len(file.Gaps) {
			return zsh
		}
	}
	// Bash takes $((a) b) for a subshell once it is seen to be no sum; the parser does not go back.
	if strings.Contains(src, "$((") {
		if spaced := parseAs(spaceSubshells(src), sh.LangBash); len(spaced.Gaps) < len(file.Gaps) {
			return spaced
		}
	}
	// A redirect among a loop's words is a common slip, at which bash stops. To read on without it hides nothing.
	if mended := loopRedirect().ReplaceAllString(src, "$1$2"); mended != src {
		if whole := parseAs(mended, sh.LangBash); len(whole.Gaps) == 0 {
			return whole
		}
	}
	// Bash ends a here-document that is left open, as one whose last line is indented is, where the script ends.
	if at := strings.LastIndex(src, "<<"); at >= 0 {
		opening, _, _ := strings.Cut(strings.TrimLeft(src[at:], "<- "), "\n")
		word, _, _ := strings.Cut(opening, " ")
		if closed := parseAs(src+"\n"+strings.Trim(word, `'"`), sh.LangBash); len(closed.Gaps) == 0 {
			return closed
		}
	}
	return file
}

// Quote returns a text as one word of a script, with nothing expanded.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

var loopRedirect = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^([ \t]*for \w+ in [^;\n]*) 2> ?/dev/null([ \t]*(?:;|$))`)
})

func spaceSubshells(src string) string {
	var b strings.Builder
	for line := range strings.Lines(src) {
		if !strings.Contains(line, "))") {
			line = strings.ReplaceAll(line, "$((", "$( (")
		}
		b.WriteString(line)
	}
	return b.String()
}

type lowerer struct {
	syntax.Builder
	lines   *match.Lines // the parser's own line numbers give out at a quarter of a million
	skipped int          // bytes ahead of the text that is being parsed
	depth   int
	gaps    []syntax.Gap
}

// A skill has hundreds of one-line commands, and a parser is larger than any of them.
var parsers = sync.Pool{New: func() any { return sh.NewParser() }}

// parseAs goes on at the next line after a statement that does not parse, as
// what follows may still be run by a shell that is more forgiving than ours.
func parseAs(src string, dialect sh.LangVariant) syntax.File {
	var (
		l      = lowerer{lines: match.NewLines(src)}
		body   []*syntax.Node
		parser = parsers.Get().(*sh.Parser)
		budget = 8*len(src) + 1<<16 // every retry reads some text again
	)
	sh.Variant(dialect)(parser)
	defer parsers.Put(parser)
	for src != "" {
		in, parsed := &guard{rest: src}, 0
		var failure error
		// The parser may yield its error again after being told to stop, on which a range loop panics.
		parser.StmtsSeq(in)(func(stmt *sh.Stmt, err error) bool {
			if failure = err; err != nil || l.Full() {
				return false
			}
			body, parsed = append(body, l.stmt(stmt)), min(int(stmt.End().Offset()), len(src))
			in.tokens = 0
			return true
		})
		if failure == nil && !l.Full() {
			break
		}
		next := len(src) - len(strings.TrimLeft(src[parsed:], " \t\n"))
		budget -= len(src) - len(in.rest)
		gap := syntax.Gap{Line: l.lines.At(l.skipped + next), Reason: "a statement does not parse", Fatal: true}
		switch {
		case in.refusal != "":
			gap.Reason = in.refusal
		case l.Full():
			gap.Reason = "it has too many statements"
		default:
			gap.Fatal = budget < 0
		}
		if l.gaps = append(l.gaps, gap); gap.Fatal {
			break
		}
		_, rest, _ := strings.Cut(src[next:], "\n")
		src, l.skipped = rest, l.skipped+len(src)-len(rest)
	}
	return syntax.File{Body: l.New(syntax.Block, 1, "", body...), Gaps: l.gaps}
}

func (l *lowerer) line(n sh.Node) int { return l.lines.At(l.skipped + int(n.Pos().Offset())) }

func (l *lowerer) node(kind syntax.Kind, at sh.Node, text string, kids ...*syntax.Node) *syntax.Node {
	return l.New(kind, l.line(at), text, kids...)
}

// enter reports whether there is room for one more level. If so, leave follows.
func (l *lowerer) enter(at sh.Node) bool {
	if l.depth >= tree.MaxNesting {
		if len(l.gaps) == 0 || !l.gaps[len(l.gaps)-1].Fatal {
			l.gaps = append(l.gaps, syntax.Gap{Line: l.line(at), Reason: tooDeep, Fatal: true})
		}
		return false
	}
	l.depth++
	return true
}

func (l *lowerer) leave() { l.depth-- }
