package textual

import (
	"slices"
	"strings"

	"trustwarden/internal/files/match"
	"trustwarden/internal/syntax"
)

// potentMethods start the names of those that can run or load code, or move data over a connection. So can any of
// potentTypes, and the COM objects among potentObjects. What only opens, saves or converts something is not among them.
const (
	potentMethods = "invoke begininvoke run exec shell compile getmethod getconstructor getdelegate createinstance createshortcut loadfrom loadfile " +
		"getresponse getrequeststream getstream send connect accept navigate download upload regwrite register put post addcommand copyhere"
	potentTypes = "net.sockets. net.dns net.networkinformation.ping diagnostics.process reflection. management. codedom. runtime.interopservices.marshal runtime.serialization. " +
		"security.cryptography.protecteddata microsoft.win32. microsoft.csharp. microsoft.visualbasic. microsoft.powershell. windows.markup. " +
		"windows.security. windows.forms.sendkeys windows.forms.clipboard windows.clipboard directoryservices. configuration.install. " +
		"activator appdomain type powershell runspace scriptblock wmi adsi environment"
	potentObjects = "wscript. shell. schedule. msxml microsoft.xml winhttp. adodb.stream internetexplorer. mmc windowsinstaller. msscriptcontrol. scriptcontrol wbemscripting. hnetcfg."
)

