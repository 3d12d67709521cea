package reach

import (
	"trustwarden/internal/flow"
	"trustwarden/internal/flow/fact"
)

// follow spares the work of a start that differs from an earlier one only in where it is declared.
func (m *mapper) follow(start flow.Start) *flow.Trace {
	if m.stopped() != nil {
		return &flow.Trace{}
	}
	if start.File != nil || start.Skip != nil || !start.OneLine || start.Quoted {
		return m.reader.Follow(start)
	}
	key := [...]any{start.Path, start.Script, start.Lang, start.Prelude, start.Root, start.Dir, [...]bool{start.Hook, start.Mod}}
	first, ok := m.traces[key]
	if !ok {
		first = traced{start.At, m.reader.Follow(start)}
		m.traces[key] = first
	}
	return first.Moved(func(p fact.Place) fact.Place {
		if p == first.from {
			return start.At
		}
		return p
	})
}

type traced struct {
	from fact.Place
	*flow.Trace
}
