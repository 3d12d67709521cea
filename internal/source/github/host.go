package github

import (
	"cmp"
	"net/url"
	"os"
	"strings"

	"github.com/cli/go-gh/v2/pkg/auth"
)

const publicHost = "github.com"

// A Repo names a repository on GitHub or on the user's own GitHub server.
type Repo struct{ Host, Owner, Name string }

func (r Repo) String() string { return r.Owner + "/" + r.Name }

// IsPublicHost reports whether r is on github.com, and not on a company's server.
func (r Repo) IsPublicHost() bool { return r.Host == publicHost }

// Path returns the API path of the repository, with rest appended.
func (r Repo) Path(rest string) string { return "repos/" + r.String() + rest }

// ParseRepo reads a clone address. It accepts only github.com and the server
// that the user's environment names, so that a stranger's address never
// chooses where a token goes.
func ParseRepo(address string) (Repo, bool) {
	if host, path, isSCP := strings.Cut(address, ":"); isSCP && !strings.HasPrefix(path, "//") {
		address = "ssh://" + host + "/" + strings.TrimPrefix(path, "/")
	}
	u, err := url.Parse(address)
	if err != nil {
		return Repo{}, false
	}
	host := strings.TrimPrefix(strings.ToLower(u.Hostname()), "www.")
	owner, name, _ := strings.Cut(strings.TrimSuffix(strings.Trim(u.Path, "/"), ".git"), "/")
	known := host != "" && (host == publicHost || host == defaultHost() || host == runnerHost())
	return Repo{host, owner, name}, known && plainName(owner) && plainName(name)
}

func plainName(name string) bool {
	return strings.Trim(name, ".") != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("-_.", r)
	})
}

func defaultHost() string {
	return cmp.Or(strings.ToLower(os.Getenv("GH_HOST")), runnerHost(), publicHost)
}

// runnerHost is the server that a workflow runs on, or "".
func runnerHost() string {
	u, err := url.Parse(os.Getenv("GITHUB_SERVER_URL"))
	if err != nil {
		return ""
	}
	return strings.ToLower(u.Hostname())
}

func apiAddress(host string) string {
	switch address := os.Getenv("GITHUB_API_URL"); {
	case address != "" && host == cmp.Or(runnerHost(), defaultHost()):
		return strings.TrimSuffix(address, "/") + "/"
	case auth.IsEnterprise(host):
		return "https://" + host + "/api/v3/"
	}
	return "https://api." + host + "/"
}

// Token returns the user's token for host, as gh would find it, or "". In a
// workflow, GITHUB_TOKEN belongs to the runner's server and to no other.
func Token(host string) string {
	token, source := auth.TokenForHost(host)
	switch runner := runnerHost(); {
	case runner == host:
		return cmp.Or(token, os.Getenv("GITHUB_TOKEN"))
	case runner != "" && source == "GITHUB_TOKEN":
		return ""
	}
	return token
}
