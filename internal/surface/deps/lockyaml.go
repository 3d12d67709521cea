package deps

import (
	"cmp"
	"strings"

	"trustwarden/internal/files/data"
)

// blocks visits each stretch of text that begins with a line for which starts
// is true, and the stretch before the first.
func blocks(text string, starts func(line string) bool, visit func(block string, line int)) {
	from, fromLine, at, number := 0, 1, 0, 0
	for line := range strings.Lines(text) {
		if number++; at > from && starts(line) {
			visit(text[from:at], fromLine)
			from, fromLine = at, number
		}
		at += len(line)
	}
	visit(text[from:], fromLine)
}

func atMargin(line string) bool { return line[0] > ' ' && line[0] != '#' }

func unquote(text string) string { return strings.Trim(text, " \t\n\"'") }

// scanPNPM parses only the entries that are more than a name and a digest.
func scanPNPM(text string, visit func(locked)) bool {
	const maxEntries = 100_000 // many times the largest workspace's
	regular, entries := true, 0
	blocks(text, atMargin, func(section string, first int) {
		body, ok := strings.CutPrefix(section, "packages:\n")
		if !ok {
			regular = regular && !hasResolution(section) && !strings.Contains(section, `\`)
			if strings.Contains(section, "npm:") {
				scanAliases(section, visit)
			}
			return
		}
		isEntry := func(line string) bool { return len(line) > 2 && line[:2] == "  " && atMargin(line[2:]) }
		blocks(body, isEntry, func(block string, line int) {
			if entries++; strings.TrimSpace(block) != "" {
				regular = entries <= maxEntries && pnpmEntry(block, first+line, visit) && regular
			}
		})
	})
	return regular
}

// hasResolution tells the key from a package whose name ends in that word.
func hasResolution(text string) bool {
	before, after, found := strings.Cut(text, "resolution")
	for ; found; before, after, found = strings.Cut(after, "resolution") {
		if !strings.HasSuffix(before, "-") && strings.HasPrefix(strings.TrimLeft(after, ` "'`), ":") {
			return true
		}
	}
	return false
}

// scanAliases finds the dependencies that "packages" lists under another name.
func scanAliases(section string, visit func(locked)) {
	name := ""
	for text := range strings.Lines(section) {
		if key, value, _ := strings.Cut(strings.TrimSpace(text), ": "); value == "" {
			name = unquote(strings.TrimSuffix(key, ":"))
		} else if key == "specifier" && strings.HasPrefix(unquote(value), "npm:") {
			visit(locked{name: name, digest: true})
		}
	}
}

func pnpmEntry(block string, line int, visit func(locked)) bool {
	header, rest, _ := strings.Cut(block, "\n")
	key := strings.TrimPrefix(unquote(strings.TrimSuffix(header, ":")), "/")
	name, version := splitSpec(key)
	if version == "" { // before version 6, "/name/1.0.0"
		name = key[:max(strings.LastIndexByte(key, '/'), 0)]
	}
	p := locked{name: name, line: line, digest: true}
	resolution, _, _ := strings.Cut(rest, "\n")
	if strings.HasPrefix(resolution, "    resolution: {integrity: sha") && strings.HasSuffix(resolution, "}") &&
		!strings.Contains(resolution, ",") && !strings.Contains(key, ":") {
		visit(p)
		return true
	}
	doc, err := data.Parse(data.YAML, block)
	for _, field := range doc.Root.Fields() {
		from := field.Value.Get("resolution")
		p.name = cmp.Or(field.Value.Get("name").Text(), name)
		p.url, p.place = from.Get("tarball").Text(), from.Get("directory").Text()
		if repository := from.Get("repo"); repository != nil {
			p.place = "git+" + repository.Text()
		}
		p.digest = from.Get("integrity") != nil || from.Get("variants") != nil
		visit(p)
	}
	return err == nil && len(doc.Root.Fields()) > 0
}

// scanYarn reads both the classic format and the YAML of later versions.
func scanYarn(text string, visit func(locked)) bool {
	regular := true
	blocks(text, atMargin, func(block string, line int) {
		header, rest, _ := strings.Cut(block, "\n")
		if block == "" || !atMargin(block) || strings.HasPrefix(header, "__metadata:") {
			regular = regular && !strings.Contains(block, "resol")
			return
		}
		patterns := strings.Split(strings.TrimSuffix(header, ":"), ", ")
		p := locked{line: line}
		var wanted string
		p.name, wanted = splitSpec(unquote(patterns[0]))
		if target, ok := strings.CutPrefix(wanted, "npm:"); ok && strings.Contains(target, "@") {
			p.alias = p.name
			p.name, _ = splitSpec(target)
		}
		regular = yarnFields(&p, rest) && strings.HasSuffix(header, ":") && regular
		visit(p)
		for _, pattern := range patterns[1:] {
			if name, _ := splitSpec(unquote(pattern)); name != cmp.Or(p.alias, p.name) {
				visit(locked{name: name, line: line, digest: true})
			}
		}
	})
	return regular
}

func yarnFields(p *locked, fields string) (regular bool) {
	located := 0
	for text := range strings.Lines(fields) {
		if strings.HasPrefix(text, "    ") && !strings.Contains(text, "://") { // one of its dependencies
			continue
		}
		key, value, _ := strings.Cut(strings.TrimSpace(text), " ")
		switch value = unquote(value); unquote(strings.TrimSuffix(key, ":")) {
		case "integrity", "checksum", "conditions": // a package for one platform gets no checksum
			p.digest = true
		case "resolved":
			located++
			p.url, p.digest = value, p.digest || strings.Contains(value, ".tgz#")
		case "resolution":
			located++
			yarnResolution(p, value)
		}
	}
	return located <= 1 && !strings.Contains(fields, `\`)
}

func yarnResolution(p *locked, resolution string) {
	name, from := splitSpec(resolution)
	if name != p.name {
		p.alias, p.name = cmp.Or(p.alias, p.name), name
	}
	from, parameters, _ := strings.Cut(from, "::")
	switch protocol, _, _ := strings.Cut(from, ":"); {
	case strings.Contains(parameters, "__archiveUrl="):
		_, address, _ := strings.Cut(parameters, "__archiveUrl=")
		p.url = strings.NewReplacer("%3A", ":", "%2F", "/").Replace(address)
	case protocol == "patch": // what it patches has an entry of its own
		p.digest = true
	case protocol != "npm":
		p.place = from
	}
}
