package reach

import (
	"cmp"
	"slices"

	"trustwarden/internal/surface"
	"trustwarden/ledger"
)

// kind takes a manifest's word, and else looks for a server in the code.
func (m *mapper) kind() string {
	isMain := func(entry surface.Entry) bool { return entry.Kind == surface.PackageMain && entry.Dir == "" }
	isSkill := slices.ContainsFunc(m.surfaces.Instructions, func(in surface.Instruction) bool {
		return in.Kind == "skill" && in.Role == ledger.Instruction && !surface.InHostFolder(in.File)
	})
	// A server may ship a skill that teaches its use. A skill's script that only calls a server registers no tools.
	if m.surfaces.Kind == "skill" && m.packages.Server && m.Serves {
		return "mcp"
	}
	if (m.surfaces.Kind == "" || m.surfaces.Kind == "skill" && !isSkill) && (m.packages.Server || m.Serves || len(m.surfaces.Instructions) == 0 && slices.ContainsFunc(m.packages.Entries, isMain)) {
		return "mcp"
	}
	return cmp.Or(m.surfaces.Kind, "skill")
}
