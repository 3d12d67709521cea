package reach

import (
	"slices"

	"trustwarden/internal/files"
	"trustwarden/internal/flow"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/source/tree"
)

// follow spares the work of a start that differs from an earlier one only in where it is declared.
func (m *mapper) follow(start flow.Start) *flow.Trace {
	if m.stopped() != nil {
		return &flow.Trace{}
	}
	if start.File != nil && !start.Loaded {
		return m.followCopy(start)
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

// followCopy walks a bundle that nothing loads only once, in however many folders it lies, if it keeps to itself.
func (m *mapper) followCopy(start flow.Start) *flow.Trace {
	const bundle = 256 << 10
	file := start.File
	if len(file.Text) < bundle {
		return m.reader.Follow(start)
	}
	key := [7]any{file.Text, file.Lang}
	first, ok := m.traces[key]
	if !ok || !m.sameFolders(tree.Parent(first.Reached[0].File), tree.Parent(file.File)) {
		trace := m.reader.Follow(start)
		if len(trace.Reached) == 1 && !slices.ContainsFunc(trace.Facts, func(f fact.Fact) bool { return f.Kind == fact.Tool }) {
			m.traces[key] = traced{Trace: trace}
		}
		return trace
	}
	original := first.Reached[0]
	file.Depth, file.Reason = original.Depth, original.Reason
	trace := first.Moved(func(p fact.Place) fact.Place {
		if p.File == original.File {
			p.File = file.File
		}
		return p
	})
	trace.Reached = []*files.File{file}
	return trace
}

func (m *mapper) sameFolders(a, b string) bool {
	return slices.EqualFunc(m.files.Under(a), m.files.Under(b), func(x, y *files.File) bool {
		return x.File[len(a):] == y.File[len(b):] && x.Text == y.Text
	})
}

type traced struct {
	from fact.Place
	*flow.Trace
}
