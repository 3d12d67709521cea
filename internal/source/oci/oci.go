// Package oci resolves a container image to its digest and reads its configuration.
// It fetches no layer, and needs no container engine.
package oci

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"

	"trustwarden/internal/problem"
	"trustwarden/internal/source/dial"
	"trustwarden/internal/source/registry"
	"trustwarden/internal/source/tree"
)

// ConfigFile is the path under which an image's configuration is filed.
const ConfigFile = "image-config.json"

// Resolve returns the image that an engine on this machine would pull, as files: its
// configuration, and one unread row for its layers. The release's version is the digest
// that the tag stands for, which for an image of several platforms is that of their index.
func Resolve(ctx context.Context, image string, terms dial.Terms) (*registry.Release, tree.Tree, error) {
	ref, err := name.ParseReference(image)
	if err != nil {
		return nil, nil, problem.New(problem.Misuse, "that is not the name of an image").WithHint("write oci:NAME:TAG or oci:HOST/NAME@sha256:DIGEST")
	}
	login, err := authn.Resolve(ctx, authn.DefaultKeychain, ref.Context())
	if err != nil {
		login = authn.Anonymous // a public image needs no helper that works
	}
	// A registry that the user has logged in to is their own, wherever it is.
	terms.PublicOnly, terms.Listing = terms.PublicOnly && login == authn.Anonymous, true
	ctx, line := dial.Open(ctx, ref.Context().RegistryStr(), terms)
	defer line.Close()
	r, files, err := read(ctx, ref, login, line.Client().Transport)
	if ours, ok := errors.AsType[*problem.Error](err); ok {
		return nil, nil, ours
	} else if answer, ok := errors.AsType[*transport.Error](err); ok {
		return nil, nil, problem.New(problem.Unfinished, "%s does not hand the image over (HTTP %d)", ref.Context().RegistryStr(), answer.StatusCode).WithHint("try again later")
	} else if err != nil {
		return nil, nil, line.Explain(err)
	}
	r.Name, _, _ = strings.Cut(image, "@")
	if colon := strings.LastIndexByte(r.Name, ':'); colon > strings.LastIndexByte(r.Name, '/') {
		r.Name = r.Name[:colon]
	}
	return r, files, nil
}

func read(ctx context.Context, ref name.Reference, login authn.Authenticator, line http.RoundTripper) (*registry.Release, tree.Tree, error) {
	repo, err := logIn(ctx, ref.Context(), login, line)
	if err != nil {
		return nil, nil, orUnseen(ref, err)
	}
	top, err := repo.get(ctx, "manifests", ref.Identifier())
	if err != nil {
		return nil, nil, orUnseen(ref, err)
	}
	manifest, err := repo.manifest(ctx, top)
	if err != nil {
		return nil, nil, err
	}
	config, err := repo.follow(ctx, "blobs", manifest.Config)
	if err != nil {
		return nil, nil, err
	}
	file, err := v1.ParseConfigFile(bytes.NewReader(config.text))
	if err != nil {
		return nil, nil, unsound("its configuration does not parse: %.160v", err)
	}
	// The digest is in the path, so that a reading of these layers clears no others.
	layers := tree.File{Path: fmt.Sprintf("layers-%.16s", top.digest.Hex), Gap: fmt.Sprintf("the image's layers (%d), which are not unpacked", len(manifest.Layers))}
	for _, layer := range manifest.Layers {
		layers.Size += max(layer.Size, 0)
	}
	start := &registry.Start{
		Command: append(append([]string{}, file.Config.Entrypoint...), file.Config.Cmd...), User: cmp.Or(file.Config.User, "root"),
		Ports: append([]string{}, slices.Sorted(maps.Keys(file.Config.ExposedPorts))...),
	}
	files := tree.Tree{{Path: ConfigFile, Size: int64(len(config.text)), Data: string(config.text)}, layers}
	return &registry.Release{Ecosystem: registry.Image, Version: top.digest.String(), Start: start}, files, nil
}

// orUnseen explains the answers by which a registry says that there is no such image, or none for this user.
func orUnseen(ref name.Reference, err error) error {
	if answer, ok := errors.AsType[*transport.Error](err); ok && slices.Contains([]int{http.StatusNotFound, http.StatusUnauthorized, http.StatusForbidden}, answer.StatusCode) {
		return problem.New(problem.Misuse, "%s shows you no image %s", ref.Context().RegistryStr(), ref).WithHint("check the name; a private image needs docker login")
	}
	return err
}
