package detect

import "trustwarden/redflags"

// The languages that have rules. Text is whatever is none of the others.
const (
	Python     = "python"
	JavaScript = "javascript"
	Shell      = "shell"
	SQL        = "sql"
	Text       = "text"
)

// A Check is a family of rules that can be switched off.
type Check uint8

// The families.
const (
	Imports Check = 1 << iota
	Calls
	Evaluation
)

// A Rule is one kind of unsafe code.
type Rule struct {
	ID      string
	Risk    redflags.Risk
	Message string
	family  Check
}

// Unread is the id of a finding that says that some code could not be read.
const Unread = "unread"

// A rule with a lesser form keeps its id, so that counters and docs have one name for both.
var (
	evalCall       = &Rule{"eval", redflags.High, "text is run as code", Evaluation}
	functionMade   = &Rule{"function-constructor", redflags.High, "the Function constructor runs text as code", Evaluation}
	dynamicImport  = &Rule{"dynamic-import", redflags.High, "a module is loaded by a name given at run time", Imports}
	systemCall     = &Rule{"shell-call", redflags.Critical, "a command line is handed to a shell", Calls}
	shellCall      = &Rule{"shell-call", redflags.High, "a command line that is made at run time is handed to a shell", Calls}
	fixedShellCall = &Rule{"shell-call", redflags.Medium, "a fixed command line is handed to a shell", Calls}
	processCall    = &Rule{"subprocess", redflags.Medium, "a program is started with arguments that are not constant", Calls}
	deserialise    = &Rule{"unsafe-deserialisation", redflags.High, "this loader runs any code that its input holds", Calls}
	modelLoad      = &Rule{"unsafe-deserialisation", redflags.Medium, "this file format is a pickle, which can run code when loaded", Calls}
	innerHTML      = &Rule{"inner-html", redflags.Medium, "text that is not constant is parsed as HTML", 0}

	deleteAnything = &Rule{"recursive-delete", redflags.Critical, "a recursive delete can reach far beyond one named folder of the project", 0}
	deleteFolder   = &Rule{"recursive-delete", redflags.High, "a folder is deleted with all that is in it", 0}
	deleteOutput   = &Rule{"recursive-delete", redflags.Medium, "a folder of build output or scratch is deleted", 0}
	downloadRun    = &Rule{"download-run", redflags.Critical, "a download is run without being read", 0}
	checkedRun     = &Rule{"download-run", redflags.Medium, "a download is run after a check of its digest", 0}
	substitution   = &Rule{"command-substitution", redflags.Medium, "a command runs inside another's arguments", 0}
	remoteShell    = &Rule{"remote-shell", redflags.Critical, "a shell is opened to another machine", 0}
	obfuscated     = &Rule{"obfuscated-execution", redflags.High, "encoded text is decoded and run", 0}
	destructive    = &Rule{"destructive-command", redflags.Critical, "a command destroys data or the machine's state", 0}

	sqlUnion     = &Rule{"sql-union", redflags.High, "a UNION is spliced into a query to read other data", 0}
	sqlStacked   = &Rule{"sql-stacked", redflags.High, "a second statement is spliced in after a query", 0}
	sqlTautology = &Rule{"sql-tautology", redflags.High, "a condition that is always true cancels a query's filter", 0}
	sqlTruncated = &Rule{"sql-truncation", redflags.High, "a value ends its quotes early and comments out the rest of a filter", 0}

	tooDeep = &Rule{Unread, redflags.High, "the code is too large or too deeply nested to be read to its end", 0}
)
