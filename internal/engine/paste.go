package engine

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"trustwarden/internal/files/secret"
	"trustwarden/internal/home"
	"trustwarden/internal/host"
	"trustwarden/internal/problem"
)

// A query is what the user asks about: a plain target, or the one install in a paste.
type query struct {
	host.Install // of a plain target, only Source and what the options choose
	opts         Options

	chosen []string // the folders of the chosen skills, where the candidate holds more
	how    string   // how the installer's choice of revision was followed
	gaps   []string

	// redactor knows the secrets of the paste, which parsing may part from the words that give them away.
	redactor *secret.Redactor
}

func (q *query) pasted() bool { return q.Installer != "" }

// understand tells a paste from a plain target. It may read the file that target names, and nothing else.
func understand(target string, opts Options) (*query, error) {
	q := &query{Install: host.Install{Source: target}, opts: opts}
	if text, paste, ok := pasteIn(target, opts); ok {
		q.redactor = secret.For(text)
		in, err := q.theInstall(paste)
		if err != nil {
			return nil, err
		}
		q.Install, q.opts.Host = in, cmp.Or(opts.Host, in.Host)
	}
	switch {
	case opts.Skill != "" && opts.Plugin != "":
		return nil, problem.New(problem.Misuse, "--skill and --plugin each choose the candidate").WithHint("give one of them")
	case q.File != "" && opts.Skill+opts.Plugin+opts.Ref+opts.Path != "":
		return nil, problem.New(problem.Misuse, "a declaration has no revisions, folders, skills or plugins to choose from").
			WithHint("drop --ref, --path, --skill and --plugin")
	case opts.Skill != "" && q.Source == "":
		return nil, problem.New(problem.Misuse, "--skill needs a repository, and the command names only a plugin").WithHint("drop --skill")
	case opts.Skill != "":
		q.Kind, q.Names = host.OfSkills, []string{opts.Skill}
	case opts.Plugin != "":
		q.Kind, q.Names = host.OfPlugin, []string{opts.Plugin}
	}
	if q.Kind != host.OfSettings {
		q.opts.Kind = cmp.Or(opts.Kind, string(q.Kind))
	}
	return q, nil
}

func pasteIn(target string, opts Options) (text string, paste host.Paste, ok bool) {
	info, err := os.Stat(target)
	switch {
	case err != nil && strings.ContainsAny(target, " \t\n{?"):
		paste = host.Parse(target)
		// An address may have a query, and a mistyped path or a plugin's name a space.
		isPlain := !strings.ContainsFunc(target, unicode.IsSpace) || strings.IndexAny(target, "./") == 0 && !strings.HasPrefix(target, "/plugin") && !strings.HasPrefix(target, "/add-plugin ")
		return target, paste, len(paste.Installs) > 0 || !isPlain
	case err != nil || !info.Mode().IsRegular() || opts.Ref != "" || strings.EqualFold(info.Name(), "SKILL.md"):
		return "", paste, false
	}
	text, err = home.ReadRegular(target, host.MaxPaste)
	if err != nil || !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		return "", paste, false
	}
	// A page is a candidate itself. It is a paste only if no word of it would go unread.
	if text = strings.TrimSpace(text); strings.EqualFold(filepath.Ext(target), ".md") &&
		(!strings.HasPrefix(text, "```") || !strings.HasSuffix(text, "```") || strings.Count(text, "```") != 2) {
		return "", paste, false
	}
	paste = host.Parse(text)
	return text, paste, len(paste.Installs) > 0
}

// theInstall refuses a paste that does anything besides, since a verdict would be taken to cover all of it.
func (q *query) theInstall(paste host.Paste) (host.Install, error) {
	installs := Joined(paste.Installs)
	switch {
	case len(installs) == 0 && len(paste.Others) > 0:
		return host.Install{}, problem.New(problem.Misuse, "%.60s is no file, and no install command that is known", q.redactor.Redact(shown(paste.Others[0]))).
			WithHint("%s", q.redactor.Redact(nearest(paste.Others[0])))
	case len(installs) == 0:
		return host.Install{}, problem.New(problem.Misuse, "the text holds no install command, link or config that can be read").WithHint(formsHint)
	case paste.Unparsed:
		return host.Install{}, problem.New(problem.Misuse, "a part of the text is not valid shell").WithHint("give only the install command")
	case len(paste.Others) > 0:
		return host.Install{}, problem.New(problem.Misuse, "the text also runs %.60s, which a verdict would not cover", q.redactor.Redact(path.Base(paste.Others[0][0]))).
			WithHint("give only the part with %s", installs[0].Installer)
	}
	// A README may list the same install for several hosts.
	if own := slices.DeleteFunc(slices.Clone(installs), func(in host.Install) bool { return in.Host != q.opts.Host }); q.opts.Host != "" && len(own) > 0 {
		installs = own
	}
	switch in := installs[0]; {
	case len(installs) > 1:
		return in, problem.New(problem.Misuse, "the text holds %d installs, and a vet is of one", len(installs)).
			WithHint("give each by itself, starting with %s", in.Installer)
	case in.Fault != "":
		return in, problem.New(problem.Misuse, "cannot tell what %s would install: %s", in.Installer, in.Fault).
			WithHint("write the real values in, or vet its repository or package")
	default:
		return in, nil
	}
}

