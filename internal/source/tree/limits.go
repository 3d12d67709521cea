package tree

import "cmp"

// Bounds on one file or archive. Past one, that file's row is UNREAD or its
// entry point unfollowed; the rest of the candidate is not affected.
const (
	MaxRead    = 64 << 20
	MaxParsed  = 16 << 20
	MaxNesting = 500

	MaxArchiveDepth    = 3
	MaxArchiveMembers  = 10_000
	MaxArchiveExpanded = 256 << 20
)

// Limits bounds a whole candidate. Past one, the vet is refused with the
// name of the flag that raises it. A zero field means the default.
type Limits struct {
	Files    int   // --max-files
	Bytes    int64 // --max-bytes
	Download int64 // --max-download
}

// OrDefault fills in the fields that are zero.
func (c Limits) OrDefault() Limits {
	return Limits{
		Files:    cmp.Or(c.Files, 200_000),
		Bytes:    cmp.Or(c.Bytes, 2<<30),
		Download: cmp.Or(c.Download, 512<<20),
	}
}
