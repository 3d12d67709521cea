package host

import (
	"path"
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

func (p *Paste) script(text string, depth int) {
	const deepest = 4
	if depth > deepest || len(text) > MaxPaste {
		p.Unparsed = true
		return
	}
	file := shell.Parse(text)
	p.Unparsed = p.Unparsed || len(file.Gaps) > 0
	var set []*syntax.Node // the assignments so far, any of which may be exported
	syntax.Walk(file.Body, func(n *syntax.Node) bool {
		const most = 64
		for _, kid := range n.Kids {
			if n.Kind == syntax.Block && kid.Kind == syntax.Assign && kid.Kids[0].Kind == syntax.Var && len(set) < most {
				set = append(set, kid)
			}
		}
		if n.Kind == syntax.Command {
			p.command(readCommand(slices.Concat(set, n.Kids)), depth)
		}
		return true
	})
}

// A command is a simple command, with its variables left as ${NAME}.
type command struct {
	argv      []string
	env       map[string]string
	variables []string
	computed  bool // a word is the output of a command, or a variable that is changed on the way
	writes    bool // its output goes to a file
}

func readCommand(parts []*syntax.Node) *command {
	c := &command{env: map[string]string{}}
	for _, kid := range parts {
		switch kid.Kind {
		case syntax.Assign:
			if len(c.argv) == 0 {
				c.env[kid.Kids[0].Text] = c.word(kid.Kids[1])
				continue
			}
		case syntax.Redirect:
			c.writes = c.writes || strings.Contains(kid.Text, ">") && !strings.HasPrefix(kid.Kids[0].Text, "/dev/")
			continue
		}
		c.argv = append(c.argv, c.word(kid))
	}
	return c
}

func (c *command) word(n *syntax.Node) string {
	text := c.text(n)
	if rest, ok := strings.CutPrefix(text, "~/"); ok {
		text = c.variable("HOME") + "/" + rest
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, opening, "<"), closing, ">")
}

func (c *command) text(n *syntax.Node) string {
	switch n.Kind {
	case syntax.Str:
		return n.Text
	case syntax.Var:
		return c.variable(n.Text)
	case syntax.Fields, syntax.Concat:
		var b strings.Builder
		for _, kid := range n.Kids {
			b.WriteString(c.text(kid))
		}
		return b.String()
	case syntax.Subst:
		if body := n.Kids[0].Kids; len(body) == 1 && body[0].Kind == syntax.Command && len(body[0].Kids) == 1 && body[0].Kids[0].Text == "pwd" {
			return c.variable("PWD")
		}
	}
	c.computed = true
	return "${}"
}

func (c *command) variable(name string) string {
	if !slices.Contains(c.variables, name) {
		c.variables = append(c.variables, name)
	}
	return "${" + name + "}"
}

func programName(word string) string {
	name := path.Base(strings.ReplaceAll(word, `\`, "/"))
	return strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd")
}

// unwrap drops the programs that only start another, and reads the scripts that are handed to a shell.
func (p *Paste) unwrap(c *command, depth int) {
	for len(c.argv) > 0 {
		switch name, args := programName(c.argv[0]), c.argv[1:]; {
		case match.Among(name, "sh bash zsh dash"):
			at := slices.IndexFunc(args, func(arg string) bool {
				return isName(arg, "-") && arg[0] == '-' && strings.Contains(arg[1:], "c") && arg[1] != '-'
			})
			if at >= 0 && at+1 < len(args) {
				p.script(args[at+1], depth+1)
				c.argv = nil
			}
			return
		case name == "eval":
			p.script(strings.Join(args, " "), depth+1)
			c.argv = nil
		case name == "cmd" && len(args) > 0 && strings.EqualFold(args[0], "/c"):
			c.argv = args[1:]
		case match.Among(name, "env sudo doas command exec nohup setsid time nice ionice stdbuf timeout caffeinate winpty xargs"):
			for ; len(args) > 0 && (strings.IndexAny(args[0], "-0123456789") == 0 || strings.Contains(args[0], "=")); args = args[1:] {
				if name, value, ok := strings.Cut(args[0], "="); ok && isName(name, "_") {
					c.env[name] = value
				} else if match.Among(args[0], "-u -g -C -s -I") && name+args[0] != "sudo-s" && len(args) > 1 {
					args = args[1:]
				}
			}
			c.argv = args
		default:
			return
		}
	}
}

func (p *Paste) command(c *command, depth int) {
	if p.unwrap(c, depth); len(c.argv) == 0 {
		return
	}
	in, ok := installedBy(c.argv)
	switch {
	case ok:
		for variable := range c.env {
			in.Ignored = append(in.Ignored, variable)
		}
		slices.Sort(in.Ignored)
	case isLauncher(c.argv):
		in = declare(Server{Command: c.argv, Env: c.env})
		in.Installer = Launcher
	default:
		if c.writes || !isHarmless(c.argv) {
			p.Others = append(p.Others, c.argv)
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
	p.Installs = append(p.Installs, in)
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
