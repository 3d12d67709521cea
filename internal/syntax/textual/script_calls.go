package textual

import (
	"slices"
	"strings"

	"trustwarden/internal/files/match"
	"trustwarden/internal/syntax"
)

// An action is what a known call does.
type action int

const (
	unknown action = iota
	prints
	runs
	evaluates
	fetches
	opens
	writes
	deletesTree
	loads
	decodes
	joinsPath
	findsFolder
	resolves   // gives an address or path, below the base that may follow it
	dispatches // calls something by a name that is only a value
	spawns     // starts a program in a way that is not lowered
	connects   // uses the network in a way that is not lowered
)

// A rule gives the names that have one action. A name that begins with a dot
// is a method of anything, and one that ends with a dot is all of a module.
type rule struct {
	action action
	names  string
}

var rubyRules = []rule{
	{prints, "puts print p pp printf warn abort raise"},
	{runs, "system exec spawn .system .popen .spawn .capture2 .capture2e .capture3 .popen2 .popen3 Process.exec Kernel.exec"},
	{evaluates, "eval .eval instance_eval .instance_eval class_eval .class_eval module_eval .module_eval"},
	{fetches, "Net.HTTP.get Net.HTTP.get_response Net.HTTP.post Net.HTTP.post_form URI.open HTTParty. Faraday. RestClient."},
	{opens, "open Kernel.open File.read File.readlines File.binread File.open File.new IO.read IO.readlines IO.binread"},
	{writes, "File.write File.binwrite IO.write"},
	{deletesTree, "rm_rf rm_r .rm_rf .rm_r .rmtree .remove_dir .remove_entry .remove_entry_secure"},
	{loads, "require require_relative load Kernel.require Kernel.load"},
	{decodes, "Base64."},
	{joinsPath, "File.join"},
	{findsFolder, "File.dirname"},
	{resolves, "URI URI.parse File.expand_path File.absolute_path File.realpath"},
	{dispatches, "send .send __send__ .__send__ public_send .public_send method .method .instance_method const_get .const_get " +
		"autoload alias alias_method binding .to_proc Kernel. ObjectSpace. RubyVM. Marshal. YAML.unsafe_load ERB."},
	{spawns, "syscall .exec Open3. PTY. IO. Fiddle. Gem."},
	{connects, "Net. Socket. TCPSocket. TCPServer. UDPSocket. UNIXSocket. Resolv. OpenURI. .open"},
}

var perlRules = []rule{
	{prints, "print printf say warn die"},
	{runs, "system exec readpipe CORE.system CORE.exec"},
	{evaluates, "eval evalbytes CORE.eval"},
	{fetches, "get getprint getstore mirror LWP.Simple. .get .post .post_form .mirror"},
	{opens, "open"},
	{deletesTree, "rmtree remove_tree .rmtree .remove_tree"},
	{loads, "use require do"},
	{decodes, "decode_base64 .decode_base64"},
	{findsFolder, "dirname"},
	{dispatches, ".can CORE."},
	{spawns, "syscall open2 open3 IPC."},
	{connects, "socket connect gethostbyname IO.Socket. Net. .request"},
}

var phpRules = []rule{
	{prints, "echo print printf"},
	{runs, "system exec shell_exec passthru popen proc_open pcntl_exec"},
	{evaluates, "eval"},
	{fetches, "curl_init get_headers"},
	{opens, "file_get_contents fopen file readfile"},
	{writes, "file_put_contents"},
	{loads, "include include_once require require_once"},
	{decodes, "base64_decode"},
	{findsFolder, "dirname"},
	{dispatches, "call_user_func call_user_func_array forward_static_call create_function assert unserialize dl " +
		"register_shutdown_function reflectionfunction reflectionmethod closure. ffi."},
	{spawns, "mail"},
	{connects, "curl_setopt curl_setopt_array fsockopen pfsockopen stream_socket_client stream_socket_server socket_create " +
		"ftp_connect dns_get_record gethostbyname copy simplexml_load_file soapclient"},
}

// plainLibraries come with their language, and either do nothing outside the
// process or do it through the calls above.
const plainLibraries = "base64 csv date digest English fileutils json net/http net/https open3 optparse ostruct pathname securerandom " +
	"set shellwords stringio tempfile time tmpdir uri yaml " +
	"Carp Cwd Data.Dumper Encode File.Basename File.Path File.Spec FindBin Getopt.Long Getopt.Std HTTP.Tiny JSON JSON.PP " +
	"LWP.Simple LWP.UserAgent List.Util MIME.Base64 POSIX Scalar.Util autodie constant feature open strict utf8 warnings"

func (s *script) actionOf(name string) action {
	rules := phpRules
	switch s.lang {
	case syntax.Ruby:
		rules = rubyRules
	case syntax.Perl:
		rules = perlRules
	}
	// The whole name counts first, then its methods, then the modules it is in.
	const longest = 200 // no honest chain of names is longer, and each part costs a search
	if len(name) > longest {
		return dispatches
	}
	forms := []string{name}
	for i := 1; i < len(name); i++ {
		if name[i] == '.' {
			method, _, _ := strings.Cut(name[i+1:], ".")
			forms = slices.Insert(append(forms, name[:i+1]), 1, "."+method)
		}
	}
	if first, _, chained := strings.Cut(name[1:], "."); name[0] == '.' && chained {
		forms = append(forms, "."+first)
	}
	// Only a value may be an address that opens itself: Zip::File.open is a library's call like any other.
	if owner, ok := strings.CutSuffix(name, ".open"); ok && owner != "" && owner[0]-'A' < 26 && owner != strings.ToUpper(owner) && !strings.Contains(owner, "URI") && !strings.Contains(owner, "Kernel") {
		forms = slices.DeleteFunc(forms, func(form string) bool { return form == ".open" })
	}
	for _, form := range forms {
		for _, r := range rules {
			if match.Among(form, r.names) {
				return r.action
			}
		}
	}
	return unknown
}

