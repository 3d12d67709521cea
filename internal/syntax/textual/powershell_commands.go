package textual

import (
	"slices"
	"strings"

	"trustwarden/internal/files/match"
	"trustwarden/internal/syntax"
)

// printers show their arguments.
const printers = "write-host write-output write-error write-warning write-verbose write-debug write-information write-progress echo write"

// filters pass on something made of their input and arguments, and change nothing.
const filters = "% ? foreach foreach-object where where-object select select-object sort sort-object group-object measure " +
	"measure-object compare-object convertfrom-json convertto-json convertfrom-csv convertto-csv convertfrom-stringdata " +
	"out-string out-null out-host format-table format-list ft fl add-member get-member get-unique"

// queries look at this machine or set an option, and run nothing.
const queries = "test-path get-childitem gci ls dir get-item get-itemproperty get-command gcm get-date get-location pwd pop-location " +
	"get-process get-service get-random get-filehash get-host get-variable get-module get-culture get-help read-host " +
	"start-sleep sleep set-strictmode clear-host cls new-guid new-timespan new-temporaryfile"

// potentCommands start the names of PowerShell's and Windows' own that can run, load or send something, or change
// the machine's settings. Any other comes from a module, and is like a library's function in a language with a parser.
const potentCommands = "invoke-command invoke-wmi invoke-cim invoke-wsman invoke-history invoke-dsc import-pssession install-module install-package " +
	"install-script install-ps install-windows enter-ps send-mail register-object register-engine register-wmi register-cim register-ps " +
	"start-job start-threadjob start-service stop-service enable-ps enable-ws enable-windows enable-local enable-net enable-scheduled " +
	"disable-windows disable-local disable-net disable-scheduled disable-bitlocker disable-computer " +
	"set-alias new-alias set-itemproperty new-itemproperty set-service set-scheduledtask set-wmi set-cim new-cim new-pssession " +
	"new-module set-mp add-mp set-net new-net new-local add-local set-local set-acl clear-eventlog import-certificate unblock- add-type " +
	potentWords

// potentWords are such keywords and aliases, which have no verb to be known by.
const potentWords = "using class sal nal icm sajb ipmo"

// switches are the parameters of the cmdlets below that take no value.
const switches = "force recurse usebasicparsing raw append nonewline wait passthru nonewwindow parent leaf whatif verbose " +
	"skipcertificatecheck usedefaultcredentials"

// paths are the parameters that name the file a cmdlet works on.
const paths = "path literalpath filepath source"

// A call is the arguments of a cmdlet, sorted by how they were given.
type call struct {
	positional []*node
	names      []string // in lower case, and perhaps cut short
	values     []*node  // for each name; nil for a switch
}

func sortArguments(args []*node) (c call) {
	for i := 0; i < len(args); i++ {
		name, named := strings.CutPrefix(folded(args[i]), "-")
		if !named {
			c.positional = append(c.positional, args[i])
			continue
		}
		c.names, c.values = append(c.names, name), append(c.values, nil)
		if i+1 < len(args) && !abbreviates(name, switches) && !strings.HasPrefix(folded(args[i+1]), "-") {
			i++
			c.values[len(c.values)-1] = args[i]
		}
	}
	return c
}

func (c *call) has(name string) bool {
	return slices.ContainsFunc(c.names, func(given string) bool { return abbreviates(given, name) })
}

// take removes and returns the values of the parameters in list.
func (c *call) take(list string) (values []*node) {
	for i, name := range c.names {
		if c.values[i] != nil && abbreviates(name, list) {
			values, c.values[i] = append(values, c.values[i]), nil
		}
	}
	return values
}

// operands removes and returns the values of the parameters in list, then those without a name.
func (c *call) operands(list string) []*node {
	values := append(c.take(list), c.positional...)
	c.positional = nil
	return values
}

