package pypi

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"deps.dev/util/semver"
)

// A choice is a file that could be installed.
type choice struct {
	file
	version *semver.Version
	written string // the version as the file's name has it
	fit     int    // 0 for a source archive, and more the closer a wheel is made for the machine
	build   int    // a wheel's build tag is a number, and then any text
	rebuild string

	otherWheels int // of its version
}

// pick returns the file that an installer takes: the highest version that fits, and of that
// the closest wheel. A yanked file needs an exact pin, and a pre-release is
// taken only if nothing else fits or, by pip, if the range names one.
func (m machine) pick(files []file, spec Spec) (choice, bool) {
	exactly, arbitrary := strings.CutPrefix(spec.Range, "===")
	within, err := semver.PyPI.ParseConstraint(cmp.Or(spec.Range, ">=0.dev0"))
	if err != nil && !arbitrary {
		return choice{}, false
	}
	pinned := strings.HasPrefix(spec.Range, "==") && !strings.Contains(spec.Range, "*")
	var fitting []choice
	for _, f := range files {
		c, ok := m.consider(f, spec.Name)
		if ok && (pinned || !f.yanked()) && (spec.Range == "" || arbitrary && c.written == exactly || !arbitrary && within.MatchVersionPrerelease(c.version)) {
			fitting = append(fitting, c)
		}
	}
	if len(fitting) == 0 {
		return choice{}, false
	}
	wantsEarly := isEarly(spec.Range) && spec.Installer != UV
	standing := func(c choice) (n int) {
		if !c.yanked() {
			n += 2
		}
		if wantsEarly || !isEarly(c.written) {
			n++
		}
		return n
	}
	best := slices.MaxFunc(fitting, func(a, b choice) int {
		return cmp.Or(standing(a)-standing(b), a.version.Compare(b.version), a.fit-b.fit, a.build-b.build, strings.Compare(a.rebuild, b.rebuild))
	})
	for _, f := range files {
		_, rest, _ := strings.Cut(f.Filename, "-")
		written, _, _ := strings.Cut(rest, "-")
		if strings.HasSuffix(f.Filename, ".whl") && f.Filename != best.Filename && semver.PyPI.Compare(written, best.written) == 0 {
			best.otherWheels++
		}
	}
	return best, true
}

// isEarly reports whether a version, or a range, names a pre-release or a development release.
func isEarly(version string) bool {
	version, _, _ = strings.Cut(strings.ToLower(version), "+")
	return strings.ContainsAny(version, "abcd") || strings.Contains(version, "pre")
}

func (m machine) consider(f file, name string) (c choice, ok bool) {
	c.file = f
	if stem, isWheel := strings.CutSuffix(f.Filename, ".whl"); isWheel {
		parts := strings.Split(stem, "-") // name, version, perhaps a build, and three tags
		if len(parts) < 5 || len(parts) > 6 || Canonical(parts[0]) != name {
			return c, false
		}
		if len(parts) > 5 {
			c.rebuild = strings.TrimLeft(parts[2], "0123456789")
			number, err := strconv.Atoi(strings.TrimSuffix(parts[2], c.rebuild))
			if c.build = number + 1; err != nil { // even 0 comes after none
				return c, false
			}
		}
		tags := parts[len(parts)-3:]
		if c.written, c.fit = parts[1], m.fit(tags[0], tags[1], tags[2]); c.fit == 0 {
			return c, false
		}
	} else {
		stem := strings.TrimSuffix(strings.TrimSuffix(f.Filename, ".tar.gz"), ".zip")
		at := strings.LastIndexByte(stem, '-')
		if stem == f.Filename || at < 0 || Canonical(stem[:at]) != name {
			return c, false
		}
		c.written = stem[at+1:]
	}
	if needs, err := semver.PyPI.ParseConstraint(f.RequiresPython); err == nil && f.RequiresPython != "" && m.python != "" && !needs.Match(m.python) {
		return c, false
	}
	var err error
	c.version, err = semver.PyPI.Parse(c.written)
	return c, err == nil
}
