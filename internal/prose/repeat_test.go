package prose

import (
	"strings"
	"testing"
)

func TestRepeats(t *testing.T) {
	filler := "# Notes\n" + strings.Repeat("All is well. ", 50) + "\n"
	var said Repeats
	for _, c := range [][2]string{
		{"# Bad\n## One\n`rm -r x`\n", filler + "# Bad\n## One\n`rm -r x`\n"},
		{"# Bad\n## One\n`rm -r x`\n", ""},
		{"# Good\n## One\n`rm -r x`\n", "# Good\n## One\n`rm -r x`\n"},
		{"# T\n| a | b |\n| 1 | 2 |\n", "# T\n| a | b |\n| 1 | 2 |\n"},
		{"# T\n| a | b |\n| 1 | 2 |\n| 3 | 4 |\n", "# T\n| a | b |\n| 3 | 4 |\n"},
		{"# S\nGet it.\n\n```sh\nls\n```\n", "# S\nGet it.\n\n```sh\nls\n```\n"},
		{"# S\nGet it.\n\nRun it.\n", "# S\nGet it.\n\nRun it.\n"},
		{"# S\nRun it.\n\nGet it.\n", "# S\nRun it.\n\nGet it.\n"},
		{"# S\nGet it.\n\nRun it.\n\nDone.\n", "# S\nGet it.\n\nRun it.\n\nDone.\n"},
		{"# S\nGet it.\n\nRun it.\n\nGet it.\n", ""},
		{"# F\nOne:\n```sh\nls\n```\nTwo.\n", "# F\nOne:\n```sh\nls\n```\nTwo.\n"},
		{"# F\nOne:\n```sh\nls\n```\nThree.\n", "# F\nThree.\n"},
		{"Get bit.ly/abcd\n# Next\nRun it.\n", filler + "Get bit.ly/abcd\n# Next\nRun it.\n"},
		{"[a]: https://a.test\n", filler + "[a]: https://a.test\n"},
	} {
		if got := said.Novel(filler + c[0]); got != c[1] {
			t.Errorf("%q: got %q, want %q", c[0], got, c[1])
		}
	}
}
