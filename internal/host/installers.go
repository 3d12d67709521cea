package host

import (
	"slices"
	"strings"

	"trustwarden/internal/files/match"
)

// unread lists the commands that install or update an extension, and do not say from what bytes.
var unread = [...]string{
	"skills update|upgrade|experimental_install|experimental_sync", "gh skill|skills update",
	"claude plugin|plugins update", "claude mcp add-from-claude-desktop", "copilot plugin update", "copilot mcp add",
	"gemini extensions|extension update|link", "gemini skills link", "clawhub install|update", "openclaw skills|plugins install|update",
}

// unreadInstall returns a faulty install for one of those, or for an installer behind
// a runner that could make it another program. Otherwise it returns nil.
func unreadInstall(argv []string) *Install {
	furthest := 0 // that the installer's name may stand
	switch {
	case runner(argv) > 0:
		furthest = 6
	case !match.Among(programName(argv[0]), "npm pnpm yarn bun node uv"):
	case len(argv) > 1 && match.Among(argv[1], "exec run"):
		furthest = 3
	default:
		furthest = 1
	}
	for at := range min(len(argv), furthest+1) {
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
