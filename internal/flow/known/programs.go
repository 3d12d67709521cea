package known

import (
	"cmp"
	"strings"

	"trustwarden/internal/files/match"
)

// A Behaviour is a kind of program that flow knows how to follow.
type Behaviour string

// The behaviours, which programs.toml describes under [does]. That of an unknown program is "".
const (
	Local        Behaviour = "local"
	Silent       Behaviour = "silent"
	Text         Behaviour = "text"
	Formats      Behaviour = "format"
	Lists        Behaviour = "list"
	Dirname      Behaviour = "dirname"
	Basename     Behaviour = "basename"
	Resolves     Behaviour = "resolve"
	MakesTemp    Behaviour = "make-temp"
	Git          Behaviour = "git"
	Make         Behaviour = "make"
	Removes      Behaviour = "remove"
	Copies       Behaviour = "copy"
	Tees         Behaviour = "tee"
	Finds        Behaviour = "find"
	Permits      Behaviour = "permit"
	Checksum     Behaviour = "checksum"
	WeakChecksum Behaviour = "weak-checksum"
	Screenshot   Behaviour = "screenshot"
	Endless      Behaviour = "endless"
	Opens        Behaviour = "open"
	Compiles     Behaviour = "compile"
	Installs     Behaviour = "install"
	AppleScript  Behaviour = "applescript"

	Filters      Behaviour = "filter"
	Concatenates Behaviour = "concatenate"
	Decodes      Behaviour = "decode"
	Translates   Behaviour = "translate"
	Ciphers      Behaviour = "cipher"
	Queries      Behaviour = "query"
	Searches     Behaviour = "search"
	Edits        Behaviour = "edit"
	Awk          Behaviour = "awk"
	Tar          Behaviour = "tar"
	Packs        Behaviour = "pack"
	Unpacks      Behaviour = "unpack"
	CopiesBlocks Behaviour = "copy-blocks"

	Downloads    Behaviour = "download"
	Saves        Behaviour = "save"
	SavesAs      Behaviour = "save-as"
	Client       Behaviour = "client"
	CopiesRemote Behaviour = "copy-remote"
	Syncs        Behaviour = "sync"
	Socket       Behaviour = "socket"
	Relays       Behaviour = "relay"
	LogsIn       Behaviour = "log-in"
	LooksUp      Behaviour = "look-up"
	Connects     Behaviour = "connect"

	Wraps         Behaviour = "wrap"
	WrapsInput    Behaviour = "wrap-input"
	WrapsEnv      Behaviour = "wrap-env"
	Replaces      Behaviour = "replace"
	Interprets    Behaviour = "interpret"
	RunsPackage   Behaviour = "run-package"
	RunsTool      Behaviour = "run-tool"
	RunsInProject Behaviour = "run-in-project"
	RunsScript    Behaviour = "run-script"
	RunsOwnScript Behaviour = "run-own-script"
	RunsGo        Behaviour = "run-go"
	RunsImage     Behaviour = "run-image"
	Aliases       Behaviour = "alias"
	KeepsScripts  Behaviour = "keep-scripts"
)

// A Program is what programs.toml says of one. Each list is words with spaces between.
type Program struct {
	Does Behaviour

	// The options that take a value, by what that value is.
	Auth, AuthFile, Body, Upload, Output, Address, Folder, Script, Password, Other string
	// Valued is all of those.
	Valued string

	Undo     string // the switches that make it decode; without any, it always does
	Idle     string // the switches under which it copies nothing
	Encoding string
	Host     string // of a Client; "" where the user's own settings decide
	Secret   string // our name for the login that it can be made to print
	Language string // of an interpreter, unless that is its name
	RunVerb  string // the subcommand that may stand before an interpreter's script
	ToolVerb string // the subcommands under which it is no interpreter
	Pin      string // what stands between a package and its version

	// Operands is how many come before the words of another command, which Nests
	// says it is given only under that subcommand.
	Operands int
	Nests    string
}

// ProgramOf returns what is known of a program, which may be nothing.
func ProgramOf(name string) *Program { return &table.programs[table.programsByName.Get(name)] }

// Subcommand returns what a program does under a verb, which for most is what it always does.
func Subcommand(name, verb string) Behaviour {
	return cmp.Or(Behaviour(table.subcommands.Get(name+":"+verb)), ProgramOf(name).Does)
}

// IsFilter reports whether a program turns the files that it is given, or else its input, into output.
func (p *Program) IsFilter() bool {
	switch p.Does {
	case Filters, Concatenates, Decodes, Translates, Ciphers, Queries, Searches, Edits, Awk, Tar, Packs, Unpacks, CopiesBlocks:
		return true
	}
	return false
}

// IsTransport reports whether a program talks to whichever host it is given.
func (p *Program) IsTransport() bool {
	switch p.Does {
	case Downloads, Saves, SavesAs, CopiesRemote, Syncs, Socket, Relays, LogsIn, LooksUp, Connects:
		return true
	}
	return false
}

// Formatter reports whether a package is a well-known formatter or linter.
func Formatter(name string) bool { return ProgramOf(name).Does == Formats }

// Runnable reports whether to open a file with an extension, such as ".pkg", is to run or install it.
func Runnable(extension string) bool { return match.Among(extension, table.runnable) }

// Preloads reports whether an environment variable names code that later programs load.
func Preloads(variable string) bool { return match.Among(variable, table.preloading) }

// Redirecting returns the endings of the variables that send later programs'
// traffic elsewhere, change whom they trust, or load code into them.
func Redirecting() []string { return table.redirecting }

// NamesLogin reports whether an option of any program is followed by the file with which it logs in.
func NamesLogin(option string) bool {
	return table.loginOptions.Get(option) || strings.HasPrefix(option, "--") && SecretName(option)
}

// IndexSettings returns the options and variables that name where an installer looks for packages.
func IndexSettings() string { return table.indexSettings }

// Activates reports whether a subcommand prints a tool's settings for a shell's profile.
func Activates(subcommand string) bool { return table.activating.Get(subcommand) }

// PlainPrefix reports whether no variable whose name starts so, in any case, is a secret.
func PlainPrefix(prefix string) bool { return table.plainPrefixes.Get(strings.ToUpper(prefix)) }

// SetsUp reports whether a subcommand is one that a user runs once, to install a program.
func SetsUp(subcommand string) bool { return table.setupCommands.Get(subcommand) }

// IsToolchain reports whether a file is named as one that the user's own toolchain brings.
func IsToolchain(name string) bool { return table.toolchain.Get(name) }

// Notable reports whether a program is worth listing even where a script starts it.
func Notable(name string) bool { return table.notable.Get(name) }

// IsWrapper reports whether a program runs the rest of its command line as it stands.
func (p *Program) IsWrapper() bool {
	return p.Does == Wraps || p.Does == WrapsEnv || p.Does == Replaces
}

// IsCopier reports whether a program copies files to a machine at which the user logs in.
func (p *Program) IsCopier() bool { return p.Does == CopiesRemote || p.Does == Syncs }
