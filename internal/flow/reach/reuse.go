package reach

import (
	"slices"

	"trustwarden/internal/files"
	"trustwarden/internal/flow"
	"trustwarden/internal/flow/fact"
)

// follow spares the work of a start that differs from an earlier one only in where it is declared.
func (m *mapper) follow(start flow.Start) *flow.Trace {
	select {
	case <-m.stop:
		return &flow.Trace{}
	default:
	}
	if start.File != nil {
		return m.followOnce(start)
	}
	if start.Skip != nil || !start.OneLine || start.Quoted {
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

// followOnce walks a large file that needs no other just once, however many copies of it there are.
func (m *mapper) followOnce(start flow.Start) *flow.Trace {
	const large = 100_000
	file := start.File
	if len(file.Text) < large {
		return m.reader.Follow(start)
	}
	first := m.bundles[file.Text]
	if first == nil || first.Reached[0].Lang != file.Lang {
		trace := m.reader.Follow(start)
		if len(trace.Reached) == 1 && !slices.ContainsFunc(trace.Facts, func(f fact.Fact) bool { return f.Kind == fact.Missing }) {
			m.bundles[file.Text] = trace
		}
		return trace
	}
	original := first.Reached[0]
	file.Depth, file.Reason = original.Depth, original.Reason
	copied := first.Moved(func(p fact.Place) fact.Place { return fact.Place{File: file.File, Line: p.Line} })
	copied.Reached = []*files.File{file}
	return copied
}

type traced struct {
	from fact.Place
	*flow.Trace
}
