package manifest

import (
	"errors"
	"slices"
	"strings"

	"trustwarden/internal/files/data"
)

var errTangled = errors.New("it is written in a way that cannot be edited safely")

// A span is the bytes from start up to end.
type span struct{ start, end int }

func (s span) of(text string) string          { return text[s.start:s.end] }
func (s span) replace(text, by string) string { return text[:s.start] + by + text[s.end:] }

// Revert returns text with e as the old manifest had it, or without e if that had
// none, and says which: "restored" or "dropped".
func Revert(text, old string, e Entry) (edited, did string, err error) {
	now := Parse(e.File, text)
	at := slices.IndexFunc(now, func(other Entry) bool { return other.Whole == e.Whole })
	if at < 0 || e.Kind == Broken {
		return "", "", errors.New("the file must be mended by hand")
	}
	e = now[at] // with its line in this text
	before := Parse(e.File, old)
	was := predecessor(e, before, now)
	if was == nil && e.Kind != Action && slices.ContainsFunc(before, e.same) && e.InRepository() {
		return "", "", errors.New("its files changed and its entry did not; restore them with git")
	}
	want := slices.Delete(slices.Clone(now), at, at+1)
	if did = "dropped"; was != nil {
		did, want = "restored", append(want, *was)
	}
	if strings.Contains(text, "\r\n") { // git may have changed them on the way to the disk
		old = strings.ReplaceAll(strings.ReplaceAll(old, "\r\n", "\n"), "\n", "\r\n")
	}
	edit := map[data.Format]func(text, old string, e Entry, was *Entry) string{
		data.JSON: editJSON, data.YAML: editWorkflow, data.TOML: editTOML,
	}[formatOf(e.File)]
	// The edit is trusted only once the result reads as it should.
	if edited = edit(text, old, e, was); !slices.Equal(wholes(Parse(e.File, edited)), wholes(want)) {
		return "", "", errTangled
	}
	return edited, did, nil
}

func wholes(entries []Entry) []string {
	list := make([]string, len(entries))
	for i, e := range entries {
		list[i] = e.Whole
	}
	slices.Sort(list)
	return list
}
