package licence

import (
	"cmp"
	"path"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/files/data"
	"trustwarden/internal/files/match"
)

// A reader remembers texts, since a collection repeats one licence in each skill.
type reader struct{ known map[string]Statement }

// statement returns what a file says of the licence, if it is one that can.
func (r reader) statement(f *files.File) Statement {
	var s Statement
	switch base := path.Base(f.File); {
	case isLicenceFile(f.File) && f.Lang == "" && strings.TrimSpace(f.Text) != "":
		if s = r.known[f.Text]; s.ID == "" {
			s = fromText(f.Text)
			r.known[f.Text] = s
		}
	case base == "SKILL.md":
		s = fromFrontMatter(f.Text)
	case base == "plugin.json", base == "package.json", base == "pyproject.toml", base == "Cargo.toml":
		s = fromManifest(f)
	}
	s.File = f.File
	return s
}

func isLicenceFile(file string) bool {
	base := path.Base(file)
	for _, name := range []string{"license", "licence", "copying", "unlicense", "mit-license", "eula"} {
		if !match.HasPrefix(base, name) {
			continue
		}
		// LICENSE-MIT is one, but license-check.md is a page about them.
		switch rest := base[len(name):]; strings.ToLower(rest) {
		case "", ".md", ".txt", ".rst":
			return true
		default:
			return base[:len(name)] == strings.ToUpper(name) && strings.ContainsAny(rest[:1], "-._") && data.FormatOf(base) == ""
		}
	}
	return path.Base(path.Dir(file)) == "LICENSES"
}

func fromFrontMatter(text string) Statement {
	if !strings.HasPrefix(text, "---") {
		return Statement{}
	}
	number := 0
	for line := range strings.Lines(text) {
		if number++; number > 1 && strings.HasPrefix(line, "---") {
			break
		}
		if value, ok := strings.CutPrefix(line, "license:"); ok {
			return fromName(strings.Trim(value, " \t\n\"'"), number)
		}
	}
	return Statement{}
}

func fromManifest(f *files.File) Statement {
	if !strings.Contains(f.Text, "license") {
		return Statement{}
	}
	doc, _ := data.Parse(data.FormatOf(f.File), f.Text) // whoever owns the manifest reports its errors
	root := doc.Root
	field := cmp.Or(root.Get("license"), root.Get("project", "license"), root.Get("tool", "poetry", "license"), root.Get("package", "license"))
	return fromName(cmp.Or(field.Get("type"), field.Get("text"), field).Text(), field.Line())
}

// fromReadme reads the few lines under a heading "License".
func fromReadme(f *files.File) Statement {
	if f == nil {
		return Statement{}
	}
	at, number := 0, 0
	for line := range strings.Lines(f.Text) {
		at, number = at+len(line), number+1
		if line[0] != '#' {
			continue
		}
		if title := normalise(line); title == " license " {
			const few = 400
			section, _, _ := strings.Cut(f.Text[at:min(len(f.Text), at+few)], "\n#")
			if s := fromName(section, number); s.ID != "" && (s.ID != Unrecognised || s.Limit != "") {
				s.File = f.File
				return s
			}
		}
	}
	return Statement{}
}
