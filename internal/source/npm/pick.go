package npm

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"deps.dev/util/semver"

	"trustwarden/internal/files/data"
)

// A listing is a registry's document about one package.
type listing struct {
	Tags     map[string]string          `json:"dist-tags"`
	Versions map[string]json.RawMessage // few of which are ever parsed
	Time     map[string]string
}

func (l *listing) published(version string) time.Time {
	when, _ := time.Parse(time.RFC3339, l.Time[version])
	return when.UTC()
}

// A picker chooses among a package's versions as npm does on this machine.
type picker struct {
	tag    string    // that a range prefers
	before time.Time // later releases do not count, unless it is zero
	// installed returns the version of node or npm, or "" if it is not known.
	installed func(program string) string
}

func (s settings) picker(installed func(string) string) picker {
	p := picker{tag: cmp.Or(s.get("tag"), "latest"), installed: installed}
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if when, err := time.Parse(layout, s.get("before")); err == nil {
			p.before = when
		}
	}
	if days, err := strconv.ParseFloat(s.get("min-release-age"), 64); err == nil && p.before.IsZero() {
		p.before = time.Now().Add(-time.Duration(days * float64(24*time.Hour)))
	}
	return p
}

// pick returns the version for a tag, an exact version or a range, or "". A bare
// name is the range "*" and not the tag, so it passes over a latest that is
// deprecated or wants another Node.
func (p picker) pick(l *listing, wanted string) string {
	wanted = cmp.Or(strings.TrimSpace(wanted), "*")
	counts := func(version string) bool {
		_, listed := l.Versions[version]
		return listed && (p.before.IsZero() || !l.published(version).After(p.before))
	}
	within, err := parseRange(wanted)
	if tagged, ok := l.Tags[wanted]; ok && err != nil { // a tag that reads as a range is one
		if counts(tagged) {
			return tagged
		}
		within, err = semver.NPM.ParseConstraint("<=" + tagged)
	}
	if exact := strings.TrimLeft(wanted, "=v"); counts(exact) {
		return exact
	}
	if err != nil {
		return ""
	}
	const ideal = 3
	merit := func(version string) (n int) {
		m := parseManifest(string(l.Versions[version]))
		if p.suits(m) {
			n += 2
		}
		if !m.deprecated() {
			n++
		}
		return n
	}
	if usual := l.Tags[p.tag]; counts(usual) && (wanted == "*" || within.Match(usual)) && merit(usual) == ideal {
		return usual
	}
	merits := map[string]int{} // of the versions that fit
	for version := range l.Versions {
		if counts(version) && within.Match(version) {
			merits[version] = merit(version)
		}
	}
	if len(merits) == 0 {
		return ""
	}
	return slices.MaxFunc(slices.Collect(maps.Keys(merits)), func(a, b string) int {
		return cmp.Or(merits[a]-merits[b], semver.NPM.Compare(a, b), strings.Compare(a, b))
	})
}

// parseRange takes an empty alternative for any version, as npm does.
func parseRange(text string) (*semver.Constraint, error) {
	alternatives := strings.Split(text, "||")
	for i, alternative := range alternatives {
		alternatives[i] = cmp.Or(strings.TrimSpace(alternative), "*")
	}
	return semver.NPM.ParseConstraint(strings.Join(alternatives, " || "))
}

// suits reports whether the engines that m asks for are those installed.
func (p picker) suits(m Manifest) bool {
	for _, program := range []string{"node", "npm"} {
		wanted := m.Get("engines", program).Text()
		if wanted == "" {
			continue
		}
		have, err := semver.NPM.Parse(strings.TrimPrefix(p.installed(program), "v"))
		if err != nil {
			continue
		}
		if want, err := parseRange(wanted); err != nil || !want.MatchVersionPrerelease(have) {
			return false
		}
	}
	return true
}

// deprecated is so for a message; registries also hold true and false.
func (m Manifest) deprecated() bool {
	why := m.Get("deprecated")
	return why.True() || why.Kind() == data.String && why.Text() != ""
}
