package source

import (
	"trustwarden/internal/files"
	"trustwarden/internal/source/tree"
)

// loneProgram returns a release binary or compiled installer as a tree of one
// file, and nil for anything else. Nobody can read it, but its digest pins it.
func loneProgram(name, data string) []tree.File {
	set := []tree.File{{Path: name, Mode: tree.Executable, Size: int64(len(data)), Data: data}}
	if f := files.Read(set).Get(name); f == nil || !f.IsProgram() {
		return nil
	}
	return set
}