func (p *powerShell) cmdlet(line int, words []*node) *node {
	name, args := folded(words[0]), words[1:]
	if strings.HasPrefix(name, "microsoft.powershell.") {
		name = name[strings.IndexByte(name, '/')+1:]
	}
	switch {
	case match.Among(name, printers):
		return p.command(line, "echo", args...)
	case match.Among(name, "gci ls dir get-childitem get-item") && hasWord(args, "env: env:/ env:*"):
		return p.command(line, "printenv")
	case match.Among(name, filters) && len(args) == 0:
		return p.command(line, "cat")
	case match.Among(name, filters):
		return p.New(syntax.Block, line, "", p.New(syntax.Assign, line, "", p.New(syntax.Var, line, "_"), p.output(p.command(line, "cat"))),
			p.command(line, "echo", p.derived(line, append(args, p.New(syntax.Var, line, "_"))...)))
	case match.Among(name, queries):
		return p.command(line, "echo", p.derived(line, args...))
	case name == "get-clipboard":
		return p.command(line, "pbpaste")
	case match.Among(name, "register-scheduledtask register-scheduledjob new-service"),
		match.Among(name, "set-itemproperty new-itemproperty") && slices.ContainsFunc(args, isRunKey):
		return p.scheduling(line, args)
	case name == "set-item" && (len(args) == 0 || !startsWithEnv(args[0])): // it may define a function
		return p.unclear(line, unknownCall, args...)
	case match.Among(name, "start-job start-threadjob invoke-command") && slices.ContainsFunc(args, isScriptBlock) && !hasWord(args, "-computername -session -hostname -filepath"):
		return p.New(syntax.Block, line, "", args...)
	case name == "new-object":
		return p.printing(p.construct(line, args))
	}
	c := sortArguments(args)
	if n := p.effect(line, name, &c); n != nil {
		return p.afterUnused(n, c)
	}
	n := p.program(line, words)
	if n.Kind == syntax.Command && folded(n.Kids[0]) == "./"+name { // unlike cmd, it does not look in the current folder
		n.Kids[0].Text = name
	}
	if n.Kind == syntax.Command && (mayRunCode(name) || match.Among(name, potentWords)) {
		p.unknown = append(p.unknown, n)
	}
	return n
}

// mayRunCode reports whether a name is that of a cmdlet whose verb does more than look or convert.
// Any other is a program of which nothing is known.
func mayRunCode(name string) bool {
	verb, noun, _ := strings.Cut(name, "-")
	return noun != "" && !strings.ContainsAny(noun, "/.") && match.Among(verb, "add clear connect copy disable enable enter export "+
		"import install invoke new out publish receive register remove restart save send set start stop unblock uninstall unregister update")
}

// afterUnused evaluates the arguments for which n had no place, since they may run commands.
func (p *powerShell) afterUnused(n *node, c call) *node {
	unused := slices.DeleteFunc(append(c.positional, c.values...), func(v *node) bool {
		return v == nil || len(v.Kids) == 0
	})
	if len(unused) == 0 {
		return n
	}
	return p.New(syntax.Block, int(n.Line), "", append(unused, n)...)
}

// effect lowers a cmdlet that fetches, runs or touches files, or returns nil.
func (p *powerShell) effect(line int, name string, c *call) *node {
	switch {
	case match.Among(name, "invoke-webrequest invoke-restmethod iwr irm") || match.Among(name, "curl wget") && (c.has("uri") || c.has("outfile")) &&
		!slices.ContainsFunc(c.names, func(n string) bool { return len(n) < 3 }):
		return p.webRequest(line, c)
	case name == "start-bitstransfer":
		return p.request(line, "-o", append(c.operands(paths), c.take("destination")...))
	case match.Among(name, "invoke-expression iex"):
		if code := c.operands("command"); len(code) > 0 {
			return p.evaluating(line, p.joined(line, " ", code...), readPowerShell)
		}
		return p.command(line, "sh")
	case name == "add-type" && len(c.positional) == 0 && c.has("assemblyname") && !c.has("typedefinition") && !c.has("memberdefinition") && !c.has("path"):
		if names := c.take("assemblyname"); len(names) == 1 && isBareName(names[0]) && !strings.HasSuffix(folded(names[0]), ".dll") {
			return p.command(line, "true")
		}
	case name == "add-type" && (c.has("typedefinition") || len(c.positional) > 0):
		return p.evaluating(line, p.derived(line, c.operands("typedefinition")...), readPowerShell) // C#, which is not read
	case match.Among(name, "start-process saps start") && (len(c.positional) > 0 || c.has("filepath")):
		return p.process(line, append(c.operands(paths), c.take("argumentlist args")...))
	case match.Among(name, "invoke-item ii"):
		return p.command(line, "open", c.operands(paths)...)
	case match.Among(name, "import-module ipmo"):
		names := c.operands("name")
		if len(names) == 1 && isBareName(names[0]) {
			return p.library(line)
		}
		return p.command(line, "source", names...)
	}
	return p.fileEffect(line, name, c)
}

