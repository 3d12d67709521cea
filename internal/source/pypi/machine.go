package pypi

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"trustwarden/internal/source/registry"
)

// A machine is what a wheel has to suit.
type machine struct {
	python   string // "3.12.1", or "" if none is installed
	os, arch string // as Go spells them
	system   int    // the version of glibc or macOS, as release gives it; 0 if it is not known
}

func thisMachine(ctx context.Context) machine {
	m := machine{python: strings.TrimPrefix(registry.AskOnce(ctx, "python3", "--version"), "Python "), os: runtime.GOOS, arch: runtime.GOARCH}
	switch m.os {
	case "linux":
		m.system = release(registry.AskOnce(ctx, "getconf", "GNU_LIBC_VERSION"), "glibc %d.%d")
	case "darwin":
		m.system = release(registry.AskOnce(ctx, "sw_vers", "-productVersion"), "%d.%d")
	}
	return m
}

// release reads a major and a minor version as one number, or gives 0.
func release(text, format string) int {
	var major, minor uint8
	if _, err := fmt.Sscanf(text, format, &major, &minor); err != nil || major > 99 || minor > 99 {
		return 0
	}
	return 100*int(major) + int(minor)
}

// fit ranks a wheel by its tags, in pip's order, and returns 0 for one that the machine cannot run.
func (m machine) fit(pythons, abi, platforms string) (best int) {
	rank, platform := 0, 0
	for tag := range strings.SplitSeq(platforms, ".") {
		platform = max(platform, m.suits(tag))
	}
	switch {
	case platform > 0:
		rank = 10_000
	case abi != "none" || !slices.Contains(strings.Split(platforms, "."), "any"):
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
	const platformRanks = 2 * 100 * 100
	return best*platformRanks + min(best, 1)*platform
}

// suits ranks a platform tag by the system that it needs, the latest first, and returns 0 for another
// machine's. Linux is taken to have glibc, and a system of unknown version to be recent.
func (m machine) suits(tag string) int {
	processors := map[string]string{
		"linux/amd64": "x86_64", "linux/arm64": "aarch64", "darwin/amd64": "x86_64 universal2", "darwin/arm64": "arm64 universal2",
		"windows/amd64": "amd64", "windows/arm64": "arm64",
	}[m.os+"/"+m.arch]
	for processor := range strings.FieldsSeq(processors) {
		system, ok := strings.CutSuffix(tag, "_"+processor)
		if !ok {
			continue
		}
		modern, isAlias := map[string]string{"manylinux1": "manylinux_2_5", "manylinux2010": "manylinux_2_12", "manylinux2014": "manylinux_2_17"}[system]
		format := map[string]string{"linux": "manylinux_%d_%d", "darwin": "macosx_%d_%d"}[m.os]
		oldest := map[string]int{"linux/amd64": 205, "linux/arm64": 217, "darwin/amd64": 1004, "darwin/arm64": 1004}[m.os+"/"+m.arch]
		switch needs := release(cmp.Or(modern, system), format); {
		case m.os == "linux" && system == "linux", m.os == "windows" && system == "win":
			return 1
		case needs == 0, needs < oldest, needs > cmp.Or(m.system, needs), fmt.Sprintf(format, needs/100, needs%100) != cmp.Or(modern, system):
		case isAlias:
			return 2*needs - 1
		default:
			return 2 * needs
		}
	}
	return 0
}
