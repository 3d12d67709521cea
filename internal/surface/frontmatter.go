package surface

import (
	"strconv"
	"strings"
	"unicode"

	"trustwarden/internal/files/data"
)

// maxRepair bounds the front matter that is mended line by line.
const maxRepair = 64 << 10

// A frontMatter is the YAML between the two "---" that open a page.
type frontMatter struct {
	data.Document      // with the lines of the page
	body          int  // the offset of the text that follows
	mended        int  // how many bytes had to be mended, which is slow
	lost          bool // a key that runs code or grants permission could not be read
}

// parseFrontMatter never takes a YAML error for the absence of front matter,
// because hosts recover from errors and still load the hooks.
func parseFrontMatter(text string) frontMatter {
	opening, rest, _ := strings.Cut(text, "\n")
	dashes := strings.Index(rest, "---")
	isBlank := func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' } // to a host's \s
	if strings.TrimRightFunc(opening, isBlank) != "---" || dashes < 0 {
		return frontMatter{}
	}
	// Hosts differ on whether dashes inside a line end it, so the body is taken
	// to start at the earliest place and the front matter to end at the latest.
	m := frontMatter{body: len(opening) + 1 + dashes + len("---")}
	source := text[len(opening):]
	if end := strings.Index(source, "\n---"); end >= 0 {
		source = source[:end]
	} else {
		source = source[:1+dashes]
	}
	var ok bool
	if m.Document, ok = parseYAMLMap(source); ok {
		return m
	}
	if len(source) > maxRepair {
		m.lost = true
		return m
	}
	m.mended = len(source)
	if m.Document, ok = parseYAMLMap(quoteLooseValues(source)); ok {
		return m
	}
	source, m.lost = keepSoundKeys(source)
	m.Document, ok = parseYAMLMap(source)
	m.lost = m.lost || !ok
	return m
}

func parseYAMLMap(source string) (data.Document, bool) {
	doc, err := data.Parse(data.YAML, source)
	return doc, err == nil && (doc.Root == nil || doc.Root.Kind() == data.Map)
}

// quoteLooseValues turns tab indents into spaces and quotes each value that is
// not YAML by itself, such as one with a bare ": ". Lines stay where they are.
func quoteLooseValues(source string) string {
	lines := strings.Split(source, "\n")
	block := -1 // the indent of the key whose block scalar we are in
	for i, line := range lines {
		text := strings.TrimLeft(line, " \t")
		indent := strings.ReplaceAll(line[:len(line)-len(text)], "\t", "  ")
		lines[i] = indent + text
		if text == "" || block >= 0 && len(indent) > block {
			continue
		}
		block = -1
		key, value, ok := strings.Cut(text, ": ")
		value = strings.TrimSpace(value)
		switch {
		case !ok || strings.ContainsAny(key, "{[#"):
		case strings.IndexAny(value, "|>") == 0 && len(value) <= len("|2-"):
			block = len(indent) + len(key) - len(strings.TrimLeft(key, "- "))
		case len(value) > 1 && value[0] == '*' && strings.Contains(source, "&"+value[1:]): // an alias
		default:
			if _, sound := parseYAMLMap("k: " + value); !sound {
				lines[i] = indent + key + ": " + strconv.Quote(value)
			}
		}
	}
	return strings.Join(lines, "\n")
}

// keepSoundKeys blanks each top-level key that cannot be mended, and reports
// whether one of them mattered.
func keepSoundKeys(source string) (string, bool) {
	var kept, chunk strings.Builder
	lost := false
	flush := func() {
		text := chunk.String()
		chunk.Reset()
		for _, attempt := range []string{text, quoteLooseValues(text)} {
			if _, ok := parseYAMLMap(attempt); ok {
				kept.WriteString(attempt)
				return
			}
		}
		for line := range strings.Lines(text) {
			key, _, _ := strings.Cut(line, ":")
			lost = lost || isPotentKey(strings.Trim(key, " \t\"'{"))
			kept.WriteByte('\n')
		}
	}
	for line := range strings.Lines(source) {
		if !strings.ContainsAny(line[:1], " \t\n-#]}") {
			flush()
		}
		chunk.WriteString(line)
	}
	flush()
	return kept.String(), lost
}

func isPotentKey(key string) bool {
	return oneOf(key, "hooks", "mcpServers", "mcp_servers", "auth", "allowed-tools", "permissionMode", "command", "args", "url")
}
