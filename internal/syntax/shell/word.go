package shell

import (
	"slices"
	"strings"

	sh "mvdan.cc/sh/v3/syntax"

	"trustwarden/internal/syntax"
)

// What a backslash escapes in each kind of text. Outside quotes it escapes anything.
const (
	unquoted     = ""
	doubleQuoted = "$`\"\\\n"
	inDocument   = "$`\\\n"
)

// fields lowers a word that the shell splits after expanding it.
func (l *lowerer) fields(w *sh.Word) *syntax.Node {
	n := l.word(w)
	if w != nil && slices.ContainsFunc(w.Parts, splits) {
		return l.node(syntax.Fields, w, "", n)
	}
	return n
}

func splits(part sh.WordPart) bool {
	switch part.(type) {
	case *sh.ParamExp, *sh.CmdSubst:
		return true
	}
	return false
}

func (l *lowerer) word(w *sh.Word) *syntax.Node {
	if w == nil || len(w.Parts) == 0 {
		return l.New(syntax.Str, l.lines.At(l.skipped), "")
	}
	return l.parts(w, w.Parts, unquoted)
}

func (l *lowerer) hereDocument(r *sh.Redirect) *syntax.Node {
	if r.Hdoc == nil || len(r.Hdoc.Parts) == 0 {
		return l.node(syntax.Str, r, "")
	}
	if tag := r.Word.Lit(); tag == "" || strings.Contains(tag, `\`) { // a quoted tag turns expansion off
		return l.node(syntax.Str, r.Hdoc, r.Hdoc.Lit())
	}
	return l.parts(r.Hdoc, r.Hdoc.Parts, inDocument)
}

func (l *lowerer) parts(at sh.Node, parts []sh.WordPart, escapes string) *syntax.Node {
	if !l.enter(at) {
		return l.Null(l.line(at))
	}
	defer l.leave()
	if len(parts) == 1 {
		return l.part(parts[0], escapes)
	}
	kids, plain := make([]*syntax.Node, len(parts)), true
	for i, part := range parts {
		kids[i] = l.part(part, escapes)
		plain = plain && kids[i].Kind == syntax.Str
	}
	if !plain {
		return l.node(syntax.Concat, at, "", kids...)
	}
	var text strings.Builder
	for _, kid := range kids {
		text.WriteString(kid.Text)
	}
	return l.node(syntax.Str, at, text.String())
}

func (l *lowerer) part(part sh.WordPart, escapes string) *syntax.Node {
	switch p := part.(type) {
	case *sh.Lit:
		return l.node(syntax.Str, p, unquote(p.Value, escapes))
	case *sh.SglQuoted:
		if p.Dollar {
			return l.node(syntax.Str, p, Unescape(p.Value))
		}
		return l.node(syntax.Str, p, p.Value)
	case *sh.DblQuoted:
		return l.parts(p, p.Parts, doubleQuoted)
	case *sh.ParamExp:
		return l.parameter(p)
	case *sh.CmdSubst:
		return l.node(syntax.Subst, p, "", l.block(p, p.Stmts))
	case *sh.ProcSubst:
		if p.Op == sh.CmdOut {
			return l.node(syntax.Subst, p, ">(", l.block(p, p.Stmts))
		}
		return l.node(syntax.Subst, p, "<(", l.block(p, p.Stmts))
	case *sh.ArithmExp:
		return l.arithmetic(p, p.X)
	}
	return l.node(syntax.Str, part, "*") // an extended glob
}

func (l *lowerer) parameter(p *sh.ParamExp) *syntax.Node {
	var n *syntax.Node
	switch {
	case p.Param != nil:
		n = l.node(syntax.Var, p, p.Param.Value)
	case p.NestedParam != nil:
		n = l.parts(p, []sh.WordPart{p.NestedParam}, unquoted)
	default:
		return l.Null(l.line(p))
	}
	if index, ok := p.Index.(*sh.Word); ok && index.Lit() != "@" && index.Lit() != "*" {
		n = l.node(syntax.Index, p, "", n, l.word(index))
	} else if !ok && p.Index != nil {
		n = l.node(syntax.Index, p, "", n, l.arithmetic(p, p.Index))
	}
	switch {
	case p.Length:
		return l.node(syntax.Op, p, "$(())", n)
	case p.Excl:
		n = l.node(syntax.Op, p, "${!}", n)
	}
	switch {
	case p.Slice != nil:
		offset := l.Null(l.line(p))
		if word, ok := p.Slice.Offset.(*sh.Word); ok {
			offset = l.node(syntax.Str, p, word.Lit())
		}
		return l.node(syntax.Op, p, "${:}", n, l.arithmetic(p, p.Slice.Offset, p.Slice.Length), offset)
	case p.Repl != nil:
		return l.node(syntax.Op, p, "${/}", n, l.word(p.Repl.Orig), l.word(p.Repl.With))
	case p.Exp != nil:
		return l.expansion(p, n)
	}
	return n
}

func (l *lowerer) expansion(p *sh.ParamExp, n *syntax.Node) *syntax.Node {
	word := l.word(p.Exp.Word)
	switch p.Exp.Op {
	case sh.DefaultUnset, sh.DefaultUnsetOrNull:
		return l.node(syntax.Either, p, "", n, word)
	case sh.AssignUnset, sh.AssignUnsetOrNull:
		return l.node(syntax.Assign, p, "", n, l.node(syntax.Either, p, "", n, word))
	case sh.AlternateUnset, sh.AlternateUnsetOrNull:
		return l.node(syntax.Block, p, "", n, word)
	case sh.ErrorUnset, sh.ErrorUnsetOrNull:
		return l.node(syntax.Block, p, "", word, n)
	}
	return l.node(syntax.Op, p, "${"+p.Exp.Op.String()+"}", n, word)
}

// arithmetic keeps only the words of a sum, since they can hold commands, and as a ++ that it sets a variable to some number.
func (l *lowerer) arithmetic(at sh.Node, stack ...sh.ArithmExpr) *syntax.Node {
	var words []*syntax.Node
	sets := func(target sh.ArithmExpr) {
		if name, ok := target.(*sh.Word); ok && name.Lit() != "" {
			words = append(words, l.node(syntax.Op, name, "++", l.node(syntax.Var, name, name.Lit())))
		}
	}
	for stack = slices.Clone(stack); len(stack) > 0; {
		x := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		switch x := x.(type) {
		case *sh.Word:
			words = append(words, l.word(x))
		case *sh.ParenArithm:
			stack = append(stack, x.X)
		case *sh.UnaryArithm:
			if stack = append(stack, x.X); x.Op == sh.Inc || x.Op == sh.Dec {
				sets(x.X)
			}
		case *sh.BinaryArithm:
			if stack = append(stack, x.Y, x.X); strings.HasSuffix(x.Op.String(), "=") && x.Op != sh.Eql && x.Op != sh.Neq && x.Op != sh.Leq && x.Op != sh.Geq {
				sets(x.X)
			}
		}
	}
	return l.node(syntax.Op, at, "$(())", words...)
}
