package data_test

import (
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"trustwarden/internal/files/data"
	"trustwarden/internal/problem"
)

const form = "version = 1\r\nname = \"café 🙂\"\r\n"

func TestAFormOpensWithAnyByteOrderMark(t *testing.T) {
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(form)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(form)
	for _, text := range []string{form, "\ufeff" + form, little, big} {
		if f := data.ParseForm("f", text, 1); f.Text("name", "") != "café 🙂" || f.Err() != nil {
			t.Errorf("%q gives %q, %v", text, f.Text("name", ""), f.Err())
		}
	}
}

func TestAFormThatDoesNotParseIsToldTheCause(t *testing.T) {
	unmarked, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(form)
	for text, want := range map[string]string{
		strings.Replace(form, "é", "\xe9", 1):   "save it as UTF-8",
		unmarked:                                "save it as UTF-8",
		"```toml\n" + form + "```\n":            "Markdown fence",
		form + "<<<<<<< HEAD\n":                 "merge conflict",
		strings.Replace(form, " ", "\u00a0", 1): "no-break spaces",
		strings.ReplaceAll(form, "\n", ""):      "CR alone",
	} {
		err := data.ParseForm("f", text, 1).Err()
		if p, ok := errors.AsType[*problem.Error](err); !ok || !strings.Contains(p.Hint, want) {
			t.Errorf("%q gives %#v, want a hint of %q", text, err, want)
		}
	}
}

func TestWrittenTOMLShowsEveryCharacterAndReadsBack(t *testing.T) {
	const odd = "a\u202e\U000e0041\x00\n\\n\"é"
	text := data.WriteTOML(map[string]string{odd: odd})
	doc, err := data.Parse(data.TOML, text)
	if err != nil || doc.Root.Get(odd).Text() != odd || strings.Count(text, `\u202e\U000e0041`) != 2 {
		t.Errorf("wrote %q: %v", text, err)
	}
}
