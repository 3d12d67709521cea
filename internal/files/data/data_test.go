package data_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"trustwarden/internal/files/data"
)

// show spells a tree with the line of each scalar after an @.
func show(n *data.Node) string {
	var parts []string
	switch n.Kind() {
	case data.Map:
		for _, f := range n.Fields() {
			parts = append(parts, f.Key+":"+show(f.Value))
		}
		return "{" + strings.Join(parts, " ") + "}"
	case data.List:
		for _, item := range n.Items() {
			parts = append(parts, show(item))
		}
		return "[" + strings.Join(parts, " ") + "]"
	}
	return fmt.Sprintf("%s@%d", n.Text(), n.Line())
}

var samples = []struct {
	format     data.Format
	text, want string
	duplicates int
}{
	{data.JSON, "\ufeff{\"a\": 1, // [[\n\"A\": [true,\nnull,],\n\"\\u0062\": \"x\\ty\"} // end", "{a:1@1 A:[true@2 @3] b:x\ty@4}", 0},
	{data.JSON, "{\"a\": 1,\n\"b\": 2,\n\"a\": 3}", "{a:3@3 b:2@2}", 1},
	{data.JSON, " \n", "@0", 0},
	{data.YAML, "a: 1\nrun: |\n  x\n  y\na: 2\non: [push]\n", "{a:2@5 run:x\ny\n@3 on:[push@6]}", 1},
	{data.YAML, "base: &b {x: 1, y: 2}\nuse:\n  <<: *b\n  y: 3\n", "{base:{x:1@1 y:2@1} use:{y:3@4 x:1@1}}", 0},
	{data.TOML, "z = 1 # [\n[[h.E]]\nm = 'a'\n[[h.E]]\n[[h.E.hooks]]\n\"c.d\" = \"\"\"\nx\"\"\"\"\nl = [\n 1,\n {k.j = true},\n]\n",
		"{z:1@1 h:{E:[{m:a@3} {hooks:[{c.d:x\"@7 l:[1@9 {k:{j:true@10}}]}]}]}}", 0},
	{data.TOML, "[ a . 'b' ]\r\nat = 2020-01-02 03:04:05Z\r\n", "{a:{b:{at:2020-01-02T03:04:05Z@2}}}", 0},
}

func TestParse(t *testing.T) {
	for _, s := range samples {
		doc, err := data.Parse(s.format, s.text)
		if got := show(doc.Root); err != nil || got != s.want || len(doc.Duplicates) != s.duplicates {
			t.Errorf("%q: got %q, %d duplicates, %v; want %q", s.text, got, len(doc.Duplicates), err, s.want)
		}
	}
}

func TestLaterKeyWinsInALargeMap(t *testing.T) {
	var text strings.Builder
	for i := range 100 {
		fmt.Fprintf(&text, "k%d: %d\n", i%50, i)
	}
	doc, err := data.Parse(data.YAML, text.String()+"---\nsecond: 1\n")
	if err != nil || doc.Root.Get("k40").Text() != "90" || len(doc.Duplicates) != 50 || len(doc.More) != 1 {
		t.Errorf("got %s, %d duplicates, %v", show(doc.Root), len(doc.Duplicates), err)
	}
}

func TestRefusals(t *testing.T) {
	var aliases strings.Builder
	for i := range 40 {
		fmt.Fprintf(&aliases, "a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	bomb := "a0: &a0 [x, x]\n" + aliases.String()
	for _, c := range []struct {
		format     data.Format
		text, want string
	}{
		{data.JSON, "{\n\"a\": hunter2\n}", "is not valid JSON (line 2)"},
		{data.JSON, strings.Repeat("[", 2<<20), "is nested more than 500 deep (line 1)"},
		{data.JSON, "[" + strings.Repeat("1,", 1<<20) + "1]", "holds more than 1048576 values"},
		{data.YAML, "a: b\nc: hunter2: d\n", "is not valid YAML (line 2)"},
		{data.YAML, strings.Repeat("[", 600) + strings.Repeat("]", 600), "is nested more than 500 deep (line 1)"},
		{data.YAML, "a: &a [*a]", "is nested more than 500 deep (line 1)"},
		{data.YAML, bomb, "expands too far through its aliases (line 20)"},
		{data.TOML, "a = 1\nb = hunter2\n", "is not valid TOML (line 2)"},
		{data.TOML, "a = " + strings.Repeat("[", 2<<20), "is nested more than 500 deep (line 1)"},
		{data.TOML, strings.Repeat("a.", 10_000) + "a = 1", "has keys too long to parse (line 1)"},
	} {
		doc, err := data.Parse(c.format, c.text)
		if _, ok := errors.AsType[*data.Error](err); !ok || err.Error() != c.want || doc.Root != nil {
			t.Errorf("%.30q: got %v, want %s", c.text, err, c.want)
		}
	}
}

func TestAbsentValuesAreZero(t *testing.T) {
	doc, _ := data.Parse(data.JSON, `{"a": "text"}`)
	n := doc.Root.Get("a", "b", "c")
	if n.Kind() != data.Absent || n.Text() != "" || n.True() || n.False() || n.Strings() != nil || n.StringMap() != nil {
		t.Errorf("got %s", show(n))
	}
}

func FuzzParse(f *testing.F) {
	for _, s := range samples {
		f.Add(s.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, format := range []data.Format{data.JSON, data.YAML, data.TOML} {
			if doc, err := data.Parse(format, text); err != nil && doc.Root != nil {
				t.Errorf("%s gave both a tree and %v", format, err)
			}
		}
	})
}
