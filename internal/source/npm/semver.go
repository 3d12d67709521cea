package npm

import (
	"slices"
	"strconv"
	"strings"
)

// best picks what npm would for a range: the latest tag if it fits, or else the
// highest release that does. It returns "" for none, and for hyphen ranges and
// pre-releases, which the user must name exactly.
func best(wanted, latest string, versions []string) string {
	var found string
	for _, version := range versions {
		v, ok := numbers(version)
		if !ok || len(v) != 3 || !fits(v, wanted) {
			continue
		}
		if version == latest {
			return version
		}
		if highest, _ := numbers(found); slices.Compare(v, highest) > 0 {
			found = version
		}
	}
	return found
}

// numbers reads "1.2.3", or the leading part that "1.2" or "1.x" gives.
func numbers(version string) (v []int, ok bool) {
	for part := range strings.SplitSeq(strings.TrimPrefix(version, "v"), ".") {
		if part == "*" || part == "x" || part == "X" {
			break
		}
		n, err := strconv.Atoi(part)
		if err != nil || len(v) == 3 {
			return nil, false
		}
		v = append(v, n)
	}
	return v, true
}

func fits(v []int, wanted string) bool {
	for alternative := range strings.SplitSeq(wanted, "||") {
		bounds := strings.Fields(alternative)
		if len(bounds) > 0 && !slices.ContainsFunc(bounds, func(bound string) bool { return !within(v, bound) }) {
			return true
		}
	}
	return false
}

func within(v []int, bound string) bool {
	digits := strings.TrimLeft(bound, "^~<>=")
	b, ok := numbers(digits)
	if !ok {
		return false
	}
	order := slices.Compare(v[:len(b)], b)
	agrees := func(n int) bool { n = min(n, len(b)); return order >= 0 && slices.Equal(v[:n], b[:n]) }
	switch strings.TrimSuffix(bound, digits) {
	case "", "=":
		return order == 0
	case "~":
		return agrees(2)
	case "^":
		if i := slices.IndexFunc(b, func(n int) bool { return n != 0 }); i >= 0 {
			return agrees(i + 1)
		}
		return order == 0
	case ">":
		return order > 0
	case ">=":
		return order >= 0
	case "<":
		return order < 0
	case "<=":
		return order <= 0
	}
	return false
}
