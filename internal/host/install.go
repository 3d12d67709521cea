package host

import (
	"path"
	"strings"
)

// A Kind is what an install brings.
type Kind string

// The kinds of install.
const (
	OfSkills      Kind = "skill"
	OfPlugin      Kind = "plugin"
	OfMarketplace Kind = "marketplace"
	OfServers     Kind = "mcp"
	OfAction      Kind = "action"
	OfSettings    Kind = "settings" // a host's config file that declares no server
)

// An Install is one thing that a command, link or block of config would install.
// All of its strings are untrusted, and may hold a secret.
type Install struct {
	Kind      Kind
	Installer string // in our words: "claude mcp add", "a Cursor link"
	Host      string // "" if it names none
	// Fault says, in our words, why what it would install cannot be told.
	// The fields below are then not to be relied on.
	Fault string

	// Source is a URL or a path, never a shorthand, since installers read those
	// differently. It is empty for a declaration, and for a plugin whose
	// marketplace the host is expected to have already. A path may start with ${HOME} or ${PWD}.
	Source, Ref, Path string
	Prefers           Preference
	Names             []string // the skills or plugins chosen; none means all
	Marketplace       string   // that the plugins are asked of, by its name

	// A declaration is all there is of servers, settings and a workflow's steps:
	// Text, under the name File by which a host would load it.
	File, Text string
	Servers    []Server
	Inputs     any // what VS Code asks the user for

	// Flags say where and how to install, and not what. Ignored names the
	// flags and variables that were not understood.
	Flags, Ignored []string
	// Variables are those that the shell would expand. Each is spelt ${NAME} in the other fields.
	Variables []string
}

// A Preference is what an installer takes from GitHub in place of the default branch.
type Preference uint8

// The preferences.
const (
	ReleaseTag   Preference = iota + 1 // the commit of the latest release
	ReleaseAsset                       // that release's archive for this platform, or else its commit
)

// A Paste is all that a text would do.
type Paste struct {
	Installs []Install
	// Others holds the words of its other commands, leaving out those that can do no harm.
	Others [][]string
	// Unparsed says that some of it is not valid shell, and so may do more.
	Unparsed bool

	// Steps are all of its simple commands, in order.
	Steps []*Step

	chain int // of the next step
	size  int // of all the scripts read, which variables can multiply
}

func faulty(kind Kind, why string) Install { return Install{Kind: kind, Fault: why} }

const gitHub = "https://github.com/"

func isPath(source string) bool {
	return strings.IndexAny(source, "./\\") == 0 || placeIn(source) != "" || strings.Index(source, ":") == 1
}

// placeIn returns the variable that a path starts with, if it is one that [Install.Source] may hold.
func placeIn(source string) string {
	if first, _, _ := strings.Cut(source, "/"); first == "${HOME}" || first == "${PWD}" {
		return first
	}
	return ""
}

func isAddress(source string) bool {
	return strings.Contains(source, "://") || strings.HasPrefix(source, "git@")
}

// from sets the source to a path, an address or OWNER/REPO[/PATH], with any #REF.
func (in Install) from(source string) Install {
	if isPath(source) {
		in.Source = source
		return in
	}
	source, ref, _ := strings.Cut(source, "#")
	if in.Ref == "" {
		in.Ref = ref
	}
	if isAddress(source) {
		in.Source = source
		return in
	}
	parts := strings.SplitN(strings.TrimPrefix(source, "github.com/"), "/", 3)
	if len(parts) < 2 || !isName(parts[0], "-_") || !isName(parts[1], "-_.") {
		in.Fault = "its source is not OWNER/REPO, a URL or a path"
		return in
	}
	in.Source = gitHub + parts[0] + "/" + strings.TrimSuffix(parts[1], ".git") + ".git"
	if len(parts) > 2 {
		in.Path = path.Clean(parts[2])
	}
	return in
}

// fromVersioned is from for the installers to which OWNER/REPO@X names a ref.
func (in Install) fromVersioned(source string) Install {
	if !isPath(source) && !isAddress(source) {
		source = strings.Replace(source, "@", "#", 1)
	}
	return in.from(source)
}

// isName reports whether s is made of ASCII letters, digits and the given punctuation.
func isName(s, punctuation string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return !inName(r, punctuation) })
}

func inName(r rune, punctuation string) bool {
	return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || strings.ContainsRune(punctuation, r)
}
