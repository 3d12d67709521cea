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
			for at >= 0 && at+2 < len(args) && strings.HasPrefix(args[at+1], "-") {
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
	case to == "${_}" && len(r.Steps) > 1 && len(r.Steps[len(r.Steps)-2].Argv) > 0: // as after mkdir
		before := r.Steps[len(r.Steps)-2].Argv
		c.Argv[len(c.Argv)-1] = strings.ReplaceAll(c.Expand(before[len(before)-1]), "${_}", computedWord)
		r.move(c)
	case len(r.dir)+len(to) > longest:
		r.dir = computedWord
	default:
		r.dir, r.before = Below(r.dir, to), r.dir
	}
}
