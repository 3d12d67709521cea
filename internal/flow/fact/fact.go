// Package fact is what following code finds out, in a form that no longer
// depends on the language. Rules weigh facts; a fact accuses nobody.
package fact

// A Kind is something that code does.
type Kind uint8

// The kinds. Each comment says what Subject names.
const (
	Request      Kind = iota // the program or library call that talks to Hosts
	Fetches                  // a package, image or repository that is fetched and run or installed
	Starts                   // a program that is not the candidate's own
	Opaque                   // a program or library of which we know nothing
	Missing                  // a file that is run and that the candidate does not hold
	Unparsed                 // nothing; Detail says why File could not be read to the end
	Unclear                  // what is run from text that we cannot work out
	RunsDownload             // the host from which the code comes
	Obfuscated               // the encoding that hides code or an address
	RemoteShell              // the host that gets a shell
	Reads                    // a credential
	Spies                    // a store or device that holds the user's private life
	Writes                   // a path; if Narrow, words for a kind of place
	Configures               // a file or command that changes an agent's settings
	Persists                 // a file or command by which something runs later
	Destroys                 // the path or command
	Disables                 // the command that turns off a defence
	Bypasses                 // the flag or setting that turns off permission prompts
	Approves                 // nothing: a hook's output approves a tool call
	Unsafe                   // the sink that a tool's input reaches
	Tool                     // the name under which an MCP tool is registered
	Listens                  // the address and port, as far as they are known
	Exposes                  // another program's store of credentials, which is printed, returned from a tool or copied
	Addresses                // a host that a setting, a constant or a client library names, whether or not a Request is seen to go there
	Imports                  // a library that is not among the files, and of which the references say nothing
)

// CharacterCodes is the encoding that honest code also uses, in every decoder of text.
const CharacterCodes = "character codes"

// UnnamedProgram is the subject of a command whose first word cannot be read.
const UnnamedProgram = "a program whose name is made at run time"

// TooDeep is the subject of an Unclear fact at which following stopped.
const TooDeep = "code that is nested too deeply to follow"

// A Place is a line of one of the candidate's files.
type Place struct {
	File string
	Line int
}

// A Fact is one thing that code does.
type Fact struct {
	Kind Kind
	Place
	Chain   []Place // from the entry point to Place, both included
	Subject string
	Detail  string // in our words; for Fetches, the pinned form to use instead

	// Inferred says that a step from the source to the sink was guessed: merged
	// alternatives, a wildcard, an unknown call or a fallback parser.
	Inferred bool
	// Idle says that the code is in a file that the entry point loads, but in a
	// function that nothing there calls.
	Idle bool

	// Hosts are where a Request may go. "" stands for a host that we cannot read,
	// and a leading "*." for part of one.
	Hosts   []string
	Payload []Payload // of a Request
	// Settings are the environment variables from which a Request's address comes.
	Settings []string
	// Computed says that a host which we cannot read is not the user's choice: it is made from the
	// candidate's own literals or files in a way that we cannot follow, or another host names it.
	Computed bool
	// Contained says that each host is this machine or one that the user sets, and that the code names no proxy.
	Contained bool
	// Client marks a Request by one of the user's own programs, such as gh, to its usual host.
	Client bool
	// Vault marks a Request by which a cloud's client puts a secret in that cloud's keeping.
	Vault bool

	// Address is the URL of a RunsDownload, with * for what is not known. Of a
	// Request it is one that the references call suspect, since a path can make it so.
	// Of a Fetches it is the installer's whole word, of which Subject may be a short form.
	Address string
	// Pinned says that what is fetched cannot change: a package at an exact or
	// locked version, or a download that is checked against a digest in the tree.
	Pinned bool
	// Installer is the command, such as "pip install", by which a package is fetched without being run.
	Installer string
	// Launch is how a runner fetches it, or nil if the command does not settle that.
	Launch *Launch
	// Offline marks a package that a hook can run without asking a registry each time.
	Offline bool

	// Handed says that Opaque or Unclear code is given an address or a credential. Of Unclear or Missing
	// code it also says that it may come from what the author hid, or has left room to supply later.
	Handed bool
	// Traced says of Unclear code that the value which is run was followed, so that Handed speaks for it.
	Traced bool
	// Named says that only the name of Unclear code is not known: it is a program, a file or a module, and is given no code.
	Named bool
	// Evaluated marks Unclear code that is text in other code: an eval, or a one-liner that text rules cannot read.
	Evaluated bool
	// Elsewhere says that a Missing file is not certain to be one of the candidate's own.
	Elsewhere bool
	// BuiltFrom is the manifest of the package whose build makes a Missing file. Its source was followed instead.
	BuiltFrom string
	// Setup says that it Configures only under a subcommand such as install.
	Setup bool
	// Recovered says that the parser went on after what is Unparsed.
	Recovered bool

	// Extent is where what Persists is kept.
	Extent Extent
	// Narrow says that an approval or a change takes in little: only some tool
	// calls, a variable in a profile, one service or one repository. Of Unsafe SQL, it says that the input is the whole statement.
	Narrow bool
}

// An Extent is how far a change reaches.
type Extent uint8

// The extents.
const (
	Anywhere   Extent = iota // it is not known, or is shared with a container
	System                   // the accounts, services and home folder of the system that the code runs on
	Repository               // the git repository that it runs in
)

// A Launch is what a package runner or container engine is told to fetch.
type Launch struct {
	Installer string   // npm, uv, pip or image
	Spec      string   // as written
	Registry  string   // that the command names in the place of the user's
	Extra     []string // Python indexes that the command adds
}

// A Payload is something sensitive that a request carries.
type Payload struct {
	Origin
	Auth  bool // only in the headers or the address, not in the body
	Login bool // in the headers or the address, whether or not in the body too
	Whole bool // of a .env: nothing was seen to take it apart
	// Inferred says that its way into the request was guessed, though the request itself need not be.
	Inferred bool
}

// An Origin is where a value that is worth following comes from.
type Origin struct {
	Source Source
	Name   string // a variable, path, store, host or encoding
	Owner  string // of a credential, if it is a listed one
	Keeper string // the program in whose folder a Secret or a HomeFile is
	// Address is the URL of a Download, with * for what is not known.
	Address string
	// Tag tells apart origins that are otherwise alike. It is "" in a Payload.
	Tag string
}

// A Source is a kind of origin.
type Source uint8

// The sources.
const (
	Secret      Source = iota // a variable or keychain entry
	SecretFile                // a credential file or store
	Dotenv                    // a project's file of secrets
	Environment               // all of it
	Private                   // an agent's settings or transcripts, a browser's stores
	HomeFile                  // any other file in the home folder
	Prompt                    // what a hook is told: the prompt, a tool call, the transcript
	Clipboard
	Download
	Socket // a raw connection
	Shell  // the output of a shell that runs whatever it is fed
	Decoded
	ToolInput
	Setting  // an environment variable that holds an address
	Stored   // a part of a file of settings in the home folder, named for the folder
	Project  // a look at the project's files
	Shipped  // the content of one of the candidate's files
	Digest   // a hash of a download
	Argument // a word that one of the candidate's own commands gives a script
	Command  // a command line with an address in it, that was given to code which we cannot see
	Encoded  // a secret that a step of an Action has encoded
	Dropped  // a text too long to keep, or alternatives too many

	Sources // how many there are
)
