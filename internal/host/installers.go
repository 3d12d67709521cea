package host

import (
	"slices"
	"strings"
	"sync"

	"trustwarden/internal/files/match"
)

// unread lists the commands that install or update an extension, and do not say from what bytes.
var unread = [...]string{
	"skills update|upgrade|check|experimental_install|experimental_sync", "gh skill|skills update",
	"claude plugin|plugins update", "claude mcp add-from-claude-desktop", "codex plugin marketplace upgrade",
	"copilot plugin update", "copilot|opencode mcp add", "cursor|windsurf --add-mcp",
	"gemini extensions|extension update|link", "gemini skills|skill link", "clawhub install|update", "openclaw skills|plugins install|update",
}

// unreadInstall returns a faulty install for one of those, or for an installer among the words of a
// command that we do not know, since any program may start another. Otherwise it returns nil.
func unreadInstall(argv []string) *Install {
	const reach = 16 // words, so that a long command costs no more than its length
	// These only speak of a command, or run it on another machine.
	if match.Among(programName(argv[0]), "echo printf man tldr grep rg ag trustwarden ssh docker podman kubectl") {
		return nil
	}
	started := strings.HasPrefix(argv[0], "${") // by something that runs packages
	for at, word := range argv {
		name := strings.TrimPrefix(word, "npm:")
		if version := strings.LastIndexByte(name, '@'); version > 0 {
			name = name[:version]
		}
		name = strings.TrimSuffix(strings.TrimSuffix(programName(name), "-code"), "-cli")
		started = started || match.Among(name, "npx bunx pnpx dlx exec x deno")
		// Many programs have a "skills add" of their own.
		if !installers()[name] || name == "skills" && at > 0 && !started && !match.Among(programName(argv[at-1]), "pnpm yarn bun node") {
			continue
		}
		args := argv[at+1 : min(at+reach, len(argv))]
		for _, words := range unread {
			// The skills package takes no notice of --help after its verb.
			if known, _, _ := cutWords(words, name, args); known != "" && (name == "skills" || !slices.Contains(args, "--help")) {
				return &Install{Installer: known, Fault: "it does not say which bytes it would fetch"}
			}
		}
		if in, ok := installedBy(append([]string{name}, args...)); ok {
			return &Install{Installer: in.Installer, Fault: "it is started in a way that could make it another program"}
		}
	}
	return nil
}

// installers holds the name of each program that has a command which installs.
var installers = sync.OnceValue(func() map[string]bool {
	commands := slices.Clone(unread[:])
	for _, g := range skillInstallers {
		commands = append(commands, g.words)
	}
	for _, h := range append(all(), others...) {
		for _, g := range h.grammars {
			commands = append(commands, g.words)
		}
	}
	names := map[string]bool{}
	for _, words := range commands {
		spellings, _, _ := strings.Cut(words, " ")
		for name := range strings.SplitSeq(spellings, "|") {
			names[name] = true
		}
	}
	return names
})

// Mentions reports whether a command that installs an extension stands anywhere in words.
func Mentions(words []string) bool {
	return unreadInstall(append([]string{computedWord}, words...)) != nil
}

func installedBy(argv []string) (Install, bool) {
	argv = slices.Clone(pastRunner(argv))
	if slash := argv[0]; slash == "/plugin" || slash == "/plugins" {
		argv = append([]string{"claude", "plugin"}, argv[1:]...)
	}
	argv[0] = programName(argv[0])
	for _, h := range append(all(), others...) {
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

// Runner returns the kind of registry from which a command fetches what it starts (npm, pypi or oci) and
// the words after the runner's own. For any other command it returns "" and all of them.
func Runner(argv []string) (registry string, rest []string) {
	for n := 1; n <= min(len(argv), 3); n++ {
		switch strings.Join(append([]string{programName(argv[0])}, argv[1:n]...), " ") {
		case "npx", "bunx", "pnpx", "pnpm dlx", "yarn dlx", "npm exec", "npm x", "bun x":
			return "npm", argv[n:]
		case "uvx", "pipx run", "uv tool run":
			return "pypi", argv[n:]
		case "docker run", "podman run", "docker container run":
			return "oci", argv[n:]
		}
	}
	return "", argv
}

// pastRunner returns the command of the skills package, if npx is asked for just that. With
// any other flag or spelling the package could be another, and the line stays a launcher's.
func pastRunner(argv []string) []string {
	registry, rest := Runner(argv)
	for len(rest) > 0 && match.Among(rest[0], "-y --yes -q --quiet --") {
		rest = rest[1:]
	}
	if len(rest) == 0 || registry != "npm" {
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
	registry, rest := Runner(argv)
	return registry != "" && len(rest) > 0 && !match.Among(argv[1], "--version --help -v -h")
}

// isHarmless knows the commands that READMEs put round an install.
func isHarmless(argv []string) bool {
	isSlashCommand := strings.HasPrefix(argv[0], "/") && isName(argv[0][1:], "-:")
	isHost := match.Among(argv[0], "claude codex gemini copilot") &&
		(len(argv) == 1 || len(argv) > 2 && match.Among(argv[1], "plugin mcp extensions") && match.Among(argv[2], "list get uninstall remove"))
	return isSlashCommand || isHost || match.Among(argv[0], "cd pwd echo mkdir true")
}
