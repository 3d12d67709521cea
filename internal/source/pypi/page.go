package pypi

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/url"
	"path"
	"strings"

	"golang.org/x/net/html"
)

// maxFiles bounds a page, since a file takes far more memory than the bytes that list it. Reading stops at one more.
const maxFiles = 200_000

// A page is what an index says of one project.
type page struct {
	Files   fileList
	Project struct{ Status string } `json:"project-status"`
	base    string                  // from which it says that its links start
}

type fileList []file

// UnmarshalJSON leaves a field of another type empty, as an index may hold anything.
func (l *fileList) UnmarshalJSON(text []byte) error {
	items := json.NewDecoder(bytes.NewReader(text))
	for start, _ := items.Token(); start == json.Delim('[') && items.More() && len(*l) <= maxFiles; {
		var f file
		_ = items.Decode(&f)
		*l = append(*l, f)
	}
	return nil
}

// readHTML reads the older form of the API, which many private indexes alone speak.
func readHTML(body []byte) (p page) {
	for z := html.NewTokenizer(bytes.NewReader(body)); z.Next() != html.ErrorToken && len(p.Files) <= maxFiles; {
		tag, attributes := z.Token(), map[string]string{}
		for _, a := range tag.Attr {
			attributes[a.Key] = a.Val
		}
		if attributes["name"] == "pypi:project-status" {
			p.Project.Status = attributes["content"]
		}
		if tag.Data == "base" {
			p.base = cmp.Or(p.base, attributes["href"])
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