// Joined gives plugins to the marketplace that was added before them.
func Joined(installs []host.Install) (list []host.Install) {
	for _, in := range installs {
		last := len(list) - 1
		if last < 0 || in.Kind != host.OfPlugin || in.Source != "" || in.Fault != "" || in.Host != list[last].Host {
			list = append(list, in)
			continue
		}
		switch before := list[last]; {
		case before.Kind == host.OfMarketplace:
			in.Source, in.Ref, in.Path, in.Fault = before.Source, before.Ref, before.Path, before.Fault
			in.Ignored = append(in.Ignored, before.Ignored...)
			list[last] = in
		case before.Kind == host.OfPlugin && before.Source != "" && len(before.Names) > 0 && before.Marketplace == in.Marketplace:
			if !slices.Contains(before.Names, in.Names[0]) {
				list[last].Names = slices.Concat(before.Names, in.Names)
			}
		default:
			list = append(list, in)
		}
	}
	return list
}

const formsHint = "give a folder, a git URL, owner/repo, npm:NAME, or a line such as 'npx skills add owner/repo' or 'claude mcp add NAME -- npx PACKAGE'"

// shown names a command by the words that cannot be a secret.
func shown(argv []string) string {
	n := 1
	for n < min(len(argv), 3) && !strings.ContainsFunc(argv[n], func(r rune) bool { return !unicode.IsLower(r) }) {
		n++
	}
	return fmt.Sprintf("%q", strings.Join(argv[:n], " "))
}

// nearest suggests the form that comes closest to a command that is not understood.
func nearest(argv []string) string {
	operands := slices.DeleteFunc(slices.Clone(argv[1:]), func(word string) bool { return strings.HasPrefix(word, "-") })
	after := func(verbs ...string) string {
		if at := slices.IndexFunc(operands, func(word string) bool { return slices.Contains(verbs, word) }); at >= 0 && at+1 < len(operands) {
			return operands[at+1]
		}
		return ""
	}
	name, form := after("install", "add", "i", "pull", "clone"), ""
	switch program := strings.TrimRight(path.Base(argv[0]), "0123456789."); {
	case slices.Contains(operands, "mcp") && name != "":
		return "for a server, give it as 'claude mcp add NAME -- COMMAND', or give its block of config"
	case strings.HasPrefix(name, "npm:"):
	case strings.HasPrefix(name, "git:") && !strings.HasPrefix(name, "git://"):
		form, name = "https://", strings.TrimPrefix(name, "git:")
	case slices.Contains([]string{"curl", "wget", "irm", "iwr"}, program):
		return "no pin covers a script that is downloaded and run; vet the repository that it installs"
	case slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, program):
		form = "npm:"
	case slices.Contains([]string{"pip", "pipx", "uv", "python"}, program):
		form, name = "pypi:", strings.Replace(name, "==", "@", 1)
	case program == "docker" || program == "podman":
		form = "oci:"
	case !strings.Contains(name, "/"):
		name = ""
	}
	if name == "" {
		return formsHint
	}
	return "the nearest is: trustwarden vet " + form + name
}

// withNearest gives a better hint where a target that could not be fetched looks like another form.
func withNearest(target string, err error) error {
	kind, _ := problem.Describe(err)
	name, version, _ := strings.Cut(target[min(1, len(target)):], "@")
	_, statErr := os.Lstat(target)
	isPackage := statErr != nil && kind == problem.Misuse && (strings.HasPrefix(target, "@") || target != "" && !strings.ContainsAny(name, `./\:#`))
	switch end := path.Base(target); {
	case isPackage && (version == "" || version == "latest" || unicode.IsDigit(rune(version[0]))):
		return problem.New(kind, "%w", err).WithHint("for a package, write npm:%s or pypi:%s; otherwise give a folder, a git URL or owner/repo", target, target)
	case strings.HasPrefix(target, "http") && (end == "mcp" || end == "sse") && !strings.Contains(target, "github.com/"):
		return problem.New(kind, "%w", err).WithHint("for a remote server, give the whole line: 'claude mcp add --transport http NAME URL'")
	}
	return err
}
