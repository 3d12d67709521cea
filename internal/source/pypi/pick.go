package pypi

import (
	"cmp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"deps.dev/util/semver"
)

// A machine is what a wheel has to suit.
type machine struct {
	python   string // "3.12.1", or "" if none is installed
	os, arch string // as Go spells them
}

func thisMachine(python string) machine { return machine{python, runtime.GOOS, runtime.GOARCH} }

// A choice is a file that could be installed.
type choice struct {
	file
	version *semver.Version
	written string // the version as the file's name has it
	fit     int    // 0 for a source archive, and more the closer a wheel is made for the machine
	build   int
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
	return slices.MaxFunc(fitting, func(a, b choice) int {
		return cmp.Or(standing(a)-standing(b), a.version.Compare(b.version), a.fit-b.fit, a.build-b.build)
	}), true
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
		if len(parts) < 5 || Canonical(parts[0]) != name {
			return c, false
		}
		if len(parts) > 5 {
			c.build, _ = strconv.Atoi(parts[2])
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

// fit ranks a wheel by its tags, in pip's order, and returns 0 for one that the machine cannot run.
func (m machine) fit(pythons, abi, platforms string) (best int) {
	rank := 0
	switch tags := strings.Split(platforms, "."); {
	case slices.ContainsFunc(tags, m.runs):
		rank = 10_000
	case !slices.Contains(tags, "any"):
		return 0
	}
	_, rest, _ := strings.Cut(m.python, ".")
	rest, _, _ = strings.Cut(rest, ".")
	ours, unknown := strconv.Atoi(rest)
	for python := range strings.SplitSeq(pythons, ".") {
		digits, isCPython := strings.CutPrefix(python, "cp3")
		if !isCPython {
			digits = strings.TrimPrefix(python, "py3")
		}
		minor, err := strconv.Atoi(cmp.Or(digits, "0"))
		same, older := unknown != nil || minor == ours, unknown != nil || minor <= ours
		switch {
		case err != nil || minor < 0 || minor > 99:
		case isCPython && same && abi == python:
			best = max(best, rank+400+minor)
		case isCPython && same && (abi == "abi3" || abi == "none"):
			best = max(best, rank+300+len(abi))
		case isCPython && older && abi == "abi3":
			best = max(best, rank+200+minor)
		case !isCPython && older && abi == "none" && digits == "": // py3 comes after this very version, and before older ones
			best = max(best, rank+101)
		case !isCPython && abi == "none" && unknown == nil && same:
			best = max(best, rank+102)
		case !isCPython && older && abi == "none":
			best = max(best, rank+1+minor)
		}
	}
	return best
}

// runs reports whether a platform tag is the machine's. Linux is taken to have glibc, and any system to be recent.
func (m machine) runs(platform string) bool {
	systems := map[string][]string{"linux": {"manylinux", "linux_"}, "darwin": {"macosx_"}, "windows": {"win_"}}[m.os]
	processors := map[string][]string{"amd64": {"_x86_64", "_amd64", "_universal2"}, "arm64": {"_aarch64", "_arm64", "_universal2"}}[m.arch]
	return slices.ContainsFunc(systems, func(s string) bool { return strings.HasPrefix(platform, s) }) &&
		slices.ContainsFunc(processors, func(p string) bool { return strings.HasSuffix(platform, p) })
}
