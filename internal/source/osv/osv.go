// Package osv asks the OSV database what is known against a package or an Action.
// It sends a name and a version, and nothing else.
package osv

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"deps.dev/util/semver"

	"trustwarden/internal/source/dial"
)

// Variable names another server of the same API, or is "off".
const Variable = "TRUSTWARDEN_OSV_URL"

// Only tests change these.
var (
	usual    = "https://api.osv.dev"
	longWait = 5 * time.Second
)

// The ecosystems, as OSV spells them.
const (
	NPM     = "npm"
	Python  = "PyPI"
	Actions = "GitHub Actions"
)

// An Advisory is one record that applies.
type Advisory struct {
	ID      string
	Summary string
	Malware bool
}

// A Package is what is asked about.
type Package struct {
	Ecosystem string `json:"ecosystem"`
	Name      string `json:"name"`
}

type query struct {
	Package Package `json:"package"`
	Version string  `json:"version,omitempty"`
	Page    string  `json:"page_token,omitempty"`
}

type record struct {
	ID, Summary, Withdrawn string
	Aliases                []string
	Affected               []struct {
		Package  Package
		Versions []string
		Ranges   []struct{ Events []map[string]string }
	}
	Database struct {
		Weaknesses []string `json:"cwe_ids"`
	} `json:"database_specific"`
}

// LookUp returns the advisories for one version, by id. A name that is not known to be
// public is sent only to a server that the user chose. An Action's version may be "".
func LookUp(ctx context.Context, p Package, version string, public bool) ([]Advisory, error) {
	server := os.Getenv(Variable)
	switch {
	case server == "off":
		return nil, errors.New(Variable + " is off")
	case server == "" && !public:
		return nil, errors.New("its name may be private; to ask all the same, set " + Variable)
	}
	q := query{Package: p, Version: version}
	if p.Ecosystem == Actions { // OSV does not order their versions, so we do
		q.Version = ""
	}
	var found []Advisory
	const mostPages = 10
	for range mostPages {
		var answer struct {
			Vulns []record
			Next  string `json:"next_page_token"`
		}
		if err := ask(ctx, cmp.Or(server, usual), q, &answer); err != nil {
			return nil, err
		}
		for _, r := range answer.Vulns {
			switch {
			case r.Withdrawn != "":
			case q.Version == "" && version == "":
				return nil, errors.New("it has some, and no version's tag names this commit")
			case q.Version != "" || r.affects(p, version):
				found = append(found, Advisory{ID: r.ID, Summary: r.Summary, Malware: r.isMalware()})
			}
		}
		if q.Page = answer.Next; q.Page == "" {
			slices.SortFunc(found, func(a, b Advisory) int { return strings.Compare(a.ID, b.ID) })
			return found, nil
		}
	}
	return nil, errors.New("the answer did not end")
}

// stalls holds, by server, the last question that was kept waiting and then failed.
var stalls sync.Map

type stall struct {
	err error
	at  time.Time
}

// ask leaves a server alone for a minute once it has stalled. Otherwise a firewall that
// drops packets would cost that wait again for each package that is followed.
func ask(ctx context.Context, server string, q query, answer any) error {
	if last, ok := stalls.Load(server); ok && time.Since(last.(stall).at) < time.Minute {
		return last.(stall).err
	}
	began := time.Now()
	err := dial.PostJSON(ctx, strings.TrimRight(server, "/")+"/v1/query", q, answer)
	if err != nil && ctx.Err() == nil && time.Since(began) >= longWait {
		stalls.Store(server, stall{err, time.Now()})
	}
	return err
}

// isMalware also knows GitHub's records, which have the weakness "embedded malicious code".
func (r record) isMalware() bool {
	return slices.Contains(r.Database.Weaknesses, "CWE-506") ||
		slices.ContainsFunc(append(r.Aliases, r.ID), func(id string) bool { return strings.HasPrefix(id, "MAL-") })
}

func (r record) affects(p Package, version string) bool {
	order := func(bound string) int {
		bound = strings.TrimPrefix(bound, "v")
		return semver.NPM.Compare(version, bound+strings.Repeat(".0", max(0, 2-strings.Count(bound, "."))))
	}
	for _, a := range r.Affected {
		if !strings.EqualFold(a.Package.Name, p.Name) && !strings.HasPrefix(a.Package.Name, p.Name+"/") {
			continue
		}
		if slices.ContainsFunc(a.Versions, func(v string) bool { return order(v) == 0 }) {
			return true
		}
		for _, span := range a.Ranges {
			inside := false
			for _, event := range span.Events {
				switch {
				case event["introduced"] != "" && order(event["introduced"]) >= 0:
					inside = true
				case event["fixed"] != "" && order(event["fixed"]) >= 0, event["last_affected"] != "" && order(event["last_affected"]) > 0:
					inside = false
				}
			}
			if inside {
				return true
			}
		}
	}
	return len(r.Affected) == 0
}
