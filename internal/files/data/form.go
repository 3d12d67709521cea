package data

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"trustwarden/internal/problem"
)

// MaxFormBytes is the size of the largest file that is worth opening.
const MaxFormBytes = 8 << 20

// A Form is one table of a file of ours. After the first mistake in the file, its
// methods go on returning zero values; ask [Form.Err] once, at the end.
type Form struct {
	file *file
	node *Node
}

type file struct {
	name string
	err  error
}

// ParseForm reads text, and checks that it is of the given version.
func ParseForm(name, text string, version int) Form {
	t := Form{file: &file{name: name}}
	text = strings.ReplaceAll(Decode(text), "\r\n", "\n")
	doc, err := Parse(TOML, text)
	if bad, ok := errors.AsType[*Error](err); ok {
		t.FailAt(bad.Line, "the file "+bad.Reason, SyntaxHint(text))
	}
	t.node = doc.Root
	switch got := t.Int("version", 0); {
	case !t.Has("version"):
		t.FailAt(0, "the file has no version", fmt.Sprintf("start it with: version = %d", version))
	case got != version:
		t.Fail("version", fmt.Sprintf("version %d is not one that this release reads", got), fmt.Sprintf("it reads version %d; for a later one, upgrade trustwarden", version))
	}
	return t
}

// Err returns the first mistake that was found anywhere in the file.
func (t Form) Err() error { return t.file.err }

// Fail records a mistake at key, or at the table if it has no such key.
func (t Form) Fail(key, cause, hint string) { t.FailAt(t.Line(key), cause, hint) }

// Line returns the line of key, or of the table if it has no such key.
func (t Form) Line(key string) int {
	if t.Has(key) {
		return t.node.Field(key).Line
	}
	return t.node.Line()
}

// ItemLines returns the line of each item of the list under key.
func (t Form) ItemLines(key string) (lines []int) {
	for _, item := range t.node.Get(key).Items() {
		lines = append(lines, item.Line())
	}
	return lines
}

// FailAt records a mistake on a line.
func (t Form) FailAt(line int, cause, hint string) {
	place := t.file.name
	if line > 0 {
		place += ", line " + strconv.Itoa(line)
	}
	if t.file.err == nil {
		t.file.err = problem.New(problem.Misuse, "%s: %s", place, cause).WithHint("%s", hint)
	}
}

// Has reports whether key is there.
func (t Form) Has(key string) bool { return t.node.Get(key) != nil }

// Kind returns that of a key's value.
func (t Form) Kind(key string) Kind { return t.node.Get(key).Kind() }

// Keys returns the keys in the order written.
func (t Form) Keys() []string {
	var keys []string
	for _, f := range t.node.Fields() {
		keys = append(keys, f.Key)
	}
	return keys
}

// Only refuses every key but these.
func (t Form) Only(known ...string) {
	for _, key := range t.Keys() {
		if !slices.Contains(known, key) {
			t.Fail(key, fmt.Sprintf("unknown key %.40q", key), "the keys here are "+strings.Join(known, ", "))
		}
	}
}

// Need refuses a table in which one of these keys is absent or empty text.
func (t Form) Need(keys ...string) {
	for _, key := range keys {
		if n := t.node.Get(key); n == nil || n.Kind() == String && strings.TrimSpace(n.Text()) == "" {
			t.Fail(key, key+" is missing or empty", "give "+strings.Join(keys, ", "))
		}
	}
}

func (t Form) value(key string, kind Kind, want, example string) *Node {
	n := t.node.Get(key)
	if n != nil && n.Kind() != kind {
		t.Fail(key, fmt.Sprintf("%.40s must be %s", key, want), "write it as "+example)
		return nil
	}
	return n
}

// Text returns a string, or otherwise if the key is absent.
func (t Form) Text(key, otherwise string) string {
	if n := t.value(key, String, "text", key+` = "..."`); n != nil {
		return n.Text()
	}
	return otherwise
}

// Choice is Text for a string that must be one of choices, in capitals or not.
func (t Form) Choice(key, otherwise string, choices ...string) string {
	text := strings.ToLower(t.Text(key, otherwise))
	if t.Has(key) && !slices.Contains(choices, text) {
		t.Fail(key, fmt.Sprintf("%.40s cannot be %.40q", key, text), "choose one of: "+strings.Join(choices, ", "))
		return otherwise
	}
	return text
}

// Bool returns a boolean, which is false if the key is absent.
func (t Form) Bool(key string) bool {
	return t.value(key, Bool, "true or false", key+" = true, without quotes").True()
}

// Int returns a positive whole number, or otherwise if the key is absent.
func (t Form) Int(key string, otherwise int) int {
	const want = "a whole number above 0"
	n := t.value(key, Number, want, key+" = 1, without quotes")
	if n == nil {
		return otherwise
	}
	number, err := strconv.ParseInt(n.Text(), 10, 32)
	if err != nil || number < 1 {
		t.Fail(key, key+" must be "+want, "write it as "+key+" = 1")
	}
	return int(number)
}

// Age returns a length of time, as [ParseAge] reads it.
func (t Form) Age(key string) time.Duration {
	age, ok := ParseAge(t.node.Get(key).Text())
	if !ok {
		t.Fail(key, key+" must be a number of hours, days or weeks", "write it as "+key+` = "7d", "48h" or "2w"`)
	}
	return age
}

// ParseAge reads a length of time such as "48h", "7d" or "2 weeks". A bare number is
// refused: other tools count this in minutes, in days and in seconds.
func ParseAge(text string) (time.Duration, bool) {
	const day = 24 * time.Hour
	text = strings.ToLower(strings.TrimSpace(text))
	unit := strings.TrimLeft(text, "0123456789")
	count, err := strconv.ParseUint(text[:len(text)-len(unit)], 10, 13) // so that weeks cannot overflow
	each := map[string]time.Duration{"h": time.Hour, "hour": time.Hour, "d": day, "day": day, "w": 7 * day, "week": 7 * day}[strings.TrimSuffix(strings.TrimSpace(unit), "s")]
	return time.Duration(count) * each, err == nil && each > 0
}

// List returns a list of strings.
func (t Form) List(key string) []string {
	const want = "a list of text"
	example := key + ` = ["one", "two"]`
	n := t.value(key, List, want, example)
	if slices.ContainsFunc(n.Items(), func(item *Node) bool { return item.Kind() != String }) {
		t.Fail(key, key+" must be "+want, "write it as "+example)
	}
	return n.Strings()
}

// Table returns the table under key, which is empty if the key is absent.
func (t Form) Table(key string) Form {
	return Form{t.file, t.value(key, Map, "a table", "["+key+"]")}
}

// Tables returns the tables that are each headed [[key]].
func (t Form) Tables(key string) []Form {
	const want = "a list of tables"
	var tables []Form
	for _, item := range t.value(key, List, want, "[["+key+"]]").Items() {
		if item.Kind() != Map {
			t.Fail(key, key+" must be "+want, "write it as [["+key+"]]")
		}
		tables = append(tables, Form{t.file, item})
	}
	return tables
}