func (p *powerShell) fileEffect(line int, name string, c *call) *node {
	switch {
	case name == "expand-archive":
		operands := append(c.operands(paths), c.take("destinationpath")...)
		return p.command(line, "unzip", slices.Insert(append(operands, p.str(line, ".")), min(len(operands), 1), p.str(line, "-d"))...)
	case name == "compress-archive":
		operands := append(c.operands(paths), c.take("destinationpath")...)
		slices.Reverse(operands)
		return p.command(line, "zip", operands...)
	case name == "join-path":
		return p.command(line, "echo", p.joined(line, "/", append(c.operands(paths), c.take("childpath")...)...))
	case match.Among(name, "resolve-path convert-path"):
		return p.command(line, "echo", c.operands(paths)...)
	case name == "split-path" && c.has("leaf"):
		return p.command(line, "basename", c.operands(paths)...)
	case name == "split-path":
		return p.command(line, "dirname", c.operands(paths)...)
	case match.Among(name, "set-content add-content out-file tee-object ac new-item ni"):
		return p.write(line, c, c.operands(paths))
	case fileCommand(name) == "rm" && c.has("recurse"):
		return p.command(line, "rm -rf", c.operands(paths)...)
	case fileCommand(name) != "":
		return p.command(line, fileCommand(name), append(c.operands(paths), c.take("destination")...)...)
	}
	return nil
}

func startsWithEnv(word *node) bool {
	if len(word.Kids) > 0 {
		word = word.Kids[0]
	}
	return strings.HasPrefix(folded(word), "env:")
}

func isScriptBlock(word *node) bool { return word.Kind == syntax.If || word.Kind == syntax.Block }

func isBareName(word *node) bool { return word.Kind == syntax.Str && !strings.Contains(word.Text, "/") }

func (p *powerShell) write(line int, c *call, operands []*node) *node {
	if len(operands) == 0 {
		return p.unclear(line, unknownCall)
	}
	if i := slices.Index(c.names, "itemtype"); i >= 0 && c.values[i] != nil && folded(c.values[i]) == "directory" {
		return p.command(line, "mkdir", operands...)
	}
	return p.writing(line, operands[0], append(operands[1:], c.take("value inputobject")...)...)
}

func (p *powerShell) webRequest(line int, c *call) *node {
	n := p.command(line, "curl", c.operands("uri")...)
	for _, row := range [...][2]string{{"-o", "outfile"}, {"-d", "body form"}, {"-T", "infile"}, {"-H", "headers token credential"}, {"-X", "method"}} {
		for _, value := range c.take(row[1]) {
			n.Kids = append(n.Kids, p.str(line, row[0]), value)
		}
	}
	return n
}

// process lowers Start-Process, whose arguments may come as one string.
func (p *powerShell) process(line int, words []*node) *node {
	switch {
	case len(words) == 0:
		return p.unclear(line, runsProgram)
	case len(words) == 1 && isFilledIn(words[0]): // as with cmd's start
		return p.command(line, "open", words...)
	case len(words) == 2 && words[1].Kind == syntax.Str && words[0].Kind == syntax.Str:
		return p.inside(line, `"`+words[0].Text+`" `+words[1].Text, readBatch)
	}
	return p.program(line, words)
}
