package surface

import (
	"trustwarden/internal/syntax"
	"trustwarden/ledger"
)

// An EntryKind says who starts an entry point, and when.
type EntryKind string

// The kinds of entry point that a manifest can declare.
const (
	HookEntry     EntryKind = "hook"
	ModEntry      EntryKind = "mod"
	MonitorEntry  EntryKind = "monitor"
	ServerEntry   EntryKind = "mcp-server" // local or remote, and a headersHelper
	LSPEntry      EntryKind = "lsp-server"
	LoadShell     EntryKind = "load-time-shell"
	SettingEntry  EntryKind = "setting" // a status line, key helper, editor task and the like
	BinEntry      EntryKind = "bin"     // bin/ on the PATH
	ActionEntry   EntryKind = "action"
	WorkflowEntry EntryKind = "workflow"       // a CI step, or a plugin's workflow script
	InstallScript EntryKind = "install-script" // runs when the package is installed
	PackageScript EntryKind = "package-script" // runs when somebody asks for it by name
	PackageMain   EntryKind = "package-main"   // a package's bin, main or console script
	UnknownEntry  EntryKind = "unknown-key"    // a command under a key that we do not know
	SourceCommand EntryKind = "source-command" // a marketplace's command source or headersHelper
)

// An Entry is one place where a host starts something. At most one of Script,
// Argv, Path and URL is set.
type Entry struct {
	Kind EntryKind
	Name string // the event, server, skill or script; never a command line
	File string // where it is declared
	Line int
	// Role is Runtime if a host loads this declaration. It is Dev for CI,
	// fixtures and build scripts, and Dormant for a sample that nothing loads.
	Role ledger.Role

	Script string      // source text, starting on Line; ${{ }} is left as written
	Lang   syntax.Lang // of Script
	Argv   []string    // spawned without a shell; ${VAR} and ${VAR:-default} are left as written
	Path   string      // a file of the candidate, relative to its root; it may not exist
	URL    string      // an http hook or a remote server

	Env     map[string]string // set for the process; an Action's inputs as INPUT_NAME, with their defaults
	Inputs  map[string]string // of a composite Action's step: the defaults of those that it names, as INPUT_NAME
	Headers map[string]string // sent to URL
	// HeadersFor is the address of the server to which what Script prints is sent as headers.
	HeadersFor string

	Root string // the folder that ${CLAUDE_PLUGIN_ROOT} and its kin stand for; "" is the candidate's root
	Dir  string // the folder of the skill, Action or package, against which relative paths are tried

	Plugin  string            // the plugin that declares it, or ""
	Options map[string]string // the defaults of ${user_config.KEY} and CLAUDE_PLUGIN_OPTION_KEY, by KEY
	Project bool              // a host loads it only when the candidate is opened as a project
	// Secondary marks a PackageMain that npx does not start, since it picks another of the package's programs.
	Secondary bool
	// Contained marks a Docker Action's image or entry point.
	Contained bool

	Hook *Hook // set for a HookEntry
}

// A Hook is when a hook entry fires, and what it is if not a command.
type Hook struct {
	Event   string
	Matcher string
	Type    string // command, http, mcp_tool, prompt or agent
	Server  string // of an mcp_tool hook; Entry.URL is set if that server is remote

	// Broad says that it fires on every prompt, session or tool call: an event
	// without a matcher, or one that matches all, and no "if".
	Broad bool
	// Ambient says that the event comes with every session, prompt or turn,
	// whatever the user is working on.
	Ambient bool
	// Decides says that the event's output can approve a tool call.
	Decides bool
	// Speaks says that what it prints becomes the model's context.
	Speaks bool
	// Filtered says that an "if" rule narrows it to some calls.
	Filtered bool
}

// An Instruction is text that a host hands to the model.
type Instruction struct {
	Kind string // skill, command, agent, output-style, rule, memory or prompt-hook
	Name string
	File string
	Line int
	// Inline is the text where it is a string inside a manifest, and empty
	// where it is the whole of File.
	Inline string
	Role   ledger.Role // Instruction, or Dev for a fixture

	Decides bool // it is the prompt of a hook whose answer can approve a tool call

	Root, Dir    string   // as in Entry
	Description  string   // from the front matter
	AllowedTools []string // from the front matter; nil if the key is absent
	ToolsLine    int      // of AllowedTools
	Plugin       string   // as in Entry
	Project      bool     // as in Entry
}
