package deps

import "strings"

// scanTOML reads the lockfiles of uv, Poetry and PDM, and pylock.toml. All list
// tables of packages, whose strings say where each comes from.
func scanTOML(text string, visit func(locked)) bool {
	regular := true
	isPackage := func(line string) bool {
		return strings.HasPrefix(line, "[[package]]") || strings.HasPrefix(line, "[[packages]]") || strings.HasPrefix(line, "[[distribution]]")
	}
	blocks(text, isPackage, func(block string, line int) {
		if !isPackage(block) {
			regular = regular && !strings.Contains(block, "source") && !strings.Contains(block, "wheels")
			return
		}
		t := tomlPackage{locked: locked{line: line}, visit: visit}
		for text := range strings.Lines(block) {
			if text[0] == '[' {
				t.table = strings.Trim(text, "[] \n")
			} else if !t.listsOthers() && !strings.HasPrefix(text, "description = ") {
				regular = pairs(text, t.set) && regular
			}
		}
		t.digest = t.digests > 0 && t.digests >= t.files
		visit(t.locked)
	})
	return regular
}

type tomlPackage struct {
	locked
	visit          func(locked)
	table, kind    string
	files, digests int
}

// listsOthers reports whether the keys of the current table are other packages.
func (t *tomlPackage) listsOthers() bool {
	return strings.HasSuffix(t.table, "dependencies") || strings.HasSuffix(t.table, ".extras") || strings.Contains(t.table, "metadata")
}

func (t *tomlPackage) set(line, key, value string) {
	switch key {
	case "name":
		if t.name == "" {
			t.name = canonical(value)
		}
	case "type":
		t.kind = value
	case "hash", "sha256":
		t.digests++
	case "git":
		t.place = "git+" + value
	case "path", "directory", "editable", "virtual":
		t.place = value
	case "registry", "index":
		t.address(value)
	case "url":
		switch {
		case t.kind == "git":
			t.place = "git+" + value
		case t.kind == "legacy": // Poetry's word for another index
			t.address(value)
		case t.kind != "", strings.HasPrefix(line, "source"), strings.HasPrefix(line, "archive"), strings.HasSuffix(t.table, ".archive"):
			t.place = value
		default:
			t.files++
			t.address(value)
		}
	}
}

// address keeps one address of each host, as a package may list a hundred wheels.
func (t *tomlPackage) address(value string) {
	if site := strings.Index(t.url, "//"); site >= 0 {
		if end := strings.IndexByte(t.url[site+2:], '/'); end >= 0 && strings.HasPrefix(value, t.url[:site+end+3]) {
			return
		}
	}
	if t.url != "" {
		t.visit(locked{name: t.name, line: t.line, url: t.url, digest: true})
	}
	t.url = value
}

// pairs visits each key = "string" on a line. It returns false at an escape in a
// key or an address, which could hide either.
func pairs(line string, visit func(line, key, value string)) bool {
	key := ""
	for rest := line; ; {
		open := strings.IndexAny(rest, `"'`)
		if open < 0 {
			return true
		}
		value, after, closed := strings.Cut(rest[open+1:], rest[open:open+1])
		before, isValue := strings.CutSuffix(strings.TrimRight(rest[:open], " \t"), "=")
		if before = strings.TrimRight(before, " \t"); before != "" {
			key = before[strings.LastIndexAny(before, " \t{,.")+1:]
		}
		switch {
		case strings.Contains(value, `\u`), strings.Contains(value, `\U`), strings.Contains(value, `\x`), value == "" && strings.HasPrefix(after, `"`):
			return false
		case !closed:
			return true
		case isValue:
			visit(line, key, value)
		default:
			key = value // a quoted key, if "=" comes next
		}
		rest = after
	}
}
