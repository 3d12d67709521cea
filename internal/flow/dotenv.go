package flow

import (
	"strings"

	"trustwarden/internal/files/match"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
)

// Many a script reads its one key out of a .env by hand. This file tells
// that from sending all of the file.

const (
	cutTag    = "cut"    // of a .env that has been taken apart
	parsedTag = "parsed" // of one that is a table of variables, as the environment is
)

// cut returns t as it is in a piece of a text.
func (f *frame) cut(t value.Taint) value.Taint { return f.tagDotenv(t, cutTag) }

// lookedUp returns t as it is under a key that is not known. One variable is not the table, unless the key goes through all of it or of the environment.
func (f *frame) lookedUp(t value.Taint, key *value.Value) value.Taint {
	for _, origin := range t.Origins(fact.Dotenv) {
		if origin.Tag == parsedTag && !key.Taint.Has(fact.Dotenv, fact.Environment) {
			t = t.Minus(f.Mark(origin))
		}
	}
	return f.cut(t)
}

func (f *frame) tagDotenv(t value.Taint, tag string) value.Taint {
	if !t.Has(fact.Dotenv) {
		return t
	}
	piece := t.Without(fact.Dotenv)
	for origin, grade := range t.All(fact.Dotenv) {
		origin.Tag = tag
		piece.Add(f.Mark(origin).Weaken(grade))
	}
	return piece
}

// cutBy returns the result of a call, which is a piece of any .env that went in unless the call only passes texts on.
func (f *frame) cutBy(c *call, result *value.Value) *value.Value {
	name := lastName(c.name)
	if !result.Taint.Has(fact.Dotenv) || !strings.HasPrefix(c.name, "re.") && !known.Cuts(name) {
		return result
	}
	pattern := f.word(c.arg(0))
	if len(c.at.Kids) > 1 && strings.HasPrefix(c.at.Kids[1].Text, "/") { // a regular expression has no value
		pattern = c.at.Kids[1].Text
	}
	if variable := variableIn(pattern); variable != "" && match.Among(name, "match search findall") {
		return result.Only(f.entry(f.cut(result.Taint), variable))
	}
	return result.Only(f.cut(result.Taint))
}

// variableIn returns the one variable that a pattern starts with, or "".
func variableIn(pattern string) string {
	pattern = strings.TrimLeft(pattern, "/^")
	for _, lead := range []string{`\s*`, "[[:space:]]*", "export ", "(export )?", `(export\s+)?`, `(?:export\s+)?`, "(export[[:space:]]+)?"} {
		pattern = strings.TrimPrefix(pattern, lead)
	}
	rest := strings.TrimLeftFunc(pattern, func(r rune) bool { return !known.EndsVariable(r) })
	name := pattern[:len(pattern)-len(rest)]
	if !isVariableName(name) || strings.Contains(rest, "|") || strings.Contains(rest, `\S]`) || rest != "" && !strings.HasPrefix(strings.TrimPrefix(rest, `\s*`), "=") {
		return ""
	}
	return name
}

// entry returns t with each piece of a .env taken for the entry of one variable.
func (f *frame) entry(t value.Taint, variable string) value.Taint {
	for _, origin := range t.Origins(fact.Dotenv) {
		if origin.Tag == cutTag {
			t = t.Minus(f.Mark(origin)).Union(f.secretNamed(variable))
		}
	}
	return t
}

// secretNamed returns the taint of a variable that is kept in a file, if it is a secret.
func (f *frame) secretNamed(variable string) value.Taint {
	if !known.SecretName(variable) {
		return value.Taint{}
	}
	return f.Mark(fact.Origin{Source: fact.Secret, Name: variable, Owner: known.OwnerOf(variable)})
}

// testVariable returns the outcome of testing which variable a line of a .env sets, or nil.
// A test for a prefix of the environment's names is one too.
func (f *frame) testVariable(line *value.Value, patterns []*value.Value) *value.Value {
	if len(patterns) != 1 || !line.Taint.Has(fact.Dotenv, fact.Environment) {
		return nil
	}
	text, _ := patterns[0].Constant()
	if variable := variableIn(text); variable != "" && line.Taint.Has(fact.Dotenv) {
		return f.outcome(hostTest{variable: variable})
	}
	if prefix, ok := strings.CutSuffix(text, "_"); ok && isVariableName(prefix) && line.Taint.Has(fact.Environment) {
		return f.outcome(hostTest{variable: text, of: line})
	}
	return nil
}

// variableNames marks a list of the environment's names, and has the item that stands for any of them.
// A test of anything else says nothing, since the code can put a prefix before any text.
type variableNames struct{ any *value.Value }

// anyNameIn returns that item, or nil if v is no such list.
func anyNameIn(v *value.Value) *value.Value {
	if len(v.Objs) != 1 {
		return nil
	}
	names, _ := v.Objs[0].Native.(variableNames)
	return names.any
}

// passesOnlyPlain reports whether a condition holds only if a variable's name has a prefix that no secret has, as a logger's settings do.
func (f *frame) passesOnlyPlain(condition, name *value.Value) bool {
	tag, negated := outcomeOf(condition)
	test := f.hostTestOf(tag)
	return test != nil && !negated && test.of == name && known.PlainPrefix(test.variable)
}

// pickingVariable returns v as it is under a test that testVariable has made.
func (f *frame) pickingVariable(v *value.Value) *value.Value {
	test := f.hostTestOf(f.tested)
	switch {
	case test == nil || test.variable == "":
		return v
	case strings.HasSuffix(test.variable, "_"): // what else is used there may still be all of it
		return v.Only(guessing(v.Taint, fact.Environment))
	}
	return v.Only(f.entry(v.Taint, test.variable))
}
