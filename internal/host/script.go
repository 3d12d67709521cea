package host

import (
	"slices"
	"strings"

	"trustwarden/internal/files/match"
	"trustwarden/internal/syntax"
	"trustwarden/internal/syntax/shell"
)

// ParseScript finds the installs in shell text: in lists, pipes and branches, and
// behind sh -c, env, sudo and their kin. A launcher by itself, such as npx, is
// reported as servers whose Installer is [Launcher].
func ParseScript(script string) Paste {
	var p Paste
	p.script(script, 0)
	return p
}

// Launcher is the Installer of a command that starts a package or an image, and adds it to no host.
const Launcher = "a launcher"

// ParsePowerShell is [ParseScript] for as much of PowerShell as can be respelt for a POSIX shell.
func ParsePowerShell(script string) Paste { return ParseScript(fromPowerShell(script)) }

func fromPowerShell(script string) string {
	return strings.TrimPrefix(strings.TrimSpace(strings.NewReplacer(
		"`\r\n", " ", "`\n", " ", "\r\n", "\n", "`\"", `\"`, "`", "", `\"`, `/"`, `\`, "/",
		"$env:USERPROFILE", "${HOME}", "$env:", "$", "; & ", "; ", "\n& ", "\n", "&& & ", "&& ",
	).Replace(script)), "& ")
}

// A reader follows one shell through its script.
type reader struct {
	*Paste
	set         []*syntax.Node // the assignments so far
	dir, before string         // where cd has led, and from where
	depth       int
}

func (p *Paste) script(text string, depth int) { (&reader{Paste: p, depth: depth}).read(text) }

func (r *reader) read(text string) {
	const deepest = 4
	if r.size += len(text); r.depth > deepest || len(text) > MaxPaste || r.size > deepest*MaxPaste {
		r.Unparsed = true
		return
	}
	file := shell.Parse(text)
	r.Unparsed = r.Unparsed || len(file.Gaps) > 0
	r.walk(file.Body, nil)
}

// inner reads the script that a step hands to another shell.
func (r *reader) inner(c *Step, text string) {
	(&reader{Paste: r.Paste, set: slices.Clip(r.set), dir: c.Dir, depth: r.depth + 1}).read(c.Expand(text))
	c.Argv = nil
}

// walk reads n, which the step from feeds. It returns n's own step, if it is one.
func (r *reader) walk(n *syntax.Node, from *Step) (c *Step) {
	const most = 64
	switch {
	case n.Kind == syntax.Command:
		c = readStep(r.set, n.Kids, from)
		r.command(c)
	case n.Kind == syntax.Redirected:
		r.command(readStep(r.set, n.Kids[1:], nil))
	case n.Kind == syntax.Pipe:
		for i, kid := range n.Kids {
			first := len(r.Steps)
			if from = r.walk(kid, from); i+1 < len(n.Kids) {
				for _, step := range r.Steps[first:] {
					step.Piped = true
				}
			}
		}
		return nil
	case n.Kind == syntax.Subst, n.Kind == syntax.Op && n.Text == "()":
		defer func(dir string) { r.dir = dir }(r.dir)
	}
	for _, kid := range n.Kids {
		if r.walk(kid, nil); !isChain(n) {
			r.chain++
		}
		if n.Kind == syntax.Block && kid.Kind == syntax.Assign && kid.Kids[0].Kind == syntax.Var && len(r.set) < most {
			r.set = append(r.set, kid)
		}
	}
	return c
}

// isChain reports whether n fails unless each command in it ran and succeeded.
func isChain(n *syntax.Node) bool {
	switch n.Kind {
	case syntax.Block:
		return len(n.Kids) == 1
	case syntax.If: // "a || b" starts with a negation, and an if statement has blocks
		return n.Kids[0].Text != "!" && (n.Kids[0].Kind != syntax.Block || n.Kids[1].Kind != syntax.Block)
	case syntax.Op:
		return n.Text == "()"
	}
	return n.Kind == syntax.Command || n.Kind == syntax.Fields || n.Kind == syntax.Concat || n.Kind == syntax.Redirect || n.Kind == syntax.Redirected
}

// unwrap drops the programs that only start another, and reads the scripts that are handed to a shell.
func (r *reader) unwrap(c *Step) {
	if len(c.Argv) > 0 && strings.HasPrefix(c.Argv[0], "${") && c.Expand(c.Argv[0]) != c.Argv[0] {
		c.Argv = append(strings.Fields(c.Expand(c.Argv[0])), c.Argv[1:]...)
	}
	for len(c.Argv) > 0 {
		switch name, args := c.Program(), c.Argv[1:]; {
		case match.Among(name, "sh bash zsh dash ksh fish su"):
			at := slices.IndexFunc(args, func(arg string) bool {
				return isName(arg, "-") && arg[0] == '-' && strings.Contains(arg[1:], "c") && arg[1] != '-'
			})
			if at >= 0 && at+2 < len(args) && args[at+1] == "--" {
				at++
			}
			if at >= 0 && at+1 < len(args) {
				r.inner(c, args[at+1])
			} else if c.Input != nil {
				r.inner(c, *c.Input)
			}
			return
		case match.Among(name, "pwsh powershell iex invoke-expression"):
			at := slices.IndexFunc(args, func(arg string) bool { return match.Among(strings.ToLower(arg), "-c -command") })
			if at >= 0 || name[0] == 'i' && len(args) > 0 {
				r.inner(c, fromPowerShell(strings.Join(args[at+1:], " ")))
			}
			return
		case name == "eval", name == "cmd" && len(args) == 2 && strings.EqualFold(args[0], "/c"):
			r.inner(c, strings.TrimPrefix(strings.TrimPrefix(strings.Join(args, " "), "/c "), "/C "))
		case name == "cmd" && len(args) > 0 && strings.EqualFold(args[0], "/c"):
			c.Argv = args[1:]
		case match.Among(name, "env sudo doas command builtin exec nohup setsid time nice ionice stdbuf timeout caffeinate winpty xargs"):
			c.Argv, c.computed = c.pastOptions(name, args), c.computed || name == "xargs"
		default:
			return
		}
	}
}

// pastOptions returns the command that a wrapper starts.
func (c *Step) pastOptions(wrapper string, args []string) []string {
	for ; len(args) > 0 && (strings.IndexAny(args[0], "-0123456789") == 0 || strings.Contains(args[0], "=")); args = args[1:] {
		switch name, value, assigns := strings.Cut(args[0], "="); {
		case assigns && isName(name, "_"):
			c.Env[name] = value
		case len(args) == 1:
		case wrapper+args[0] == "env-S":
			return append(strings.Fields(args[1]), args[2:]...)
		case wrapper+args[0] == "env-C":
			c.Dir, args = Below(c.Dir, c.Expand(args[1])), args[1:]
		case match.Among(args[0], "-u -g -C -s -I --user --signal") && wrapper+args[0] != "sudo-s":
			args = args[1:]
		}
	}
	return args
}

func (r *reader) command(c *Step) {
	c.Dir, c.Chain = r.dir, r.chain+1
	r.unwrap(c)
	c.Output, r.Steps = c.output(), append(r.Steps, c)
	if len(c.Argv) == 0 {
		return
	}
	r.move(c)
	in, ok := installedBy(c.Argv)
	switch {
	case ok:
		for variable := range c.Env {
			in.Ignored = append(in.Ignored, variable)
		}
		slices.Sort(in.Ignored)
		c.Install = &in
	case isLauncher(c.Argv):
		in = declare(Server{Command: c.Argv, Env: c.Env})
		in.Installer, c.computed, c.Install = Launcher, c.computed || c.unsureEnv, unreadInstall(c.Argv)
	default:
		if c.Install = unreadInstall(c.Argv); len(c.Writes) > 0 || c.logs || !isHarmless(c.Argv) {
			r.Others = append(r.Others, c.Argv)
		}
		return
	}
	in.Variables = c.variables
	switch {
	case c.computed:
		in.Fault = "the shell would work out a part of it"
	case strings.Contains(in.Source[len(placeIn(in.Source)):]+in.Ref+in.Path+in.Marketplace+strings.Join(in.Names, ""), "${"):
		in.Fault = "a variable chooses what it installs"
	}
	r.Installs = append(r.Installs, in)
}

// move follows cd and its kin, as if each succeeded.
func (r *reader) move(c *Step) {
	const longest = 4096
	switch name, to := c.Program(), c.Expand(c.Argv[len(c.Argv)-1]); {
	case name == "popd", name == "cd" && to == "-":
		r.dir, r.before = r.before, r.dir
	case !match.Among(name, "cd pushd set-location"):
	case len(c.Argv) == 1:
		r.dir, r.before = "${HOME}", r.dir
	case len(r.dir)+len(to) > longest:
		r.dir = Computed
	default:
		r.dir, r.before = Below(r.dir, to), r.dir
	}
}

// unread lists the commands that install or update an extension, and do not say from what bytes.
var unread = [...]string{
	"skills update|upgrade|experimental_install|experimental_sync", "gh skill|skills update",
	"claude plugin|plugins update", "claude mcp add-from-claude-desktop", "copilot plugin update", "copilot mcp add",
	"gemini extensions|extension update|link", "gemini skills link", "clawhub install|update", "openclaw skills|plugins install|update",
}

// unreadInstall returns a faulty install for one of those, or for an installer behind
// a runner that could make it another program. Otherwise it returns nil.
func unreadInstall(argv []string) *Install {
	const furthest = 6
	behind := runner(argv) > 0 || match.Among(programName(argv[0]), "npm pnpm yarn bun node")
	for at := 0; at < len(argv) && (at == 0 || behind && at <= furthest); at++ {
		name := argv[at]
		if version := strings.LastIndexByte(name, '@'); version > 0 {
			name = name[:version]
		}
		name = strings.TrimSuffix(strings.TrimSuffix(programName(name), "-code"), "-cli")
		for _, words := range unread {
			if known, _, _ := cutWords(words, name, argv[at+1:]); known != "" && !slices.Contains(argv, "--help") {
				return &Install{Installer: known, Fault: "it does not say which bytes it would fetch"}
			}
		}
		if at == 0 {
			continue
		}
		if in, ok := installedBy(append([]string{name}, argv[at+1:]...)); ok {
			return &Install{Installer: in.Installer, Fault: "it is started in a way that could make it another program"}
		}
	}
	return nil
}

// Installs reports whether words are a command that installs an extension.
func Installs(words []string) bool {
	_, ok := installedBy(words)
	return ok || unreadInstall(words) != nil
}

func installedBy(argv []string) (Install, bool) {
	argv = slices.Clone(pastRunner(argv))
	if slash := argv[0]; slash == "/plugin" || slash == "/plugins" {
		argv = append([]string{"claude", "plugin"}, argv[1:]...)
	}
	argv[0] = programName(argv[0])
	for _, h := range all() {
		for i := range h.grammars {
			if in, ok := h.grammars[i].parse(argv); ok {
				in.Host = h.Name
				return in, true
			}
		}
	}
	for i := range skillInstallers {
		if in, ok := skillInstallers[i].parse(argv); ok {
			return in, true
		}
	}
	return Install{}, false
}

// runner returns the number of words that make up npx or one of its kin, or 0.
func runner(argv []string) int {
	switch name := programName(argv[0]); {
	case match.Among(name, "npx bunx pnpx"):
		return 1
	case len(argv) > 1 && slices.Contains([]string{"pnpm dlx", "yarn dlx", "npm exec", "bun x"}, name+" "+argv[1]):
		return 2
	}
	return 0
}

// pastRunner returns the command of the skills package, if npx is asked for just that. With
// any other flag or spelling the package could be another, and the line stays a launcher's.
func pastRunner(argv []string) []string {
	rest := argv[runner(argv):]
	for len(rest) > 0 && match.Among(rest[0], "-y --yes -q --quiet --") {
		rest = rest[1:]
	}
	if len(rest) == 0 || len(rest) == len(argv) {
		return argv
	}
	if name, version, _ := strings.Cut(rest[0], "@"); match.Among(name, "skills add-skill") && (version == "" || isName(version, ".-^~")) {
		if name == "add-skill" {
			return append([]string{name, "add"}, rest[1:]...)
		}
		return append([]string{name}, rest[1:]...)
	}
	return argv
}

func isLauncher(argv []string) bool {
	if len(argv) < 2 || match.Among(argv[1], "--version --help -v -h") {
		return false
	}
	name := programName(argv[0])
	return runner(argv) > 0 || name == "uvx" || slices.Contains([]string{"pipx run", "docker run", "podman run"}, name+" "+argv[1]) ||
		len(argv) > 2 && slices.Contains([]string{"uv tool run", "docker container run"}, name+" "+argv[1]+" "+argv[2])
}

// isHarmless knows the commands that READMEs put round an install.
func isHarmless(argv []string) bool {
	isSlashCommand := strings.HasPrefix(argv[0], "/") && isName(argv[0][1:], "-:")
	isHost := match.Among(argv[0], "claude codex gemini copilot") &&
		(len(argv) == 1 || len(argv) > 2 && match.Among(argv[1], "plugin mcp extensions") && match.Among(argv[2], "list get uninstall remove"))
	return isSlashCommand || isHost || match.Among(argv[0], "cd pwd echo mkdir true")
}