func startsWithAny(name, prefixes string) bool {
	return slices.ContainsFunc(strings.Fields(prefixes), func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// passOver stands for a call that is not known. Unless its name is not written out or says that
// it can run or send something, it is like any library's in a language with a parser.
func (p *powerShell) passOver(line int, name, potent string, args ...*node) *node {
	switch {
	case name == "":
		return p.unclear(line, runsByName, args...)
	case startsWithAny(name, potent):
		return p.unclear(line, "a use of "+name+", which text rules cannot clear", args...)
	}
	p.library(line)
	return p.derived(line, args...)
}

// plainMethods work on strings, dates and collections.
const plainMethods = "add adddays addhours addminutes addrange addseconds append appendline clear close contains containskey dispose " +
	"endswith equals flush foreach getbytes getenumerator gettype indexof insert ismatch lastindexof match matches padleft " +
	"padright play playsync readline readtoend remove replace split startswith substring toarray tochararray tolower tolowerinvariant " +
	"tostring touniversaltime toupper toupperinvariant trim trimend trimstart where writeline"

// plainTypes can be made and called without running, loading or sending anything.
const plainTypes = "array bitconverter byte[] char console convert datetime datetimeoffset double enum guid hashtable int io.path math " +
	"net.http.httpclient net.webclient object pscustomobject psobject regex string text.encoding text.stringbuilder " +
	"net.http.stringcontent net.http.httpmethod net.ipaddress net.networkcredential management.automation.pscredential " +
	"media.soundplayer media.systemsounds net.securityprotocoltype runtime.interopservices.osplatform runtime.interopservices.runtimeinformation text.regularexpressions.regex text.utf8encoding timespan uri version"

// plainStatics are the harmless members of other types.
const plainStatics = "io.file::exists io.file::delete io.directory::exists environment::getfolderpath environment::newline environment::osversion " +
	"environment::is64bitoperatingsystem environment::is64bitprocess environment::processorcount net.servicepointmanager::securityprotocol " +
	"net.dns::gethostname net.webutility::urlencode net.webutility::htmlencode net.webutility::htmldecode runtime.interopservices.marshal::securestringtobstr " +
	"runtime.interopservices.marshal::ptrtostringbstr runtime.interopservices.marshal::ptrtostringauto runtime.interopservices.marshal::zerofreebstr"

func isPlainType(name string) bool {
	return match.Among(name, plainTypes) || startsWithAny(name, "collections. net.http.headers.")
}

// construct lowers New-Object.
func (p *powerShell) construct(line int, args []*node) *node {
	i := slices.IndexFunc(args, func(n *node) bool { return folded(n) != "-typename" })
	if i < 0 {
		return p.unclear(line, unknownCall)
	}
	name := strings.TrimPrefix(folded(args[i]), "system.")
	if isPlainType(name) {
		return p.derived(line, args[i+1:]...)
	}
	if c := sortArguments(args); c.has("comobject") {
		if id := c.take("comobject"); len(id) == 1 {
			return p.passOver(line, folded(id[0]), potentObjects+" { new: clsid", args...)
		}
	}
	return p.passOver(line, name, potentTypes+" -", args...)
}

func (p *powerShell) method(line int, of, member *node, args []*node) *node {
	var n *node
	switch name := strings.TrimSuffix(strings.TrimSuffix(folded(member), "async"), "task"); {
	case name == "downloadfile":
		n = p.request(line, "-o", args)
	case name == "uploadfile":
		n = p.request(line, "-T", args)
	case match.Among(name, "downloadstring downloaddata openread uploadstring uploaddata uploadvalues"),
		name != folded(member) && match.Among(name, "get getstring getbytearray getstream post put"):
		n = p.request(line, "-d", args)
	case match.Among(name, "invokescript newscriptblock expandstring addscript"):
		n = p.evaluating(line, p.joined(line, "", args...), readPowerShell)
	case name == "getstring" && len(args) == 1:
		n = p.printing(args[0])
	case name == "create" && len(args) > 0: // as a class of WMI does a process
		return p.passOver(line, name, name, append(args, of)...)
	case match.Among(name, "executereader executescalar executenonquery"): // a database's
		return p.passOver(line, name, "", append(args, of)...)
	case name == "add" && of.Kind == syntax.Var && len(args) == 2:
		set, value := p.keep(line, of.Text, folded(args[0]), args[1])
		return p.New(syntax.Block, line, "", args[0], set, p.assign(syntax.Append, of, value))
	case match.Among(name, plainMethods):
		return p.derived(line, append([]*node{of}, args...)...)
	default:
		return p.passOver(line, folded(member), potentMethods, append(args, of, member)...)
	}
	if slices.ContainsFunc(of.Kids, func(kid *node) bool { return len(kid.Kids) > 0 }) || of.Kind == syntax.Block {
		n = p.New(syntax.Block, line, "", of, n)
	}
	return p.output(n)
}

func (p *powerShell) static(line int, typeName string, member *node, args []*node) *node {
	name := strings.TrimPrefix(typeName, "management.automation.") + "::" + folded(member)
	switch {
	case len(args) == 0 && name == "environment::getenvironmentvariables":
		return p.output(p.command(line, "printenv"))
	case len(args) == 0:
	case name == "environment::getenvironmentvariable" && !slices.ContainsFunc(args, func(n *node) bool { return n.Kind != syntax.Str }):
		return p.environment(line, args[0].Text)
	case name == "convert::frombase64string":
		return p.decoded(line, p.joined(line, "", args...))
	case name == "scriptblock::create":
		return p.evaluating(line, p.joined(line, "", args...), readPowerShell)
	case strings.HasPrefix(name, "reflection.assembly::load") && name != "reflection.assembly::loadwithpartialname":
		return p.output(p.evaluating(line, p.derived(line, append(args, p.output(p.command(line, "cat", args[0])))...), readPowerShell))
	case name == "diagnostics.process::start":
		return p.derived(line, p.output(p.process(line, slices.Clone(args))), p.unclear(line, runsProgram))
	case name == "io.path::combine":
		return p.joined(line, "/", args...)
	case strings.HasPrefix(name, "io.file::read"), name == "io.file::openread", name == "io.file::opentext":
		return p.output(p.command(line, "cat", args...))
	case name == "io.file::copy" && len(args) > 1, name == "io.file::move" && len(args) > 1:
		return p.output(p.command(line, "cp", args[:2]...))
	case strings.HasPrefix(name, "io.file::open"), strings.HasPrefix(name, "io.file::create"), name == "io.file::appendtext":
		return p.derived(line, p.output(p.command(line, "cat", args[0])), p.output(p.writing(line, args[0], p.Maybe(line))))
	case strings.HasPrefix(name, "io.file::writeall"), strings.HasPrefix(name, "io.file::appendall"):
		return p.output(p.writing(line, args[0], args[1:]...))
	}
	if isPlainType(typeName) || match.Among(name, plainStatics) {
		return p.derived(line, append(args, member)...)
	}
	return p.passOver(line, typeName, potentTypes, append(args, member)...)
}