// known lowers a name that the rules know, with its arguments, or returns nil.
func (s *script) known(line int, name string) *node {
	if strings.HasPrefix(name, "ENV.") && !match.Among(name, "ENV.key ENV.has_key ENV.include ENV.delete") {
		name = "ENV"
	}
	switch name {
	case "ENV", "getenv":
		return s.fromEnvironment(line)
	case "__dir__":
		return s.here(line)
	case "__FILE__", "__file__":
		return s.self(line)
	case "Dir.home":
		return s.New(syntax.Var, line, "HOME")
	}
	does := s.actionOf(name)
	if s.space(false); does == unknown || s.lang == syntax.Perl && s.at("{") && (does == evaluates || does == loads) ||
		s.at("=") && !s.at("=~") {
		return nil
	}
	if does == loads && s.lang == syntax.Perl && isWord(s.peek(0)) {
		module := strings.ReplaceAll(s.span(func(c byte) bool { return isWord(c) || c == ':' }), "::", ".")
		if match.Among(module, plainLibraries) || isDigit(module[0]) || strings.HasPrefix(module, "v5") {
			return s.Null(line)
		}
		return s.unclear(line, loadsCode)
	}
	return s.act(line, does, name, s.arguments())
}

func (s *script) act(line int, does action, name string, args []*node) *node {
	switch {
	case does == prints:
		return s.command(line, "echo", args...)
	case does == spawns:
		return s.unclear(line, runsProgram, args...)
	case does == connects:
		return s.unclear(line, usesNetwork, args...)
	case does == dispatches || len(args) == 0:
		return s.unclear(line, runsByName, args...)
	}
	switch does {
	case runs:
		return s.output(s.running(line, args))
	case evaluates:
		return s.evaluating(line, s.joined(line, "\n", args...), s.readAlike)
	case fetches:
		if match.Among(name, "getstore mirror") {
			return s.output(s.request(line, "-o", args))
		}
		return s.output(s.request(line, "-d", args))
	case opens:
		return s.opening(line, name, args)
	case writes:
		return s.writing(line, args[0], args[1:]...)
	case deletesTree:
		return s.command(line, "rm -rf", args...)
	case loads:
		return s.loading(line, name, s.joined(line, "", args...))
	case decodes:
		if strings.Contains(name, "decode") {
			return s.decoded(line, s.joined(line, "", args...))
		}
		return s.derived(line, args...)
	case resolves:
		if strings.IndexAny(folded(args[0]), "/~") != 0 && args[0].Kind == syntax.Str {
			slices.Reverse(args)
		}
	case findsFolder:
		return s.output(s.command(line, "dirname", args...))
	}
	return s.joined(line, "/", args...)
}

// running lowers a command line, or in Ruby and Perl a program with its arguments.
func (s *script) running(line int, args []*node) *node {
	if len(args) == 1 || s.lang == syntax.PHP || strings.Contains(folded(args[0]), " ") {
		return s.command(line, "sh -c", args...)
	}
	return s.command(line, "", args...)
}

// opening lowers the calls that open a file, and just as readily a URL or a command.
func (s *script) opening(line int, name string, args []*node) *node {
	if s.lang == syntax.Perl && len(args) > 1 {
		return s.New(syntax.Block, line, "", args[0], s.perlOpen(line, args[1:]))
	}
	mode := ""
	if len(args) > 1 {
		mode = folded(args[1])
	}
	switch {
	case isURL(args[0]) && !strings.HasPrefix(folded(args[0]), "php://"):
		return s.output(s.request(line, "-d", args))
	case strings.HasPrefix(mode, "w") || strings.HasPrefix(mode, "a"):
		return s.writing(line, args[0], args[1:]...)
	case !strings.HasPrefix(name, "File.") && (args[0].Kind != syntax.Str || strings.HasPrefix(args[0].Text, "|")):
		return s.derived(line, s.unclear(line, opensAnything), s.output(s.command(line, "cat", args...)))
	}
	return s.output(s.command(line, "cat", args...))
}

func (s *script) perlOpen(line int, args []*node) *node {
	switch mode := folded(args[0]); {
	case len(args) > 1 && strings.Contains(mode, "|"):
		return s.running(line, args[1:])
	case len(args) > 1 && strings.HasPrefix(mode, ">"):
		return s.writing(line, args[1], args[2:]...)
	case len(args) > 1 && mode != "":
		return s.output(s.command(line, "cat", args[1:]...))
	case strings.Contains(mode, "|"):
		return s.command(line, "sh -c", s.str(line, strings.Trim(args[0].Text, "| ")))
	}
	return s.unclear(line, opensAnything, args...)
}

func (s *script) loading(line int, name string, what *node) *node {
	switch {
	case name == "require_relative":
		suffix := ".rb"
		if strings.HasSuffix(what.Text, suffix) {
			suffix = ""
		}
		what = s.joined(line, "", s.here(line), s.str(line, "/"), what, s.str(line, suffix))
	case what.Kind == syntax.Str && match.Among(what.Text, plainLibraries):
		return s.Null(line)
	case isURL(what):
		return s.evaluating(line, s.output(s.command(line, "curl", what)), s.readAlike)
	case s.lang == syntax.Ruby && name != "load" && what.Kind == syntax.Str && what.Text != "" && isWord(what.Text[0]) && !strings.Contains(what.Text, ".."):
		return s.library(line)
	case s.lang == syntax.Ruby && name != "load" && !strings.HasPrefix(folded(what), "."):
		return s.unclear(line, loadsCode, what)
	}
	return s.command(line, "source", what)
}
