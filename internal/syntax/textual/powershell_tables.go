package textual

import (
	"slices"

	"trustwarden/internal/syntax"
)

// A hash table is read as all its values together. Each is also kept in a variable
// of its own, table.key, since a command may be given the table as its parameters.

// valueFor reads what is assigned to a variable, which is "" if it has no plain name.
func (p *powerShell) valueFor(variable string) *node {
	outer := p.table
	defer func() { p.table = outer }()
	p.table = variable
	if p.space(true); !p.at("@{") && !p.at("[") {
		p.blurred[variable] = true
	}
	return p.valueOf(p.statement())
}

// entry reads the value after a key and its equals sign.
func (p *powerShell) entry(line int, key string) *node {
	if p.table == "" {
		p.space(true)
		return p.statement()
	}
	set, value := p.keep(line, p.table, key, p.valueFor(""))
	return p.New(syntax.Block, line, "", set, p.printing(value))
}

// keep returns the statement that sets a key of a table, and the variable that then holds its value.
func (p *powerShell) keep(line int, table, key string, value *node) (set, variable *node) {
	const most = 64 // more than a command has parameters
	if keys := p.keys[table]; len(keys) >= most {
		key = keys[most-1]
	} else if !slices.Contains(keys, key) {
		p.keys[table] = append(keys, key)
	}
	name := table + "." + key
	return p.assign("", p.New(syntax.Var, line, name), value), p.New(syntax.Var, line, name)
}

// splatted reads one argument, or the parameters that @table stands for.
func (p *powerShell) splatted() (words []*node) {
	line, splats := p.line(), p.at("@") && isWord(p.peek(1))
	word := p.argument()
	if !splats || word.Kind != syntax.Var || len(p.keys[word.Text]) == 0 {
		return []*node{word}
	}
	for _, key := range p.keys[word.Text] {
		if value := p.New(syntax.Var, line, word.Text+"."+key); key == "" {
			words = append(words, value) // under a name that is made at run time
		} else {
			words = append(words, p.str(line, "-"+key), value)
		}
	}
	if p.blurred[word.Text] {
		words = append(words, word)
	}
	return words
}
