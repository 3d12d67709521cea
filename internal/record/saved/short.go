package saved

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"trustwarden/internal/problem"
	"trustwarden/internal/report/inert"
	"trustwarden/internal/source/tree"
	"trustwarden/terms"
	"trustwarden/vet"
)

// The short text leaves out what terms are derived from. It says exactly what
// was vetted, and by that the whole report is found among those that were kept.

// From labels the row of the short text that holds the [Identity].
const From = "From"

// Identity says what was vetted and for which host, in at most three lines. The last is the pin.
func Identity(r *vet.Report) []string {
	from, pin := r.Source, "commit "+cmp.Or(r.SHA, "none")
	if dir := Folder(r); dir != "" {
		from += ", folder " + dir
	}
	if r.Origin.Host != "" {
		from += ", for " + r.Origin.Host
	}
	if digest, ok := strings.CutPrefix(r.SHA, "sha256:"); ok {
		pin = "digest " + digest
	}
	if r.Understood == "" || r.Understood == from {
		return []string{from, pin}
	}
	return []string{r.Understood, from, pin}
}

// Folder is the candidate's folder, unless its source as the user typed it already names that.
func Folder(r *vet.Report) string {
	if o := r.Origin; o.Local == "" || !strings.HasSuffix("/"+filepath.ToSlash(filepath.Clean(r.Source)), "/"+o.Path) {
		return o.Path
	}
	return ""
}

// unfolded is the same however the lines were wrapped.
func unfolded(lines ...string) string {
	return strings.Join(strings.Fields(inert.Terminal(strings.Join(lines, ""))), "")
}

// slot names the file that a report is kept in.
func slot(identity []string) string {
	return filepath.Join("reports", fmt.Sprintf("%.8x.json", sha256.Sum256([]byte(unfolded(identity...)))))
}

const mostKept = 256

// prune removes the older half of the kept reports once there are too many.
func prune(folder string) {
	kept, _ := os.ReadDir(folder)
	if len(kept) <= mostKept {
		return
	}
	written := map[string]time.Time{}
	for _, entry := range kept {
		if info, err := entry.Info(); err == nil {
			written[entry.Name()] = info.ModTime()
		}
	}
	slices.SortFunc(kept, func(a, b os.DirEntry) int { return written[b.Name()].Compare(written[a.Name()]) })
	for _, old := range kept[mostKept/2:] {
		os.Remove(filepath.Join(folder, old.Name()))
	}
}

// readShort reports whether the lines are the short text.
func (r *Report) readShort(lines []string) bool {
	text := strings.Join(lines, "\n")
	m := regexp.MustCompile(`(?m)^` + From + ` +((?:.+\n)+?(?:commit\s+(none|[0-9a-f\n]{40,})|digest\s+([0-9a-f\n]{64,})))$`).
		FindStringSubmatch(text)
	if m == nil {
		return false
	}
	r.identity = unfolded(strings.Split(m[1], "\n")...)
	headline, _, _ := strings.Cut(text, "\n\n")
	if m := regexp.MustCompile(`(?s).*,\san?\s[\w\s]*?(\w+)(?:\sserver)?\s\(.*\)\sat\s([0-9a-f]{7})`).FindStringSubmatch(headline); m != nil {
		r.Kind, r.SHA = strings.ToLower(m[1]), m[2]
	}
	if m := regexp.MustCompile(`(?ms)^Policy +(.+?),\swith\sits\sfour`).FindStringSubmatch(text); m != nil {
		r.Policy, r.Questions = m[1], true
	}
	return true
}

// isShortOf reports whether r could be the short text of kept. The same files give
// other terms when they are vetted as another kind, or under another policy.
func (r *Report) isShortOf(kept *vet.Report) bool {
	samePolicy := kept.Questions == r.Questions && (!r.Questions || unfolded(kept.Policy) == unfolded(strings.Fields(r.Policy)...))
	return unfolded(Identity(kept)...) == r.identity && kept.Verdict == r.Verdict && kept.Kind == r.Kind &&
		strings.HasPrefix(tree.Hex(kept.SHA), r.SHA) && samePolicy
}

// whole returns the report that a short text was made from.
func (r *Report) whole() (*Report, error) {
	kept, err := load(slot([]string{r.identity}))
	switch {
	case err == nil && r.isShortOf(kept.Report):
		return kept, nil
	case !r.Verdict.Acceptable():
		r.SHA = "" // the headline has only its start
		r.Reasons, r.Terms, r.Gatewarden = []string{"the report says so"}, []terms.Term{}, []terms.Control{}
		return r, nil
	}
	return nil, problem.New(problem.Misuse, "the short report does not say enough to derive terms, and no such vet is kept on this machine").
		WithHint("vet the same source here, with --ref and the commit that it gives; or give a report made with --json or --verbose")
}
