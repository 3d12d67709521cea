package npm

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"strings"

	"trustwarden/internal/source/dial"
	"trustwarden/internal/source/registry"
)

// A statement is SLSA provenance, of version 1 or 0.2.
type statement struct {
	Subject   []struct{ Digest struct{ SHA512 string } }
	Predicate struct {
		BuildDefinition struct{ ResolvedDependencies []material }
		Invocation      struct{ ConfigSource material }
	}
}

type material struct {
	URI    string
	Digest struct{ GitCommit, SHA1 string }
}

// attested returns the source that the registry's attestation names for the tarball
// with that SHA-512, or nil. Like npm, it asks the user's registry, whichever host is listed.
func attested(ctx context.Context, at *url.URL, listed, sum string, terms dial.Terms) *registry.Attested {
	_, rest, ok := strings.Cut(listed, "/-/")
	var answer struct {
		Attestations []struct {
			Bundle struct{ DSSEEnvelope struct{ Payload []byte } }
		}
	}
	if terms.Limit = registry.MaxAttestations; !ok || dial.GetJSON(ctx, at.String()+"-/"+rest, "application/json", terms, &answer) != nil {
		return nil
	}
	for _, a := range answer.Attestations {
		var s statement
		if json.Unmarshal(a.Bundle.DSSEEnvelope.Payload, &s) != nil || len(s.Subject) != 1 || s.Subject[0].Digest.SHA512 != sum {
			continue
		}
		from := append(s.Predicate.BuildDefinition.ResolvedDependencies, s.Predicate.Invocation.ConfigSource)[0]
		if commit := cmp.Or(from.Digest.GitCommit, from.Digest.SHA1); commit != "" {
			repository, _, _ := strings.Cut(dial.Shown(strings.TrimPrefix(from.URI, "git+")), "@")
			return &registry.Attested{Repository: repository, Commit: commit}
		}
	}
	return nil
}
