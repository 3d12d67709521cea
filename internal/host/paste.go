package host

import (
	"html"
	"strings"

	"trustwarden/internal/files/markdown"
)

// MaxPaste is the most text that is read.
const MaxPaste = 1 << 20

// Parse reads what a README gives: commands, a link or a block of config, with or
// without Markdown round it and a prompt before it.
func Parse(text string) Paste {
	if len(text) > MaxPaste {
		return Paste{Unparsed: true}
	}
	var p Paste
	for _, part := range fenced(unquoted(strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n"))) {
		if in, ok := parseConfig(part); ok {
			p.Installs = append(p.Installs, in)
		} else if in, ok := parseLink(strings.TrimSpace(part)); ok {
			p.Installs = append(p.Installs, in)
		} else {
			p.script(asShell(part), 0)
		}
	}
	return p
}

// unquoted takes the marks off text that is all one Markdown block quote.
func unquoted(text string) string {
	var b strings.Builder
	for line := range strings.Lines(strings.TrimSpace(text)) {
		rest, ok := strings.CutPrefix(strings.TrimLeft(line, " \t"), ">")
		if !ok || !strings.HasPrefix(rest, " ") && strings.TrimSpace(rest) != "" {
			return text
		}
		b.WriteString(strings.TrimPrefix(rest, " "))
	}
	return b.String()
}

// fenced returns the insides of the Markdown fences in text, or all of it if there are none.
func fenced(text string) (parts []string) {
	for _, b := range markdown.Blocks(text) {
		if b.Kind == markdown.Fence {
			parts = append(parts, dedent(strings.Join(b.Lines(), "\n")))
		}
	}
	if inline := strings.TrimSpace(text); strings.Count(inline, "`") == 2 && inline[0] == '`' && inline[len(inline)-1] == '`' {
		text = inline[1 : len(inline)-1]
	}
	if parts == nil {
		return []string{dedent(text)}
	}
	return parts
}

// dedent takes the first line's indent off every line, which YAML needs.
func dedent(text string) string {
	text = strings.TrimLeft(text, "\n")
	indent := text[:len(text)-len(strings.TrimLeft(text, " \t"))]
	return strings.TrimSpace(strings.ReplaceAll(text, "\n"+indent, "\n"))
}

// parseLink reads an address, bare or as the target of a Markdown or HTML link.
func parseLink(text string) (Install, bool) {
	if at := strings.LastIndex(text, "]("); at >= 0 && strings.HasPrefix(text, "[") {
		text = strings.TrimSuffix(text[at+len("]("):], ")")
	} else if rest, ok := strings.CutPrefix(text, `<a href="`); ok {
		text, _, _ = strings.Cut(rest, `"`)
	}
	if strings.Contains(text, "\n") {
		return Install{}, false
	}
	if strings.Contains(text, "&amp;") {
		text = html.UnescapeString(text)
	}
	for _, h := range all() {
		if h.link == nil {
			continue
		}
		if in, ok := h.link(strings.Trim(text, "<>")); ok {
			in.Host = h.Name
			return in, true
		}
	}
	return Install{}, false
}

// The brackets of a <placeholder> go through the shell parser as these, or it would see redirections.
const opening, closing = "\ue000", "\ue001"

// asShell takes off prompts, and hides what is written for a reader and not for a shell.
func asShell(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		for _, prompt := range []string{"$ ", "> ", "% ", "❯ ", "PS> "} {
			if rest, ok := strings.CutPrefix(strings.TrimLeft(line, " \t"), prompt); ok {
				line = rest
			}
		}
		if trimmed := strings.TrimRight(line, " \t\n"); strings.HasSuffix(trimmed, `\`) || strings.HasSuffix(trimmed, " `") {
			line = trimmed[:len(trimmed)-1] + "\\\n"
		}
		for {
			before, rest, found := strings.Cut(line, "<")
			b.WriteString(before)
			if !found {
				break
			}
			const longest = 80
			name, _, closed := strings.Cut(rest[:min(len(rest), longest)], ">")
			if line = rest; closed && isName(name, "-_./: ") && name == strings.TrimSpace(name) {
				b.WriteString(opening + strings.ReplaceAll(name, " ", "-") + closing)
				line = rest[len(name)+1:]
			} else {
				b.WriteString("<")
			}
		}
	}
	return b.String()
}
