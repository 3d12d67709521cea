package deps

import (
	"cmp"
	"encoding/json"
	"strings"

	"trustwarden/internal/files/data"
	"trustwarden/internal/source/tree"
)

// An object is an open JSON object or list, with the members that say where a
// package comes from.
type object struct {
	key                                string // in its parent
	line                               int
	name, version, resolved, integrity string
	bundled                            bool
}

// scanNPM reads every version of package-lock.json, however it is spaced.
func scanNPM(text string, visit func(locked)) bool {
	var open []object
	key, isValue, line := "", false, 1
	for at := 0; at < len(text); at++ {
		switch text[at] {
		case '\n':
			line++
		case ':':
			isValue = true
		case ',':
			isValue = false
		case '{', '[':
			if len(open) == tree.MaxNesting {
				return false
			}
			open, key, isValue = append(open, object{key: key, line: line}), "", false
		case '}', ']':
			if len(open) == 0 {
				return false
			}
			if isPackage(open) {
				visit(open[len(open)-1].locked())
			}
			open = open[:len(open)-1]
		case 't':
			if len(open) > 0 && (key == "inBundle" || key == "bundled") {
				open[len(open)-1].bundled = true
			}
		case '"':
			value, size := jsonString(text[at:])
			if size == 0 || len(open) == 0 {
				return false
			}
			if at += size - 1; isValue {
				open[len(open)-1].set(key, value, line)
			} else {
				key = value
			}
		}
	}
	return len(open) == 0
}

// isPackage reports whether the innermost object is one under "packages" or, in
// the first version of the format, under nested "dependencies".
func isPackage(open []object) bool {
	n := len(open)
	if n == 3 && open[1].key == "packages" {
		o := open[2]
		return strings.Contains(o.key, "node_modules/") || o.resolved != ""
	}
	return n >= 3 && n%2 == 1 && open[1].key == "dependencies" && open[n-2].key == "dependencies"
}

func (o *object) set(key, value string, line int) {
	switch key {
	case "name":
		o.name = value
	case "version":
		o.version = value
	case "resolved":
		o.resolved, o.line = value, line
	case "integrity":
		o.integrity = value
	}
}

func (o object) locked() locked {
	const folder = "node_modules/"
	p := locked{alias: o.key, line: o.line, url: o.resolved, digest: o.integrity != "" || o.bundled}
	if at := strings.LastIndex(o.key, folder); at >= 0 {
		p.alias = o.key[at+len(folder):]
	}
	if target, ok := strings.CutPrefix(o.version, "npm:"); ok {
		o.name, _ = splitSpec(target)
	} else if p.url == "" && strings.ContainsAny(o.version, ":/") {
		p.place = o.version
	}
	p.name = cmp.Or(o.name, p.alias)
	return p
}

// jsonString returns the string that text starts with and its size, or size 0.
func jsonString(text string) (value string, size int) {
	end := strings.IndexByte(text[1:], '"') + 1
	if end > 0 && strings.IndexByte(text[:end], '\\') < 0 {
		return text[1:end], end + 1
	}
	for end = 1; end < len(text) && text[end] != '"'; end++ {
		if text[end] == '\\' {
			end++
		}
	}
	var unescaped string
	if end >= len(text) || json.Unmarshal([]byte(text[:end+1]), &unescaped) != nil {
		return "", 0
	}
	return unescaped, end + 1
}

// splitSpec splits "name@rest", where the name may start with "@".
func splitSpec(spec string) (name, rest string) {
	if at := strings.IndexByte(spec[min(len(spec), 1):], '@'); at >= 0 {
		return spec[:at+1], spec[at+2:]
	}
	return spec, ""
}

// scanBun reads entries such as "name": ["name@1.0.0", "", {...}, "sha512-..."].
func scanBun(text string, visit func(locked)) bool {
	doc, err := data.Parse(data.JSON, text)
	for _, field := range doc.Root.Get("packages").Fields() {
		parts := append(field.Value.Strings(), "", "", "")
		name, version := splitSpec(parts[0])
		p := locked{name: name, line: field.Line, url: parts[1], digest: strings.HasPrefix(parts[2], "sha")}
		if !strings.HasSuffix(field.Key, name) {
			p.alias = field.Key
		}
		if strings.ContainsAny(version, ":/") {
			p.url, p.place = "", strings.TrimPrefix(version, "root:")
		}
		visit(p)
	}
	return err == nil
}

func scanPipfile(text string, visit func(locked)) bool {
	doc, err := data.Parse(data.JSON, text)
	for _, group := range doc.Root.Fields() {
		for _, source := range group.Value.Get("sources").Items() {
			visit(locked{name: "index", line: source.Line(), url: source.Get("url").Text(), digest: true})
		}
		if group.Key == "_meta" {
			continue
		}
		for _, d := range group.Value.Fields() {
			p := locked{name: canonical(d.Key), line: d.Line, digest: len(d.Value.Get("hashes").Items()) > 0}
			if p.place = cmp.Or(d.Value.Get("file"), d.Value.Get("path")).Text(); d.Value.Get("git") != nil {
				p.place = "git+" + d.Value.Get("git").Text()
			}
			visit(p)
		}
	}
	return err == nil
}
