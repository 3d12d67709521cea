package terms

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"trustwarden/internal/report/inert"
	"trustwarden/internal/source/tree"
)

// digest returns the archive's digest in hex, if the pin is one and not a commit.
func (in Input) digest() (string, bool) { return tree.Hex(in.SHA), tree.IsDigest(in.SHA) }

// safeName makes a stranger's name fit to be a folder or a plugin id, unquoted.
func (in Input) safeName() string {
	const longest = 64
	name := strings.Trim(keepOnly(cmp.Or(in.Origin.Plugin, in.Name), "_-.", '-'), "-.")
	return cmp.Or(strings.TrimRight(name[:min(len(name), longest)], "-."), "extension")
}

// home is the folder that a recipe fills, as a shell word. Each pin has its own,
// so that a new one never lands on top of an old one.
func (in Input) home() string {
	digits, _ := in.digest()
	return "~/.vetted/" + in.safeName() + "-" + digits[:7]
}

// location is where the files can be had. A repository on this machine comes
// first, since its commit may never have been pushed; but not the host's own
// clone of a marketplace, which moves.
func (in Input) location() string {
	if in.Origin.Marketplace != "" {
		return cmp.Or(in.Origin.URL, in.Origin.Local)
	}
	return cmp.Or(in.Origin.Local, in.Origin.URL)
}

// copyTo returns commands that put the vetted files, and no others, in the new
// folder dir. They stop rather than touch a folder that has something in it.
func (in Input) copyTo(dir string) []string {
	if digest, ok := in.digest(); ok {
		return in.unpackTo(dir, digest)
	}
	// A checkout would prefer a branch that is named like the commit, and
	// "git archive" obeys the candidate's export attributes. read-tree does neither.
	return []string{
		"git clone -qn -- " + inert.ShellWord(in.location()) + " " + dir,
		"git -C " + dir + " read-tree -u --reset " + inert.ShellWord(in.SHA+":"+in.Origin.Path),
		"rm -rf " + dir + "/.git",
	}
}

// unpackTo checks a private copy of the archive, so that it cannot change between the check and its use.
func (in Input) unpackTo(dir, digest string) []string {
	commands := []string{"tmp=$(mktemp -d)"}
	switch o := in.Origin; {
	case o.NPM != "":
		commands = append(commands, `(cd "$tmp" && npm pack -s --ignore-scripts -- `+inert.ShellWord(o.NPM)+" && mv ./*.tgz archive)")
	case o.Local != "":
		commands = append(commands, "cp -- "+inert.ShellWord(o.Local)+` "$tmp/archive"`)
	default:
		commands = append(commands, `curl -fsSLg -o "$tmp/archive" -- `+inert.ShellWord(o.URL))
	}
	unpack := `unzip -q "$tmp/archive" -d "$tmp/files"`
	if in.isTar() {
		unpack = `mkdir "$tmp/files" && tar -xf "$tmp/archive" -C "$tmp/files"`
	}
	if in.Origin.Program != "" {
		unpack = `mkdir "$tmp/files" && install "$tmp/archive" "$tmp"/` + inert.ShellWord("files/"+in.Origin.Program)
	}
	if in.Origin.NPM != "" {
		unpack += " --strip-components 1" // as npm does, whatever the folder is called
	}
	return append(commands,
		`printf '%s  %s\n' `+digest+` "$tmp/archive" | sha256sum -c -`,
		unpack,
		"mkdir -p "+path.Dir(dir)+" && mkdir "+dir,
		`cp -RP "$tmp"/`+inert.ShellWord(path.Join("files", in.Origin.Wrapper, in.Origin.Path)+"/.")+" "+dir,
		`rm -rf "$tmp"`)
}

func (in Input) isTar() bool {
	name, _, _ := strings.Cut(strings.ToLower(in.location()), "?")
	return in.Origin.NPM != "" || slices.Contains([]string{".tar", ".tgz", ".gz"}, path.Ext(name))
}
