package report

import (
	"slices"
	"strings"

	"trustwarden/vet"
)

// An ability is all the capabilities of one kind, under a plain name.
type ability struct {
	label    string
	subjects []string
}

// abilities puts first what a reader most needs to know.
func abilities(capabilities []vet.Capability) []ability {
	order := []string{"network", "listen", "credential", "unpinned", "permission", "write", "exec", "opaque"}
	labels := []string{"connect to", "listen on", "use secrets", "fetch code", "act unasked", "write to", "run", "not followed"}
	groups := groupBy(capabilities, func(c vet.Capability) string { return c.Kind })
	slices.SortStableFunc(groups, func(a, b []vet.Capability) int {
		return slices.Index(order, a[0].Kind) - slices.Index(order, b[0].Kind)
	})
	var list []ability
	for _, group := range groups {
		label := group[0].Kind
		if i := slices.Index(order, label); i >= 0 {
			label = labels[i]
		}
		list = append(list, ability{label, distinct(group, subjectOf)})
	}
	return list
}

// subjectOf says what a bare name is, where the label does not.
func subjectOf(c vet.Capability) string {
	if c.Kind == "unpinned" && c.Subject != "" && !strings.ContainsAny(c.Subject, " :") {
		return "the package " + c.Subject
	}
	return c.Subject
}

func abilityLabel(kind string) string {
	if label := map[string]string{"entry": "entry point", "reach": "run the file", "unread": "unread file"}[kind]; label != "" {
		return label
	}
	return abilities([]vet.Capability{{Kind: kind}})[0].label
}
