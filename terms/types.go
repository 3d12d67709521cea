package terms

import "trustwarden/redflags"

// An Input is what terms are derived from. A saved report holds all of it.
type Input struct {
	Kind     string // skill, plugin, marketplace, mcp or action
	Name     string
	SHA      string // the commit, or an archive's "sha256:<hex>"
	Origin   Origin
	Findings []redflags.Finding // after readings have lowered them
}

// A Term is one thing that the user does, or accepts, in order to install.
type Term struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// Commands carry the term out in a POSIX shell. Each needs the one before
	// it to have succeeded, so join them with "&&".
	Commands []string `json:"commands,omitempty"`
}

// A Control is one rule for gatewarden: a host setting and the finding it answers.
type Control struct {
	Setting string `json:"setting"`
	Value   any    `json:"value"` // typed as the host's settings file wants it
	Finding string `json:"finding"`
	Limits  string `json:"limits"` // what the setting does not do, or does besides
}

// An Origin is where an installer gets the vetted files.
type Origin struct {
	URL   string `json:"url,omitempty"`   // the remote to clone or the archive to download
	Local string `json:"local,omitempty"` // the repository, folder or archive, if it is on this machine
	Path  string `json:"path,omitempty"`  // the candidate's folder inside the repository
	NPM   string `json:"npm,omitempty"`   // NAME@VERSION
	PyPI  string `json:"pypi,omitempty"`  // NAME==VERSION

	// Whole says that the Action at Path runs code from elsewhere in its repository, all of which was read.
	Whole bool `json:"whole,omitempty"`
	// Wrapper is the one folder round all of an archive's files, if it has
	// one. Path starts inside it.
	Wrapper string `json:"wrapper,omitempty"`
	// Program is the file's name, if what is pinned is one compiled program and no archive.
	Program string `json:"program,omitempty"`
	// Skills lists the folders, inside the candidate, of a collection of
	// skills. It is empty if the candidate is itself the skill.
	Skills []string `json:"skills,omitempty"`

	// For plugin@marketplace: the two names, and the entry as JSON, whose own
	// hooks and servers a pinned entry must carry across.
	Plugin      string `json:"plugin,omitempty"`
	Marketplace string `json:"marketplace,omitempty"`
	Entry       string `json:"entry,omitempty"`

	// Host is the host that the user or the user's command named, or else the one other than Claude Code that it was made for.
	Host string `json:"host,omitempty"`
	// Pasted is set if the target was an install command, a link or a block of config.
	Pasted *Pasted `json:"pasted,omitempty"`
}

// Pasted is what it takes to give the user's own command back, pinned. It holds no secret.
type Pasted struct {
	Installer string   `json:"installer"`
	Flags     []string `json:"flags,omitempty"`     // those that say where and how, and not what
	Variables []string `json:"variables,omitempty"` // that the user's shell is to expand
	Skills    []string `json:"skills,omitempty"`    // the folders of those chosen, if the candidate has more

	// Declared says that the candidate is only a declaration, whose digest is the pin.
	Declared bool     `json:"declared,omitempty"`
	Servers  string   `json:"servers,omitempty"`  // as a .mcp.json, with each package pinned
	Uses     []string `json:"uses,omitempty"`     // a workflow's Actions, pinned
	Unpinned []string `json:"unpinned,omitempty"` // what it starts that could not be pinned
}

// An Install is the line to run, or the block of config to add, to get what was vetted.
type Install struct {
	Host    string `json:"host"` // a host's name, [AnyHost] or [Workflow]
	Command string `json:"command"`
	// File is set if Command is config and not shell, and says where it goes.
	File string `json:"file,omitempty"`
}

// The hosts of an [Install] that are no agent.
const (
	AnyHost  = "any"
	Workflow = "github-actions"
)
