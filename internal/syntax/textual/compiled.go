package textual

import (
	"strings"

	"trustwarden/internal/files/match"
	"trustwarden/internal/syntax"
)

// The names by which Java, Kotlin, Scala, Swift, Rust, C, C# and Dart leave the
// process. A name with a dot is two words, whatever stands between them.
const (
	starters = "ProcessBuilder ProcessStartInfo Process.Start Process.start Process.run Process.runSync getRuntime.exec sys.process NSTask " +
		"NSAppleScript posix_spawn posix_spawnp popen _popen execv execve execvp execl execle execlp WinExec ShellExecute ShellExecuteA " +
		"ShellExecuteW CreateProcess CreateProcessA CreateProcessW PowerShell.Create"
	loaders = "dlopen LoadLibrary LoadLibraryA LoadLibraryW libloading DllImport System.load System.loadLibrary URLClassLoader defineClass " +
		"ScriptEngineManager Class.forName Assembly.Load Assembly.LoadFrom Assembly.LoadFile Type.GetType CSharpScript Isolate.spawnUri"
	dialers     = "new.Socket Socket.connect SocketChannel TcpStream.connect TcpClient UdpClient UdpSocket DatagramSocket NWConnection"
	environment = "env.vars env.vars_os GetEnvironmentVariables environ"
)

// leavesR are R's ways to start a program, run text or call a function by a name that is only a value.
const leavesR = "system system2 shell pipe processx callr sys.exec_wait source eval evalq parse str2lang do.call get get0 mget match.fun " +
	"getFromNamespace dyn.load Internal Primitive socketConnection make.socket install_github install_url unserialize"

// readCompiled reads a language in which a line does nothing outside the process
// without one of a few names. It pushes the literals, for flow to make what it can of.
// Strings and block comments are searched too, since we may be wrong about where they end.
// A language may have more such names of its own.
func readCompiled(r *reader, more string) {
	r.partial = 1
	readsEnvironment, namesProcess := strings.Contains(strings.ToLower(r.src), "env"), strings.Contains(r.src, "process::")
	previous, escapes := "", strings.NewReplacer(`\\`, "/", `\"`, "'", `'"'`, "''")
	for depth := 0; r.more(); r.skip(1) {
		line, text := r.line(), strings.TrimSpace(r.upTo("\r\n"))
		if isInert(text) {
			continue
		}
		depth = max(depth+opened(text), 0)
		r.nested(depth)
		for i, literal := range strings.Split(escapes.Replace(text), `"`) {
			if i%2 == 1 && readsEnvironment && isVariableName(literal) {
				r.Push(r.New(syntax.Var, line, literal))
			} else if i%2 == 1 {
				r.Push(r.str(line, literal))
			}
		}
		for words := (reader{src: text}); words.pos < len(text); {
			words.span(func(c byte) bool { return !isWord(c) })
			word := words.span(isWord)
			words.span(isBlank)
			pair := previous + "." + word
			is := func(names string) bool {
				return strings.Contains(names, word) && (match.Among(word, names) || match.Among(pair, names))
			}
			switch previous = word; {
			case is(starters), is("system exec Process") && words.at("("), pair == "Command.new" && namesProcess:
				if words.eat(`("`) {
					r.Push(r.command(line, "sh -c", r.str(line, words.doubleQuoted())))
				}
				r.Push(r.unclear(line, runsProgram))
			case pair == "Assembly.Load" && words.at(`("`): // one of the program's own, by name
			case is(loaders), is(more) && (words.at("(") || words.at(")") || words.at(",") || words.at(`"`) || words.at("`") || words.pos == len(text)):
				r.Push(r.unclear(line, loadsCode))
			case is(dialers), word == "socket" && words.at("("):
				r.Push(r.unclear(line, usesNetwork))
			case is(environment), word == "getenv" && words.at("()") && !words.at("().get"), is("processInfo.environment Platform.environment") && !words.at("["):
				r.Push(r.output(r.command(line, "printenv")))
			}
		}
	}
}

// isInert reports whether a line is only a comment, or only an import that renames nothing.
func isInert(line string) bool {
	first, rest, _ := strings.Cut(line, " ")
	if strings.HasPrefix(first, "//") || first == "*" && !strings.HasSuffix(rest, ";") {
		return !strings.Contains(line, "*/") && !strings.Contains(line, `"""`) && !strings.Contains(line, `\u`)
	}
	return line == "" || match.Among(first, "import package use using #include") &&
		!strings.ContainsAny(strings.TrimSuffix(rest, ";"), `;=(\`) && !strings.Contains(rest, " as ") && !strings.Contains(rest, "sys.process")
}

func isVariableName(text string) bool {
	return text != "" && !isDigit(text[0]) && strings.Trim(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == ""
}
