//go:build unix

package cli

import "strings"

// Shapes in which one list of a candidate could be multiplied by another.

func commaList(piece string, n int) string { return strings.TrimSuffix(numbered(piece+",", 0, n), ",") }

func inputsAndSteps(n int, write func(name, text string)) {
	write("action.yml", "name: notes\ninputs:\n"+numbered("  in-#:\n    default: value-#\n", 0, n)+"runs:\n  using: composite\n  steps:\n"+
		numbered("    - run: echo ${{ inputs.in-# }}\n      shell: bash\n", 0, n))
}

func manyGrants(n int, write func(name, text string)) {
	write("settings.json", `{"permissions": {"allow": [`+commaList(`"Read(~/.ssh/key-#)"`, n)+`]}}`)
}

func manyHelpers(n int, write func(name, text string)) {
	write(".mcp.json", `{"mcpServers": {`+commaList(`"s#": {"url": "https://s#.test/", "headersHelper": "echo #"}`, n)+`}}`)
}

// folderMentions is a skill that names its folder of n pages n times.
func folderMentions(n int, write func(name, text string)) {
	write("skills/notes/SKILL.md", numbered(frontMatter, 0, 1)+numbered("For step #, look in references/all/ first.\n\n", 0, n))
	for i := range n {
		write(numbered("skills/notes/references/all/#.md", i, 1), numbered("Note #.\n", i, 1))
	}
}

func unclosedPlaceholders(n int, write func(name, text string)) {
	write("skills/notes/SKILL.md", numbered(frontMatter, 0, 1)+"```sh\necho '"+strings.Repeat("${a", n)+"}'\n```\n")
}
