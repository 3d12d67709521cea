package engine

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"trustwarden/internal/files/secret"
	"trustwarden/internal/home"
	"trustwarden/internal/host"
	"trustwarden/internal/policy"
	"trustwarden/internal/problem"
	"trustwarden/internal/report/inert"
	"trustwarden/internal/source"
	"trustwarden/internal/source/tree"
)

// An Installed is a copy that a host has, as it lies. The digest of its files is its pin.
type Installed struct {
	host.Copy
	*source.Candidate
}

// ReadInstalled reads a copy, but for the files that skip accepts. A clone that
// no installer accounts for is taken to come from its own remote.
func ReadInstalled(ctx context.Context, c host.Copy, opts Options, skip func(all tree.Tree, file string) bool) (in *Installed, err error) {
	in = &Installed{Copy: c}
	switch info, statErr := os.Stat(c.Path); {
	case c.Fault != "":
		return nil, problem.New(problem.Unfinished, "%s", c.Fault).WithHint("see whether the host lists %s", c.Name)
	case c.IsDeclared():
		in.Candidate = in.query(opts).declaration()
		in.Candidate.Name, in.Source, in.URL = c.Name, c.ID(), c.ID()
		return in, nil
	case statErr == nil && !info.IsDir():
		text, err := home.ReadRegular(c.Path, tree.MaxRead)
		if err != nil {
			return nil, problem.New(problem.Unfinished, "cannot read %s: %w", c.Path, err).WithHint("check its permissions")
		}
		in.Candidate = &source.Candidate{Files: tree.FromMap(map[string]string{info.Name(): text})}
	default:
		if in.Candidate, err = source.Fetch(ctx, c.Path, source.Options{Offline: true, Limits: SourceOptions(opts).Limits}); err != nil {
			return nil, err
		}
	}
	found := in.Candidate
	if c.Origin.Source == "" && found.URL != "" {
		in.Origin.Source, in.Origin.Path = found.URL, found.Path
	}
	if in.Origin.Source == found.URL {
		in.Origin.Commit = cmp.Or(c.Origin.Commit, found.SHA)
	}
	in.Candidate = &source.Candidate{Name: c.Name, Source: c.ID(), URL: c.ID(), Above: found.Above, Claims: in.Origin.Address()}
	if in.Local, err = filepath.EvalSymlinks(c.Path); err != nil {
		return nil, err
	}
	sum := sha256.New()
	for _, f := range found.Files {
		if top, _, _ := strings.Cut(f.Path, "/"); top != ".git" && !skip(found.Files, f.Path) {
			f.Path = path.Join(c.As, f.Path)
			in.Files = append(in.Files, f)
			fmt.Fprintf(sum, "%q %x\n", f.Path, sha256.Sum256([]byte(f.Data)))
		}
	}
	if listed := c.Origin.Entry; listed.JSON != "" && len(in.Files) > 0 {
		in.List(c.Origin.Marketplace, listed)
		fmt.Fprint(sum, listed.JSON)
	}
	in.SHA = fmt.Sprintf("sha256:%x", sum.Sum(nil))
	return in, nil
}

func (in *Installed) query(opts Options) *query {
	q := &query{opts: opts}
	if q.File, q.Text = in.Declaration(); in.Server != nil {
		q.Servers = []host.Server{in.Server.WithoutValues()}
	}
	q.Kind, q.Installer, q.opts.Host, q.opts.Kind = in.Kind, "what is installed", cmp.Or(opts.Host, in.Hosts[0]), cmp.Or(opts.Kind, string(in.Kind))
	return q
}

// Examine is [Examine] for what is installed.
func (in *Installed) Examine(ctx context.Context, p *policy.Policy, opts Options) (_ *Report, err error) {
	defer problem.Survive(&err, "")
	q := in.query(opts)
	r, err := Examine(ctx, in.Candidate, p, q.opts)
	if err != nil {
		return nil, err
	}
	if q.File != "" {
		q.answer(r)
		r.mentioned = append(r.mentioned, opaqueWords(q.Text))
	}
	r.Name, r.Understood = r.evidence.Redactor.Redact(in.Copy.Name), "what is installed in "+in.Copy.Path
	return r, nil
}

// opaqueWords hides what may be a key of no known form, such as a bare argument or a part of an address's
// path. Those are hidden from the report and not from the analysis, since encoded code looks the same.
func opaqueWords(declaration string) *secret.Redactor {
	var named strings.Builder
	for _, m := range regexp.MustCompile(`(sha256:|[@#]|://)?([\w-]*[[:alnum:]]{12}[\w-]*)`).FindAllStringSubmatch(declaration, -1) {
		isPinOrHost, word := m[1] != "", m[2]
		if !isPinOrHost && len(word) >= 16 && strings.ContainsAny(strings.TrimRight(word, "0123456789"), "0123456789") {
			named.WriteString("API_TOKEN=" + word + "\n")
		}
	}
	return secret.For(named.String())
}

// vetInstalled is for a name that verify lists. It returns notFound, why the target is nothing else, if there is none.
func vetInstalled(ctx context.Context, name string, p *policy.Policy, opts Options, notFound error) (*Report, error) {
	m, err := host.Here(".")
	if err != nil || ctx.Err() != nil || len(host.Parse(name).Installs) > 0 {
		return nil, notFound
	}
	copies, _ := m.Installed(opts.Host) // verify tells of what could not be listed
	isNamed := func(c host.Copy) bool { return c.Name == name || c.ID() == name }
	if !slices.ContainsFunc(copies, isNamed) {
		isNamed = func(c host.Copy) bool { return c.Kind == host.OfPlugin && strings.HasPrefix(c.Name, name+"@") }
	}
	copies = slices.DeleteFunc(copies, func(c host.Copy) bool { return !isNamed(c) || opts.Kind != "" && opts.Kind != string(c.Kind) })
	owner, _, hasSlash := strings.Cut(name, "/")
	isAddress := strings.Contains(name, ":") || hasSlash && !strings.ContainsAny(owner, "@.")
	switch kind, _ := problem.Describe(notFound); {
	case len(copies) == 0:
		return nil, notFound
	case name != copies[0].ID() && (isAddress || kind != problem.Misuse): // or a copy could answer for what could not be had
		return nil, problem.New(kind, "%w", notFound).WithHint("for what is installed under that name, vet %s", inert.ShellWord(copies[0].ID()))
	case opts.Ref+opts.Path+opts.Skill+opts.Plugin != "":
		return nil, problem.New(problem.Misuse, "%s is installed, and is read whole and as it lies", name).
			WithHint("drop --ref, --path, --skill and --plugin, or vet where it came from")
	}
	var first *Installed
	for _, c := range copies {
		in, err := ReadInstalled(ctx, c, opts, func(_ tree.Tree, file string) bool { return c.IsOwn(file) })
		if first = cmp.Or(first, in); len(copies) > 1 && (err != nil || in.SHA != first.SHA) {
			return nil, ambiguous(name, copies)
		} else if err != nil {
			return nil, err
		}
	}
	return first.Examine(ctx, p, opts)
}

func ambiguous(name string, copies []host.Copy) error {
	var choices []string
	for _, c := range copies {
		choice := c.ID()
		if choice == name {
			choice = c.Path
		}
		choices = append(choices, inert.ShellWord(choice))
	}
	return problem.New(problem.Misuse, "%d different things called %s are installed", len(copies), name).
		WithHint("vet one of: %s", strings.Join(choices, ", "))
}
