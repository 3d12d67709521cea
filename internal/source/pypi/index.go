package pypi

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"trustwarden/internal/problem"
	"trustwarden/internal/source/dial"
)

// An index is one server of the simple API, and the terms on which it is spoken to.
type index struct {
	address *url.URL
	terms   dial.Terms
	public  bool
}

// A file is one wheel or source archive that an index lists.
type file struct {
	Filename, URL  string
	Hashes         map[string]string
	RequiresPython string `json:"requires-python"`
	Yanked         any    // true, or the reason
	Uploaded       string `json:"upload-time"`
	Provenance     string

	from *index
	base *url.URL // from which its links start
}

// resolve is done only for the chosen file, since a page's own address can be as long as the page.
func (f file) resolve(link string) string {
	if u, err := f.base.Parse(link); err == nil {
		return u.String()
	}
	return link
}

func (f file) yanked() bool { return f.Yanked != nil && f.Yanked != false }

func (f file) published() time.Time {
	when, _ := time.Parse(time.RFC3339, f.Uploaded)
	return when.UTC().Truncate(time.Second)
}

// indexesFor returns where spec is looked for, in order. An address that a command
// names is a stranger's and gets no login, unless it is also one of the user's.
func indexesFor(ctx context.Context, spec Spec, terms dial.Terms) (installer string, list []*index, err error) {
	installer, users, builtIn := usersIndexes(ctx, spec.Installer)
	own, last := append(slices.Clone(users.Extra), users.Default), users.Default
	if spec.Default != "" {
		last = spec.Default
	}
	if last == "" && len(users.Extra)+len(spec.Extra) == 0 {
		return "", nil, errNoIndex()
	}
	for _, address := range slices.Concat(spec.Extra, users.Extra, []string{last}) {
		if _, address = splitName(address); address == "" {
			continue
		}
		x := &index{terms: terms, public: address == builtIn}
		if i := slices.IndexFunc(own, func(o string) bool { return plain(o) == plain(address) }); i >= 0 {
			address, x.terms.PublicOnly = own[i], false
		}
		if x.address, err = url.Parse(address); err != nil || x.address.Host == "" {
			return "", nil, problem.New(problem.Misuse, "one of the Python indexes is not an http or https address").
				WithHint("get the file with pip download --only-binary :all:, and vet that")
		}
		if user := x.address.User; user != nil {
			password, _ := user.Password()
			x.address.User = nil
			x.terms.Login = dial.Login{Origin: x.address, Header: "Basic " + base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password))}
		}
		list = append(list, x)
	}
	return installer, list, nil
}

func plain(address string) string { return strings.TrimRight(dial.Shown(address), "/") }

// files returns what the index lists for a project, which is nothing if it does not know the name.
func (x *index) files(ctx context.Context, name string) ([]file, error) {
	const accept = "application/vnd.pypi.simple.v1+json, application/vnd.pypi.simple.v1+html;q=0.2, text/html;q=0.1"
	body, base, err := dial.GetListing(ctx, x.address.JoinPath(name+"/").String(), accept, x.terms)
	if errors.Is(err, dial.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var p page
	if _, notJSON := errors.AsType[*json.SyntaxError](json.Unmarshal(body, &p)); notJSON {
		p = readHTML(body)
	}
	if len(p.Files) > maxFiles {
		return nil, problem.New(problem.Unfinished, "%s lists over %d files for %s", x.address.Host, maxFiles, name).
			WithHint("get the file with pip download --only-binary :all:, and vet that")
	}
	if p.Project.Status == "quarantined" {
		return nil, problem.New(problem.Misuse, "%s has quarantined %s as unsafe", x.address.Host, name).WithHint("do not install it")
	}
	if stated, err := base.Parse(p.base); err == nil {
		base = stated
	}
	for i := range p.Files {
		p.Files[i].from, p.Files[i].base = x, base
	}
	return p.Files, nil
}
