package oci

import (
	"bytes"
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// A repository is where an image's documents are fetched from. The library's own client
// also handles layers, and the tables of its decompressors would be built at every start.
type repository struct {
	name.Repository
	client *http.Client
}

// A document is a manifest, an index of them or a configuration.
type document struct {
	text   []byte
	kind   types.MediaType
	digest v1.Hash
}

// get fetches from "manifests" or "blobs", by a tag or a digest.
func (r *repository) get(ctx context.Context, folder, id string) (*document, error) {
	const accepted = types.OCIImageIndex + "," + types.DockerManifestList + "," + types.OCIManifestSchema1 + "," + types.DockerManifestSchema2
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, fmt.Sprintf("%s://%s/v2/%s/%s/%s", r.Scheme(), r.RegistryStr(), r.RepositoryStr(), folder, id), nil)
	if err != nil {
		return nil, err
	}
	if folder == "manifests" {
		req.Header.Set("Accept", string(accepted))
	}
	resp, err := r.client.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if err := transport.CheckError(resp, http.StatusOK); err != nil {
		return nil, err
	}
	kind, _, _ := strings.Cut(resp.Header.Get("Content-Type"), ";")
	d := &document{kind: types.MediaType(kind)}
	if d.text, err = io.ReadAll(resp.Body); err != nil {
		return nil, err
	}
	return d, d.identify(id)
}

// follow returns the document that another describes, and may hold.
func (r *repository) follow(ctx context.Context, folder string, to v1.Descriptor) (*document, error) {
	d := &document{text: to.Data, kind: to.MediaType}
	if to.Data != nil {
		return d, d.identify(to.Digest.String())
	}
	d, err := r.get(ctx, folder, to.Digest.String())
	if err != nil {
		return nil, err
	}
	d.kind = to.MediaType // which the other's digest covers, as it does not a header
	return d, nil
}

// identify works out d's digest. If d was asked for by a digest, and not by a tag, it must be that one.
func (d *document) identify(id string) error {
	algorithm, _, isDigest := strings.Cut(id, ":")
	if !isDigest {
		algorithm = "sha256"
	}
	hash, err := v1.Hasher(algorithm)
	if err != nil {
		return err
	}
	hash.Write(d.text)
	if d.digest = (v1.Hash{Algorithm: algorithm, Hex: hex.EncodeToString(hash.Sum(nil))}); isDigest && d.digest.String() != id {
		return fmt.Errorf("what it sent does not have the digest %s", id)
	}
	return nil
}

// manifest returns the manifest that d is or, if d is an index, the first that it leads to for this machine's processor.
func (r *repository) manifest(ctx context.Context, d *document) (*v1.Manifest, error) {
	for d.kind.IsIndex() {
		index, err := v1.ParseIndexManifest(bytes.NewReader(d.text))
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(index.Manifests, runsHere)
		if i < 0 {
			return nil, fmt.Errorf("the image is not built for linux/%s", runtime.GOARCH)
		}
		if d, err = r.follow(ctx, "manifests", index.Manifests[i]); err != nil {
			return nil, err
		}
	}
	manifest, err := v1.ParseManifest(bytes.NewReader(d.text))
	if err == nil && manifest.Config.Digest.Hex == "" {
		return nil, errors.New("its manifest names no configuration")
	}
	return manifest, err
}

func runsHere(image v1.Descriptor) bool {
	platform := cmp.Or(image.Platform, &v1.Platform{OS: "linux", Architecture: "amd64"})
	return platform.OS == "linux" && platform.Architecture == runtime.GOARCH
}
