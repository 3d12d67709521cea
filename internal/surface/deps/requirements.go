package deps

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/surface"
	"trustwarden/ledger"
)

const noExactVersion = "no exact version is given for %s"

func isRequirements(file string) bool {
	if !strings.HasSuffix(file, ".txt") {
		return false
	}
	base := strings.TrimSuffix(path.Base(file), ".txt")
	return strings.HasPrefix(base, "requirements") || strings.HasSuffix(base, "requirements") || path.Base(path.Dir(file)) == "requirements"
}

func isDevRequirements(file string) bool {
	if !isRequirements(file) {
		return false
	}
	return slices.ContainsFunc(strings.FieldsFunc(path.Base(file), func(c rune) bool { return c == '-' || c == '_' || c == '.' }), isDevWord)
}

func isDevWord(word string) bool {
	return slices.Contains([]string{"dev", "test", "tests", "docs", "lint", "ci"}, word)
}

// nameIn returns the name with which a specifier starts.
func nameIn(specifier string) string {
	specifier = strings.TrimSpace(specifier)
	return strings.TrimSuffix(specifier, strings.TrimLeft(specifier, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"))
}

// requirements reads a file for pip, and those that it includes.
func (r *reader) requirements(first *files.File, role ledger.Role) {
	for queue := []*files.File{first}; len(queue) > 0; queue = queue[1:] {
		f := queue[0]
		// A file that is included weighs as much as the one that includes it.
		again := role.Outweighs(f.Role)
		if f.Promote(role); r.included[f] == nil {
			r.included[f] = r.requirementLines(f)
		} else if !again {
			continue
		}
		queue = append(queue, r.included[f]...)
	}
}

// requirementLines returns the files that f includes, never nil.
func (r *reader) requirementLines(f *files.File) []*files.File {
	if f.Status == ledger.Read {
		f.Depth = ledger.Parsed
	}
	included := []*files.File{}
	pins := r.lockOf(f, true)
	var loose tally
	logicalLines(f.Text, func(number int, line string) {
		option, value := splitOption(line)
		switch option {
		case "-r", "--requirement", "-c", "--constraint":
			if other := r.files.Get(beside(f, value)); other != nil && !path.IsAbs(value) {
				included = append(included, other)
			} else {
				r.report(Foreign, f, number, cmp.Or(serverOf(value), "include"), "the file includes requirements from outside the candidate")
			}
		case "-i", "--index-url", "--pypi-url", "--extra-index-url", "-f", "--find-links":
			r.index(f, number, value)
		case "", "-e", "--editable":
			value, _, _ = strings.Cut(value, " --")
			r.need(nameIn(value), f.Role == ledger.Dev)
			q, ok := r.requirement(f, number, value)
			r.describe(f, "", "", surface.IsServerSDK(q.name))
			if q.exact {
				pins.names[q.name] = true
			} else if ok {
				loose.add(q.name, number)
			}
		}
	})
	r.tell(Unpinned, f, loose, noExactVersion)
	return included
}

// logicalLines visits each line without its comment, joined to its continuations.
func logicalLines(text string, visit func(number int, line string)) {
	var joined strings.Builder
	number, start := 0, 1
	for line := range strings.SplitSeq(strings.ReplaceAll(text, "\r", "\n")+"\n", "\n") {
		number++
		comment := strings.HasPrefix(strings.TrimSpace(line), "#")
		if part, continues := strings.CutSuffix(line, `\`); continues && !comment {
			joined.WriteString(part)
			continue
		}
		if !comment {
			joined.WriteString(line)
		}
		whole, _, _ := strings.Cut(strings.ReplaceAll(joined.String(), "\t", " "), " #")
		if whole = strings.TrimSpace(whole); whole != "" {
			visit(start, whole)
		}
		joined.Reset()
		start = number + 1
	}
}

// splitOption returns the first option on a line that takes a place, spelt in
// full, since pip takes any unambiguous start of one. It returns "" and the
// line if that is a requirement.
func splitOption(line string) (option, value string) {
	if line[0] != '-' {
		return "", line
	}
	words := append(strings.Fields(line), "")
	for i, word := range words[:len(words)-1] {
		name, attached, _ := strings.Cut(word, "=")
		if len(word) >= 2 && word[0] == '-' && strings.ContainsAny(word[1:2], "rcife") {
			return word[:2], strings.Trim(cmp.Or(word[2:], words[i+1]), `"'`)
		}
		for _, long := range []string{"--requirement", "--constraint", "--index-url", "--pypi-url", "--extra-index-url", "--find-links", "--editable"} {
			if len(name) > 2 && strings.HasPrefix(long, name) {
				return long, strings.Trim(cmp.Or(attached, words[i+1]), `"'`)
			}
		}
	}
	return words[0], ""
}

// A requirement is a Python package that comes from the index.
type requirement struct {
	name  string
	exact bool
}

// requirement parses one specifier (PEP 508). One that names a place is checked
// here and, like text that is no specifier, not returned.
func (r *reader) requirement(f *files.File, line int, text string) (requirement, bool) {
	text, _, _ = strings.Cut(strings.TrimSpace(text), ";")
	name, rest := canonical(nameIn(text)), text[len(nameIn(text)):]
	if rest = strings.TrimSpace(rest); strings.HasPrefix(rest, "[") {
		_, rest, _ = strings.Cut(rest, "]")
	}
	rest = strings.Trim(rest, " ()")
	switch {
	case strings.HasPrefix(rest, "@") && !strings.HasPrefix(text, "git@"):
		r.placed(f, line, name, strings.TrimSpace(rest[1:]))
	case isPlace(text):
		place, _, _ := strings.Cut(strings.TrimSpace(text), "[")
		r.placed(f, line, nameAt(place), place)
	case name != "" && (rest == "" || strings.ContainsAny(rest[:1], "=<>~!")):
		exact := false
		for clause := range strings.SplitSeq(rest, ",") {
			exact = exact || strings.HasPrefix(strings.TrimSpace(clause), "==") && !strings.Contains(clause, "*")
		}
		return requirement{name, exact}, true
	}
	return requirement{}, false
}

func isPlace(text string) bool {
	word, _, more := strings.Cut(strings.TrimSpace(text), " ")
	for _, ending := range []string{".whl", ".zip", ".tar.gz", ".tgz"} {
		if strings.HasSuffix(word, ending) {
			return true
		}
	}
	return strings.Contains(word, "://") || !more && (strings.HasPrefix(word, ".") || strings.Contains(word, "/"))
}

// nameAt names a package that is given only by its place.
func nameAt(place string) string {
	if _, egg, ok := strings.Cut(place, "#egg="); ok {
		place = egg
	}
	if end := strings.IndexAny(place, "?#&"); end >= 0 {
		place = place[:end]
	}
	if base := path.Base(place); base != serverOf(place) && !strings.Contains(base, ":") {
		name, _, _ := strings.Cut(base, "@")
		return name
	}
	return cmp.Or(serverOf(place), "unnamed")
}

// canonical spells a Python package's name as the index does.
func canonical(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "_", "-"), ".", "-"))
}
