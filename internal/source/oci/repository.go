package oci

import (
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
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

	"trustwarden/internal/problem"
)

// A repository is where an image's documents are fetched from. The library's own client
// also handles layers, and the tables of its decompressors would be built at every start.
type repository struct {
	name.Repository
	client *http.Client
}

const (
	maxDocument = 4 << 20 // the size of manifest that every registry is asked to take
	maxIndexes  = 8       // one inside another
)

// A document is a manifest, an index of them or a configuration.
type document struct {
	text   []byte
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
	text, err := io.ReadAll(io.LimitReader(resp.Body, maxDocument+1))
	if err != nil {
		return nil, err
	} else if len(text) > maxDocument {
		return nil, unsound("one of its documents is over %d MiB", maxDocument>>20)
	}
	return identify(text, id)
}

// follow returns the document that another describes, and may hold.
func (r *repository) follow(ctx context.Context, folder string, to v1.Descriptor) (*document, error) {
	if to.Data != nil {
		return identify(to.Data, to.Digest.String())
	}
	return r.get(ctx, folder, to.Digest.String())
}

// identify works out a text's digest. If it was asked for by a digest, and not by a tag, it must be that one.
func identify(text []byte, id string) (*document, error) {
	algorithm, _, isDigest := strings.Cut(id, ":")
	if !isDigest {
		algorithm = "sha256"
	}
	hash, err := v1.Hasher(algorithm)
	if err != nil {
		return nil, err
	}
	hash.Write(text)
	d := &document{text, v1.Hash{Algorithm: algorithm, Hex: hex.EncodeToString(hash.Sum(nil))}}
	if isDigest && d.digest.String() != id {
		return nil, unsound("what the registry sent does not have the digest %s", id)
	}
	return d, nil
}

// manifest returns the manifest that d is or, if d is an index, the one that it leads to for this machine's processor.
// An engine learns which of them d is from a header, which no digest covers. So d must not pass for two kinds.
func (r *repository) manifest(ctx context.Context, d *document) (*v1.Manifest, error) {
	for range maxIndexes + 1 {
		var read struct {
			v1.Manifest
			Manifests []v1.Descriptor
			FSLayers  []struct{}
		}
		err := json.Unmarshal(d.text, &read)
		switch hasConfig := read.Config.Digest.Hex != ""; {
		case err != nil:
			return nil, unsound("its manifest does not parse: %.160v", err)
		case read.FSLayers != nil:
			return nil, unsound("its manifest is of schema 1, which is obsolete")
		case hasConfig && read.Manifests != nil:
			return nil, unsound("one document is both an index and a manifest, so its digest stands for two images")
		case hasConfig:
			return &read.Manifest, nil
		case read.Manifests == nil:
			return nil, unsound("its manifest names no configuration")
		}
		chosen, err := choose(read.Manifests)
		if err != nil {
			return nil, err
		}
		if d, err = r.follow(ctx, "manifests", chosen); err != nil {
			return nil, err
		}
	}
	return nil, unsound("its indexes are nested more than %d deep", maxIndexes)
}

// choose returns the first image of the best rank.
func choose(images []v1.Descriptor) (v1.Descriptor, error) {
	if len(images) > 0 {
		if best := slices.MaxFunc(images, func(a, b v1.Descriptor) int { return rank(a.Platform) - rank(b.Platform) }); rank(best.Platform) > 0 {
			return best, nil
		}
	}
	return v1.Descriptor{}, problem.New(problem.Unfinished, "the image is not built for linux/%s", runtime.GOARCH).
		WithHint("vet it on the kind of machine that will run it, or give the digest of one platform's image")
}

// rank puts first, as engines do, what runs on every processor of this machine's kind. It is 0 for what runs on none.
func rank(p *v1.Platform) int {
	switch {
	case p == nil:
		return 2
	case p.OS != "linux" || cmp.Or(map[string]string{"x86_64": "amd64", "aarch64": "arm64"}[p.Architecture], p.Architecture) != runtime.GOARCH:
		return 0
	case p.Variant == "" || p.Variant == map[string]string{"amd64": "v1", "arm64": "v8"}[runtime.GOARCH]:
		return 3
	}
	return 1
}

// unsound is the refusal of an image whose documents cannot be relied on.
func unsound(format string, args ...any) error {
	return problem.New(problem.Unfinished, "cannot read the image: "+format, args...).
		WithHint("unless a proxy is answering for the registry, the image must be published again")
}
