package lint

import (
	"errors"
	"fmt"
	"maps"
	resyntax "regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"trustwarden/internal/files/data"
	"trustwarden/internal/lint/detect"
	"trustwarden/internal/problem"
)

// A reader keeps the first error, so that the code that knows the keys need not check after each.
type reader struct {
	*Config
	file string
	err  error
}

type keys map[string]func(data.Field)

func (r *reader) fail(line int, hint, format string, args ...any) {
	if r.err == nil {
		r.err = problem.New(problem.Misuse, "%s:%d: %s", r.file, line, fmt.Sprintf(format, args...)).WithHint("%s", hint)
	}
}

// section hands each member of a map to its key's reader. A key with no value keeps its default.
func (r *reader) section(f data.Field, known keys) {
	if f.Value.Kind() != data.Map {
		r.fail(f.Line, "its keys are: "+list(known), "%s must hold keys and values", f.Key)
	}
	for _, member := range f.Value.Fields() {
		if read := known[member.Key]; read == nil {
			r.fail(member.Line, "the keys here are: "+list(known), "unknown key %q", member.Key)
		} else if member.Value.Kind() != data.Null {
			read(member)
		}
	}
}

func list[V any](names map[string]V) string {
	return strings.Join(slices.Sorted(maps.Keys(names)), ", ")
}

// each reads the items of a list, or a lone value as a list of one.
func each(read func(data.Field)) func(data.Field) {
	return func(f data.Field) {
		for _, item := range f.Value.OneOrMany() {
			read(data.Field{Key: f.Key, Line: item.Line(), Value: item})
		}
	}
}

func (r *reader) text(f data.Field) string {
	if f.Value.Text() == "" {
		r.fail(f.Line, "put the value in quotes, or remove the key", "%s must be a text that is not empty", f.Key)
	}
	return f.Value.Text()
}

func (r *reader) textTo(to *string) func(data.Field) {
	return func(f data.Field) { *to = r.text(f) }
}

func (r *reader) flagTo(to *bool) func(data.Field) {
	return func(f data.Field) {
		if *to = f.Value.True(); !*to && !f.Value.False() {
			r.fail(f.Line, "write true or false", "%s cannot be %q", f.Key, f.Value.Text())
		}
	}
}

func (r *reader) numberTo(to *int, least, most int) func(data.Field) {
	return func(f data.Field) {
		n, err := strconv.Atoi(strings.ReplaceAll(strings.TrimSpace(f.Value.Text()), "_", ""))
		if *to = n; err != nil || n < least || n > most {
			r.fail(f.Line, fmt.Sprintf("write a whole number from %d to %d", least, most), "%s cannot be %q", f.Key, f.Value.Text())
		}
	}
}

func choice[T any](r *reader, f data.Field, choices map[string]T) T {
	chosen, ok := choices[strings.ToLower(strings.TrimSpace(f.Value.Text()))]
	if !ok {
		r.fail(f.Line, "choose one of: "+list(choices), "%s cannot be %q", f.Key, f.Value.Text())
	}
	return chosen
}

func byName[T ~string](values ...T) map[string]T {
	names := map[string]T{}
	for _, v := range values {
		names[string(v)] = v
	}
	return names
}

func (r *reader) language(line int, name string) string {
	language := detect.LanguageNamed(strings.TrimSpace(name))
	if language == "" {
		r.fail(line, "choose from: python, javascript, typescript, shell, bash, sql", "unknown language %q", name)
	}
	return language
}

func (r *reader) languagesTo(to *[]string) func(data.Field) {
	return each(func(f data.Field) { *to = append(*to, r.language(f.Line, f.Value.Text())) })
}

func (r *reader) expr(f data.Field) *detect.Expr {
	text := r.text(f)
	expr, err := detect.Compile(text)
	if bad, ok := errors.AsType[*resyntax.Error](err); ok {
		r.fail(f.Line, "patterns are RE2, which has no lookaround or backreference", "bad pattern: %s: %s", bad.Code, bad.Expr)
	} else if strings.ContainsRune(text, '\b') {
		r.fail(f.Line, `between double quotes \b is a backspace: write \\b, or use single quotes`, "bad pattern: it holds a backspace")
	} else if expr.MatchesNothing() {
		r.fail(f.Line, "make some part of it required", "bad pattern: it matches an empty text")
	}
	return expr
}
