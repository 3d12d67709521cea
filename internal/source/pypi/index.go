package pypi

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"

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
	if p.Project.Status == "quarantined" {
		return nil, problem.New(problem.Misuse, "%s has quarantined %s as unsafe", x.address.Host, name).WithHint("do not install it")
	}
	for i := range p.Files {
		f := &p.Files[i]
		f.from = x
		for _, link := range []*string{&f.URL, &f.Provenance} {
			if u, err := base.Parse(*link); err == nil && *link != "" {
				*link = u.String()
			}
		}
	}
	return p.Files, nil
}

type page struct {
	Files   []file
	Project struct{ Status string } `json:"project-status"`
}

// readHTML reads the older form of the API, which many private indexes alone speak.
func readHTML(body []byte) (p page) {
	for z := html.NewTokenizer(bytes.NewReader(body)); z.Next() != html.ErrorToken; {
		tag, attributes := z.Token(), map[string]string{}
		for _, a := range tag.Attr {
			attributes[a.Key] = a.Val
		}
		if attributes["name"] == "pypi:project-status" {
			p.Project.Status = attributes["content"]
		}
		u, err := url.Parse(attributes["href"])
		if tag.Data != "a" || err != nil || u.Path == "" {
			continue
		}
		algorithm, sum, _ := strings.Cut(u.Fragment, "=")
		_, yanked := attributes["data-yanked"]
		p.Files = append(p.Files, file{
			Filename: path.Base(u.Path), URL: u.String(), Hashes: map[string]string{algorithm: sum}, Yanked: yanked,
			RequiresPython: attributes["data-requires-python"], Uploaded: attributes["data-upload-time"], Provenance: attributes["data-provenance"],
		})
	}
	return p
}
