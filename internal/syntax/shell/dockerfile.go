package shell

import (
	"encoding/json"
	"path"
	"strings"

	"trustwarden/internal/syntax"
)

// ParseDockerfile lowers the commands that building or starting an image runs.
// It rewrites the file, line for line, as the script that does the same.
func ParseDockerfile(src string) syntax.File {
	var script strings.Builder
	for src != "" {
		var text string
		var lines int
		text, lines, src = instruction(src)
		command := asShell(text, src)
		script.WriteString(command + strings.Repeat("\n", max(lines-strings.Count(command, "\n"), 1)))
	}
	return Parse(script.String())
}

// instruction cuts the first instruction off src, with its continuation lines
// and its here-document.
func instruction(src string) (text string, lines int, rest string) {
	var b strings.Builder
	for more, tag := true, ""; more && src != ""; lines++ {
		var line string
		line, src, _ = strings.Cut(src, "\n")
		trimmed := strings.TrimSpace(line)
		switch {
		case tag != "":
			more = trimmed != tag
		case trimmed == "" || trimmed[0] == '#':
			line, more = `\`, lines > 0
		default:
			line, tag = trimmed, documentTag(trimmed)
			more = tag != "" || strings.HasSuffix(line, `\`)
		}
		b.WriteString(line + "\n")
	}
	return strings.TrimSuffix(b.String(), "\n"), lines, src
}

func documentTag(line string) string {
	_, after, found := strings.Cut(line, "<<")
	if !found || strings.HasPrefix(after, "<") {
		return ""
	}
	tag, _, _ := strings.Cut(after, " ")
	return strings.Trim(tag, `-"'`)
}

// asShell rewrites one instruction, given the rest of the file.
func asShell(text, rest string) string {
	keyword, args := cutWord(text)
	if strings.EqualFold(keyword, "ONBUILD") {
		keyword, args = cutWord(args)
	}
	for strings.HasPrefix(args, "--") {
		_, args = cutWord(args)
	}
	switch strings.ToUpper(keyword) {
	case "RUN", "CMD", "ENTRYPOINT":
		var argv []string
		if json.Unmarshal([]byte(strings.ReplaceAll(args, "\\\n", "")), &argv) == nil {
			for i, word := range argv {
				argv[i] = Quote(word)
			}
			return strings.Join(argv, " ")
		}
		if strings.HasPrefix(args, "<<") {
			return "sh " + args
		}
		return args
	case "ENV", "ARG":
		if name, _ := cutWord(args); strings.Contains(name, "=") {
			return "export " + args
		}
	case "ADD", "COPY":
		from, to := cutWord(args)
		if strings.Contains(from, "://") {
			return "curl " + from + " -o " + to
		}
		// Only a new name matters, and only if it is used: the rest of the image is not the user's disk.
		const near = 4 << 10 // bytes, so that a long file is not searched for each line
		if name := path.Base(to); name != path.Base(from) && !strings.HasSuffix(to, "/") && !strings.Contains(text, "--from") &&
			name != "." && !strings.ContainsAny(to, " \t\n") && (len(rest) > near || strings.Contains(rest, name)) {
			return "cp " + args
		}
	}
	return ""
}

func cutWord(text string) (word, rest string) {
	if i := strings.IndexAny(text, " \t\n"); i >= 0 {
		return text[:i], strings.TrimLeft(text[i:], " \t")
	}
	return text, ""
}
