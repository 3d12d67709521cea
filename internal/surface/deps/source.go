package deps

import (
	"fmt"
	"path"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/flow/known"
)

// serverOf names the host of a URL with its port, which tells one registry from another, or is "".
func serverOf(address string) string {
	if authority, hasScheme := known.Authority(address); hasScheme {
		return label(strings.TrimSuffix(authority, ":443"))
	}
	return ""
}

// label keeps a name to one word, so that a sentence cannot ride into a message.
func label(name string) string {
	const longest = 128
	end := strings.IndexFunc(name, func(c rune) bool { return c <= ' ' || c > '~' })
	if end < 0 {
		end = len(name)
	}
	if end = min(end, longest); end < len(name) {
		return name[:end] + "…"
	}
	return name
}

// origin describes where a package that is named by its place comes from. It
// returns "" for a folder of the candidate, whose files are read like any others.
func (r *reader) origin(f *files.File, place string) string {
	scheme, rest, _ := strings.Cut(place, ":")
	at := ""
	if host := serverOf(place); host != "" {
		at = " at " + host
	}
	switch scheme = strings.ToLower(scheme); {
	case scheme == "http":
		return "plain http" + at
	case strings.HasPrefix(scheme, "git"), scheme == "bitbucket", scheme == "gist", strings.Contains(scheme, "ssh"),
		strings.Contains(place, ".git#"), strings.HasSuffix(place, ".git"):
		return "a git repository" + at
	case at != "":
		return "an address outside any registry" + at
	case scheme == "file", scheme == "link", scheme == "portal", scheme == "workspace":
		place = rest
	}
	to := beside(f, place)
	switch {
	case path.IsAbs(place), strings.HasPrefix(to+"/", "../"), strings.ContainsAny(place, `~:\$`):
		return "a path outside the candidate"
	case len(r.files.Under(to)) == 0:
		return "a path that is no folder of the candidate"
	}
	return ""
}

// placed reports a package that is named by its place, unless that is inside.
func (r *reader) placed(f *files.File, line int, name, place string) {
	if from := r.origin(f, place); from != "" {
		r.report(Foreign, f, line, label(name), fmt.Sprintf("%s comes from %s", label(name), from))
		r.Issues[len(r.Issues)-1].named = true
	}
}

// index reports a registry or index that a candidate's own file chooses.
func (r *reader) index(f *files.File, line int, address string) {
	subject := serverOf(address)
	if subject == "" {
		subject = "a place that is no web address"
	}
	r.report(Foreign, f, line, subject, "the file sends the package manager to "+subject)
}

// A tally counts packages with one fault, so that they make one issue.
type tally struct {
	names map[string]bool
	first string
	line  int
}

func (t *tally) add(name string, line int) {
	if t.names == nil {
		t.names, t.first, t.line = map[string]bool{}, label(name), line
	}
	t.names[name] = true
}

func (t *tally) count() int { return len(t.names) }

func (t *tally) String() string {
	if t.count() == 1 {
		return t.first
	}
	return fmt.Sprintf("%s and %d more", t.first, t.count()-1)
}

// tell reports a tally; the format has one %s, for the packages.
func (r *reader) tell(kind Kind, f *files.File, t tally, format string) {
	if t.count() > 0 {
		r.report(kind, f, t.line, "", fmt.Sprintf(format, t.String()))
	}
}
