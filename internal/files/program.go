package files

import (
	"path"
	"slices"
	"strings"

	"trustwarden/ledger"
)

// IsInstallerName reports whether name is that of a compiled installer.
func IsInstallerName(name string) bool {
	return slices.Contains(strings.Fields(".msi .msix .exe .dmg .pkg .deb .rpm .appimage"), strings.ToLower(path.Ext(name)))
}

// IsProgram reports whether f is a compiled program or installer, which only a first run can show.
func (f *File) IsProgram() bool {
	return f.Status == ledger.Unread && (f.Class == ledger.Executable || IsInstallerName(f.File))
}
