package inert_test

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"trustwarden/internal/report/inert"
)

var hostile = []string{
	"", "plain", "two words", "it's", `back\slash`, "$(echo run)", "`echo run`", "a;b|c&d", "*", "~", "=ls", "{a,b}", "!1", "#x",
	"line\nbreak", "it's\na\ttab", "\x1b[2J", "\x9b2J", "\u009b2J", "\u202etxt.exe", "a\u200bb", "\U000e0041", "\u3164", "\ufe0f",
	"\xff\xfe", "naïve 日本語", "##[error]x", "::error::x", "``` x", "a\u2028b",
}

func TestEscapes(t *testing.T) {
	for _, c := range []struct {
		escape   func(string) string
		in, want string
	}{
		{inert.Terminal, "naïve 日本語", "naïve 日本語"},
		{inert.Terminal, "a\r\n\tb", `a\r\n\tb`},
		{inert.Terminal, "\x1b[2J\x7f\xff", `\x1b[2J\x7f\xff`},
		{inert.Terminal, "\u009b\u202e\u2800\U000e0041", `\u{9b}\u{202e}\u{2800}\u{e0041}`},
		{inert.JSON, "{\n\t\"a\": \"\u202e\U000e0041\"\n}", "{\n\t\"a\": \"\\u202e\\udb40\\udc41\"\n}"},
		{inert.ShellWord, "https://code.test/a.git", "https://code.test/a.git"},
		{inert.ShellWord, "it's", `'it'\''s'`},
		{inert.ShellWord, "a'\n", `$'a\047\012'`},
		{inert.Markdown, "[a](b) <i> *c* | ![d]", `\[a\](b) \<i\> \*c\* \| \!\[d\]`},
		{inert.Markdown, "@team #1", `\@<!-->team \#<!-->1`},
		{inert.Markdown, "https://www.x.test", `https\:<!-->//www\.<!-->x.test`},
		{inert.Markdown, "- item", `\- item`},
		{inert.Markdown, "12. item 3. b", `12\. item 3. b`},
		{inert.MarkdownCode, "", ""},
		{inert.MarkdownCode, "a|b", "`a\\x7cb`"},
		{inert.MarkdownCode, "`a``", "``` `a`` ```"},
		{func(s string) string { return inert.MarkdownBlock("sh", s) }, "a\n```\n\x1b", "````sh\na\n```\n\\x1b\n````"},
		{inert.Log, "##vso[task.x]", `##vso\x5btask.x]`},
		{inert.Log, "a::b\n  ::error::x\nc ##[d]", "a::b\n  \\x3a:error::x\nc ##\\x5bd]"},
	} {
		if got := c.escape(c.in); got != c.want {
			t.Errorf("%q became %q, want %q", c.in, got, c.want)
		}
	}
}

func TestAShellReadsEachWordBack(t *testing.T) {
	bash, err := exec.LookPath("bash")
	if err != nil {
		t.Skip("no bash")
	}
	words := []string{`printf '%s\0'`}
	for _, s := range hostile {
		words = append(words, inert.ShellWord(s))
	}
	out, err := exec.CommandContext(t.Context(), bash, "-c", strings.Join(words, " ")).Output()
	if want := strings.Join(hostile, "\x00") + "\x00"; err != nil || string(out) != want {
		t.Errorf("bash read %q (%v), want %q", out, err, want)
	}
}

func FuzzEscapes(f *testing.F) {
	for _, s := range hostile {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		for name, escape := range map[string]func(string) string{
			"Terminal": inert.Terminal, "ShellWord": inert.ShellWord, "Markdown": inert.Markdown,
			"MarkdownCode": inert.MarkdownCode,
		} {
			got := escape(s)
			if !utf8.ValidString(got) || strings.IndexFunc(got, func(r rune) bool { return !unicode.IsPrint(r) }) >= 0 {
				t.Errorf("%s left something unseen in %q", name, got)
			}
			if again := inert.Terminal(got); again != got {
				t.Errorf("%s gave %q, which Terminal changes to %q", name, got, again)
			}
		}
		for line := range strings.Lines(inert.Log(s)) {
			if strings.HasPrefix(strings.TrimSpace(line), "::") || strings.Contains(line, "##[") {
				t.Errorf("a runner would obey %q", line)
			}
		}
		if utf8.ValidString(s) {
			checkJSON(t, s)
		}
	})
}

func checkJSON(t *testing.T, s string) {
	doc, err := json.Marshal(s)
	if err != nil {
		t.Fatal(err)
	}
	escaped := inert.JSON(string(doc))
	var back string
	if err := json.Unmarshal([]byte(escaped), &back); err != nil || back != s {
		t.Errorf("%q came back from %s as %q (%v)", s, escaped, back, err)
	}
	if inert.Log(inert.Terminal(escaped)) != escaped {
		t.Errorf("%q is not safe in a terminal or a log", escaped)
	}
}
