package markdown

import (
	"fmt"
	"strings"
	"testing"
)

// In these tests ´ stands for a backtick.
func TestBlocks(t *testing.T) {
	names := [...]string{Paragraph: "p", Item: "li", Heading: "h", Row: "tr", Fence: "code", Indented: "code"}
	for text, want := range map[string]string{
		"# A\none\ntwo\n\nthree":                    "0 h A; 1 p one|two <A; 4 p three <A",
		"# A\n## B\n# C\nx":                         "0 h A; 1 h B <A; 2 h C; 3 p x <C",
		"Do:\n- a\n  - b\n- c":                      "0 p Do:; 1 li a <Do:; 2 li b <a; 3 li c <Do:",
		"Bad:\n´´´sh\nx\n´´´\n~~~\ny":               "0 p Bad:; 2 codesh x <Bad:; 5 code y",
		"1. a\n   ´´´{.js}\r\n    x\r\n   ´´´\r\nz": "0 li a; 2 codejs x <a; 4 p z",
		"> ´´´\n> x\ny":                             "1 code x; 2 p y",
		"´´´´md\n´´´\nx\n´´´\n´´´´":                 "1 codemd ´´´|x|´´´",
		"a\n\n    x\n    y":                         "0 p a; 2 code x|y <a",
		"|a|b|\n|c|d|":                              "0 tr |a|b|; 1 tr |c|d| <|a|b|",
		"<pre><code>a &amp;\n\nb <c</code></pre> z": "0 code a &||b <c; 2 p z",
	} {
		var got []string
		for _, b := range Blocks(strings.ReplaceAll(text, "´", "`")) {
			shown := fmt.Sprintf("%d %s%s %s", b.Line, names[b.Kind], b.Tag(), strings.Join(b.Lines(), "|"))
			if b.Parent != nil && b.Parent.Text != "" {
				shown += " <" + strings.TrimSpace(b.Parent.Text)
			}
			got = append(got, strings.ReplaceAll(shown, "`", "´"))
		}
		if got := strings.Join(got, "; "); got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func FuzzBlocks(f *testing.F) {
	f.Add("# A\n- a:\n  ```sh\n  x\n  ```\n| a | b |\n> <pre>x\n> y</pre> z\n    w")
	f.Fuzz(func(t *testing.T, text string) {
		last, lines := 0, strings.Count(text, "\n")+1
		for _, b := range Blocks(text) {
			if b.Start < last || !strings.HasPrefix(text[b.Start:], b.Text) || b.Extent[0] > b.Extent[1] || b.Extent[1] > lines {
				t.Errorf("block %+v after offset %d", b, last)
			}
			last = b.Start + len(b.Text)
		}
	})
}
