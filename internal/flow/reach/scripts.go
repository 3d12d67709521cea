package reach

import (
	"path"
	"slices"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/flow"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/surface"
	"trustwarden/ledger"
)

// followInstallers starts each installer that nothing has reached, if there is nothing else to install. Beside
// an extension it is only shipped: the pinned recipe takes its place, and a term says not to run it.
func (m *mapper) followInstallers() {
	for _, file := range m.files.Files {
		if !m.HasExtension && IsInstaller(file) && file.Role == ledger.Dormant {
			m.followFile(file, nil)
		}
	}
}

func (m *mapper) followFile(file *files.File, skill *surface.Instruction) {
	if file.Promote(ledger.Runtime); file.Lang == "" && (file.Text == "" || isOpaque(file)) || m.covered[file] == ledger.Runtime {
		return
	}
	run := &Run{Kind: Script, Role: ledger.Runtime, Place: fact.Place{File: file.File}, Skill: skill}
	start := flow.Start{File: file, Dir: path.Dir(file.File)}
	if skill != nil {
		start.Root, start.Dir = skill.Root, skill.Dir
	}
	if IsInstaller(file) {
		run.Kind = Installer
	}
	m.add(run, start)
}

// IsInstaller reports whether a file is named and placed as one that a user runs to install the candidate.
func IsInstaller(file *files.File) bool {
	dir, base := path.Split(strings.ToLower(file.File))
	stem := strings.TrimSuffix(base, path.Ext(base))
	named := stem == "install" || stem == "installer" || stem == "uninstall" || strings.HasPrefix(stem, "install-") || strings.HasPrefix(stem, "install_") ||
		(stem == "setup" || stem == "bootstrap") && !file.Lang.IsJS() && base != "setup.py"
	return named && (dir == "" || dir == "scripts/" || dir == "bin/") && (file.Lang != "" || file.Class == ledger.Executable) && file.Lang != "go"
}

// followRest starts every file of code in a role that has not been followed in it.
func (m *mapper) followRest(role ledger.Role) {
	var rest []*files.File
	for _, file := range m.files.Files {
		if file.Role == role && file.Lang != "" && file.Text != "" {
			rest = append(rest, file)
		}
	}
	for _, file := range mainsFirst(rest) {
		if role.Outweighs(m.covered[file]) {
			m.add(&Run{Kind: Unreached, Role: role, Place: fact.Place{File: file.File}}, flow.Start{File: file, Dir: path.Dir(file.File)})
		}
	}
}

// mainsFirst puts programs ahead of the modules that they may import, which then need no run of their own.
func mainsFirst(set []*files.File) []*files.File {
	var mains, others []*files.File
	for _, file := range set {
		stem, _, _ := strings.Cut(path.Base(file.File), ".")
		if strings.HasPrefix(file.Text, "#!") || slices.Contains([]string{"main", "__main__", "index", "server", "cli"}, stem) {
			mains = append(mains, file)
		} else {
			others = append(others, file)
		}
	}
	return append(mains, others...)
}
