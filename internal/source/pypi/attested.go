package pypi

import (
	"context"
	"crypto/x509"
	"encoding/asn1"
	"encoding/json"

	"trustwarden/internal/source/dial"
	"trustwarden/internal/source/registry"
)

// attested returns the source that the index's attestation names for the file with that
// SHA-256, or nil. The statement has only the file; the signer's certificate has the commit.
func attested(ctx context.Context, f file, sum string) *registry.Attested {
	var answer struct {
		Bundles []struct {
			Attestations []struct {
				Envelope struct{ Statement []byte }
				Material struct{ Certificate []byte } `json:"verification_material"`
			}
		} `json:"attestation_bundles"`
	}
	terms := f.from.terms
	terms.Limit = registry.MaxAttestations
	if f.Provenance == "" || dial.GetJSON(ctx, f.resolve(f.Provenance), "application/vnd.pypi.integrity.v1+json, application/json;q=0.5", terms, &answer) != nil {
		return nil
	}
	for _, bundle := range answer.Bundles {
		for _, a := range bundle.Attestations {
			var statement struct {
				Subject []struct{ Digest struct{ SHA256 string } }
			}
			signer, err := x509.ParseCertificate(a.Material.Certificate)
			if err != nil || json.Unmarshal(a.Envelope.Statement, &statement) != nil || len(statement.Subject) != 1 || statement.Subject[0].Digest.SHA256 != sum {
				continue
			}
			if commit := claim(signer, sourceDigest); commit != "" {
				return &registry.Attested{Repository: dial.Shown(claim(signer, sourceAddress)), Commit: commit}
			}
		}
	}
	return nil
}

// The extensions in which Sigstore's authority records what a workflow was built from.
const (
	sourceAddress = "1.3.6.1.4.1.57264.1.12"
	sourceDigest  = "1.3.6.1.4.1.57264.1.13"
)

func claim(signer *x509.Certificate, id string) (text string) {
	for _, extension := range signer.Extensions {
		if extension.Id.String() == id {
			_, _ = asn1.Unmarshal(extension.Value, &text) // a garbled one claims nothing
		}
	}
	return text
}
