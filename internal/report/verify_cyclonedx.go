package report

import (
	"fmt"
	"io"
	"net/url"
	"strings"

	"trustwarden/internal/home"
	"trustwarden/internal/record/verify"
)

// These are the few parts of CycloneDX that an inventory needs. The format's own library
// would add its XML and gob tables to the start of every command.
type (
	bom struct {
		Format     string         `json:"bomFormat"`
		Spec       string         `json:"specVersion"`
		Version    int            `json:"version"`
		Metadata   bomMetadata    `json:"metadata"`
		Components []bomComponent `json:"components"`
	}
	bomMetadata struct {
		Tools      map[string][]bomComponent `json:"tools"`
		Properties bomProperties             `json:"properties"`
	}
	bomComponent struct {
		Type       string        `json:"type"`
		Ref        string        `json:"bom-ref,omitempty"`
		Name       string        `json:"name"`
		Version    string        `json:"version,omitempty"`
		PURL       string        `json:"purl,omitempty"`
		Properties bomProperties `json:"properties,omitempty"`
	}
	bomProperties []map[string]string
)

func (p *bomProperties) add(name string, values ...string) {
	for _, value := range distinct(values, asIs) {
		*p = append(*p, map[string]string{"name": "trustwarden:" + name, "value": value})
	}
}

// VerifyCycloneDX writes what is installed as a bill of materials, with our own findings as properties.
func VerifyCycloneDX(w io.Writer, r *verify.Report) error {
	b := bom{Format: "CycloneDX", Spec: "1.6", Version: 1, Components: []bomComponent{}}
	b.Metadata.Tools = map[string][]bomComponent{"components": {{Type: "application", Name: "trustwarden", Version: home.Version()}}}
	b.Metadata.Properties.add("matches", fmt.Sprint(r.Matches))
	b.Metadata.Properties.add("policy", r.Policy)
	b.Metadata.Properties.add("unchecked", r.Unchecked...)
	for i, it := range r.Items {
		c := bomComponent{Type: "application", Ref: fmt.Sprint("extension-", i+1), Name: it.Name, Version: it.Installed}
		if registry, name, _ := strings.Cut(it.Source, ":"); (registry == "npm" || registry == "pypi") && it.Kind == "mcp" {
			c.Version, c.PURL = "", "pkg:"+registry+"/"+strings.Replace(name, "@", "%40", 1)
			if version, ok := strings.CutPrefix(it.Installed, name+"@"); ok && strings.IndexAny(version, "0123456789") == 0 {
				c.Version, c.PURL = version, c.PURL+"@"+url.QueryEscape(version)
			}
		}
		for _, p := range [][2]string{
			{"kind", it.Kind}, {"scope", it.Scope}, {"path", it.Path}, {"source", it.Source}, {"sha", it.SHA}, {"recorded", it.Recorded}, {"verdict", string(it.Verdict)},
		} {
			c.Properties.add(p[0], p[1])
		}
		c.Properties.add("host", it.Hosts...)
		c.Properties.add("state", distinct(it.States, func(s verify.State) string { return string(s) })...)
		if it.Unreviewed {
			c.Properties.add("unreviewed", "true")
		}
		b.Components = append(b.Components, c)
	}
	return JSON(w, b)
}
