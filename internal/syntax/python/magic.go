package python

import (
	"strconv"
	"strings"
	"unicode"
)

// withoutMagics rewrites IPython's own syntax as the Python that does the same, line for line.
func withoutMagics(cell string) string {
	first, rest, _ := strings.Cut(strings.TrimLeft(cell, " \t\r\n"), "\n")
	if magic, ok := strings.CutPrefix(first, "%%"); ok {
		skipped := strings.Repeat("\n", strings.Count(cell, "\n")-strings.Count(rest, "\n"))
		switch name, arguments, _ := strings.Cut(strings.TrimSpace(magic), " "); {
		case name == "bash", name == "sh", name == "system", name == "sx", name == "!", name == "script" && strings.HasSuffix(arguments, "sh"):
			return skipped + inShell(rest)
		case name == "writefile", name == "file":
			file := strings.Trim(strings.TrimPrefix(strings.TrimSpace(arguments), "-a "), ` "'`)
			return skipped + "open(" + strconv.Quote(file) + `, "w").write(` + strconv.Quote(rest) + ")"
		case name == "html", name == "markdown", name == "latex", name == "svg", name == "sql":
			return ""
		}
		cell = skipped + rest
	}
	lines := strings.Split(cell, "\n")
	for i := 0; i < len(lines); i++ {
		target, magic := splitMagic(lines[i])
		if magic == "" {
			continue
		}
		start := i
		for strings.HasSuffix(lines[i], `\`) && i+1 < len(lines) {
			i++
		}
		magic = strings.Join(append([]string{magic}, lines[start+1:i+1]...), "\n")
		clear(lines[start : i+1])
		lines[start] = target + lineMagic(magic)
	}
	return strings.Join(lines, "\n")
}

// splitMagic parts a line such as "  files = !ls" before its magic, which is "" if it has none.
func splitMagic(line string) (target, magic string) {
	magic = strings.TrimLeft(line, " \t")
	if names, value, ok := strings.Cut(magic, "="); ok && strings.IndexFunc(names, notInTarget) < 0 {
		magic = strings.TrimLeft(value, " \t")
	}
	// "!= b" and "% b" go on with the expression of the line before.
	if len(magic) < 2 || (magic[0] != '!' || magic[1] == '=') && (magic[0] != '%' || !unicode.IsLetter(rune(magic[1]))) {
		return line, ""
	}
	return line[:len(line)-len(magic)], magic
}

func notInTarget(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_., \t", r)
}

func lineMagic(magic string) string {
	if magic[0] == '!' {
		return inShell(strings.TrimLeft(magic, "!"))
	}
	switch name, arguments, _ := strings.Cut(magic[1:], " "); name {
	case "pip", "uv", "conda", "mamba", "rm", "cp", "mv":
		return inShell(magic[1:])
	case "system", "sx":
		return inShell(arguments)
	case "run":
		return inShell("python " + arguments)
	case "time", "timeit", "prun":
		return strings.ReplaceAll(strings.TrimSpace(arguments), "\\\n", " ")
	}
	return "None"
}

func inShell(script string) string { return `__import__("os").system(` + strconv.Quote(script) + ")" }
