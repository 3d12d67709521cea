package policy

import (
	"fmt"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"trustwarden/internal/files/data"
	"trustwarden/internal/flow/known"
)

// Team is what a policy says of particular hosts, credentials, sources and releases.
// What is unset is left out of the hash, so that an older policy keeps its own.
type Team struct {
	AllowHosts       []Listed      `json:",omitempty"`
	AllowCredentials []Credential  `json:",omitempty"`
	DenyHosts        []Listed      `json:",omitempty"`
	DenySources      []Listed      `json:",omitempty"`
	MinReleaseAge    time.Duration `json:",omitempty"`
}

// A Listed is one item of a policy's list.
type Listed struct {
	Value string
	Line  string `json:"-"` // as a report cites it: "policy.toml:7"
}

// A Credential is one that may be sent to a host which does not own it.
type Credential struct {
	Name string
	Host Listed
}

// An Import is another team's record, whose readings count as ours.
type Import struct {
	Name   string
	Source string // an https address, or a path from the policy's folder
	SHA256 string
	Path   string `json:"-"` // Source as the policy's own path leads to it; "" for an address
	Line   string `json:"-"`
}

const minReleaseAge = "min_release_age"

// A reader reads the keys of one policy file, and notes the lines that a report may cite.
type reader struct {
	*Policy
	file string
}

// cite gives only the file's name, so that every machine and command says the same.
func (r reader) cite(key string, line int) string {
	r.lines[key] = filepath.Base(r.file) + ":" + strconv.Itoa(line)
	return r.lines[key]
}

func (r reader) readTeam(t data.Form) {
	allow, deny := t.Table("allow"), t.Table("deny")
	allow.Only("hosts", "credentials")
	deny.Only("hosts", "sources")
	r.AllowHosts, r.DenyHosts = r.list(allow, "allow", "hosts", hostPattern), r.list(deny, "deny", "hosts", hostPattern)
	r.DenySources = r.list(deny, "deny", "sources", sourcePattern)
	for _, pair := range allow.Tables("credentials") {
		r.AllowCredentials = append(r.AllowCredentials, r.credential(pair))
	}
	for _, table := range t.Tables("imports") {
		r.Imports = append(r.Imports, r.readImport(table))
	}
	if t.Has(minReleaseAge) {
		r.MinReleaseAge = t.Age(minReleaseAge)
		r.cite(minReleaseAge, t.Line(minReleaseAge))
	}
}

// A pattern returns an item as it is matched, or else a hint on how to write one.
type pattern func(text string) (value, hint string)

func (r reader) list(t data.Form, table, key string, parse pattern) (items []Listed) {
	lines := t.ItemLines(key)
	for i, text := range t.List(key) {
		value, hint := parse(text)
		if hint != "" {
			t.FailAt(lines[i], fmt.Sprintf("%.60q cannot be one of the %s", text, key), hint)
		}
		items = append(items, Listed{value, r.cite(table+" "+key+" "+value, lines[i])})
	}
	return items
}

func (r reader) credential(t data.Form) Credential {
	t.Only("name", "host")
	t.Need("name", "host")
	name := strings.TrimPrefix(strings.TrimSpace(t.Text("name", "")), "$")
	if strings.ContainsAny(name, " *=") {
		t.Fail("name", "name must be that of one credential", "give a variable such as GITHUB_TOKEN, or a file as the report names it")
	}
	host, hint := hostPattern(t.Text("host", ""))
	if hint != "" {
		t.Fail("host", "host must be a host's name", hint)
	}
	return Credential{name, Listed{host, r.cite("credential "+name+" "+host, t.Line("name"))}}
}

func (r reader) readImport(t data.Form) Import {
	t.Only("name", "source", "sha256")
	t.Need("name", "source", "sha256")
	in := Import{Name: t.Text("name", ""), Source: t.Text("source", "")}
	in.SHA256 = strings.TrimPrefix(strings.ToLower(strings.TrimSpace(t.Text("sha256", ""))), "sha256:")
	in.Line = r.cite("import "+in.Name, t.Line("sha256"))
	if len(in.SHA256) != 64 || strings.Trim(in.SHA256, "0123456789abcdef") != "" {
		t.Fail("sha256", "sha256 must be 64 hexadecimal digits", "read the other team's record, and give what sha256sum prints for it")
	}
	switch scheme, _, isAddress := strings.Cut(in.Source, "://"); {
	case isAddress && scheme != "https" && scheme != "http": // the digest vouches for it, not the transport
		t.Fail("source", "source must be a web address or a path", "give the address of the raw file, or a path from this file's folder")
	case isAddress:
	case filepath.IsAbs(in.Source):
		in.Path = in.Source
	default:
		in.Path = filepath.Join(filepath.Dir(r.file), filepath.FromSlash(in.Source))
	}
	return in
}

// hostPattern takes a name, an IP address, or "*." and a name of two labels or more.
func hostPattern(text string) (host, hint string) {
	host = foldHost(strings.TrimSpace(text))
	name, wild := strings.CutPrefix(host, "*.")
	if known.IsIP(host) {
		return host, ""
	}
	if strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_.") != "" || strings.Contains("."+name+".", "..") || wild && !strings.Contains(name, ".") {
		return "", "give only the name, in ASCII, with no scheme, port or path: api.example.com or *.example.com"
	}
	return host, ""
}

func foldHost(host string) string {
	return strings.Trim(strings.TrimSuffix(strings.ToLower(host), "."), "[]")
}

// sourcePattern takes a source as vet does, with * in any part of it.
func sourcePattern(text string) (source, hint string) {
	text = strings.TrimSpace(text)
	if first, _, ok := strings.Cut(text, "/"); ok && first != "" && !strings.ContainsAny(first, `.:*\`) {
		text = "github.com/" + text
	}
	source = foldSource(text)
	if _, err := path.Match(source, ""); err != nil || strings.ContainsAny(source, " #") || !strings.ContainsAny(source, "./:") || hasVersion(source) {
		return "", "give a repository, an owner or a package, without a version: github.com/OWNER/REPO, OWNER/*, npm:NAME, pypi:NAME or oci:IMAGE"
	}
	return source, ""
}

func hasVersion(source string) bool {
	return strings.ContainsAny(strings.Replace(source, "npm:@", "", 1), "@=")
}
