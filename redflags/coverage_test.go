package redflags

import (
	"testing"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/files"
	"trustwarden/internal/source/tree"
	"trustwarden/ledger"
)

func TestRowsThatNoCaseCanLayOut(t *testing.T) {
	const font = "wOF2\x00\x01\x00\x00\x00\x00\x00\x10\x00\x01\x02\x03"
	files := files.Read(tree.Tree{
		{Path: "device", Mode: tree.Special}, {Path: "huge", Gap: "over the limit"}, {Path: "lib", Mode: tree.Submodule},
		{Path: "reached.woff2", Data: font}, {Path: "shown.woff2", Data: font},
	})
	files.Get("reached.woff2").Promote(ledger.Runtime)
	got := map[string]*Rule{}
	coverageFamily.check(&evidence.Evidence{Files: files}, func(r *Rule, f flag) { got[f.file] = r })
	for file, want := range map[string]*Rule{
		"device": unreadExecutable, "huge": unreadExecutable, "lib": submodule, "reached.woff2": unreadExecutable, "shown.woff2": unreadMedia,
	} {
		if got[file] != want {
			t.Errorf("%s: got %v, want %s", file, got[file], want.ID)
		}
	}
}
