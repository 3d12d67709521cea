package oci_test

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"trustwarden/internal/source/dial"
	"trustwarden/internal/source/oci"
)

const (
	indexType    = "application/vnd.oci.image.index.v1+json"
	manifestType = "application/vnd.oci.image.manifest.v1+json"
	config       = `{"config": {"Entrypoint": ["serve"]}}`
)

func digestOf(text string) string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text))) }

func indexOf(kind, processor, child string) string {
	return fmt.Sprintf(`{"manifests": [{"mediaType": %q, "digest": %q, "platform": {"os": "linux", "architecture": %q}}]}`, kind, digestOf(child), processor)
}

// serve starts a registry that wants a token, and keeps its blobs on a second server. It returns the image's name.
// If first is set, it answers the first request that has the token.
func serve(t *testing.T, documents map[string]string, first http.HandlerFunc) string {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	blobs := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if req.Header.Get("Authorization") != "" {
			t.Error("the registry's token went to another server")
		}
		_, _ = io.WriteString(w, documents[req.URL.Path[1:]])
	}))
	t.Cleanup(blobs.Close)
	var asked atomic.Bool
	registry := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		folder, id, _ := strings.Cut(strings.TrimPrefix(req.URL.Path, "/v2/team/finder/"), "/")
		switch text := documents[id]; {
		case req.URL.Path == "/token":
			_, _ = io.WriteString(w, `{"token": "pass"}`)
		case req.Header.Get("Authorization") != "Bearer pass":
			w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer realm="http://%s/token"`, req.Host))
			w.WriteHeader(http.StatusUnauthorized)
		case first != nil && !asked.Swap(true):
			first(w, req)
		case text == "":
			w.WriteHeader(http.StatusNotFound)
		case folder == "blobs":
			http.Redirect(w, req, blobs.URL+"/"+id, http.StatusTemporaryRedirect)
		default:
			if id == "1" && strings.Contains(text, `"manifests"`) && strings.Contains(req.Header.Get("Accept"), indexType) {
				w.Header().Set("Content-Type", indexType+"; charset=utf-8")
			}
			_, _ = io.WriteString(w, text)
		}
	}))
	t.Cleanup(registry.Close)
	return strings.TrimPrefix(registry.URL, "http://") + "/team/finder"
}

func TestEachDocumentIsCheckedAgainstItsDigest(t *testing.T) {
	manifest := fmt.Sprintf(`{"config": {"digest": %q}}`, digestOf(config))
	index := indexOf(manifestType, runtime.GOARCH, manifest)
	holding := func(text string) string {
		return fmt.Sprintf(`{"config": {"digest": %q, "data": %q}}`, digestOf(config), base64.StdEncoding.EncodeToString([]byte(text)))
	}
	const changed = "does not have the digest"
	for name, c := range map[string]struct {
		top, reference string
		altered        string // the document that is served with a blank after it
		refusal        string
	}{
		"a manifest":            {top: manifest, reference: ":1"},
		"a manifest by digest":  {top: manifest, reference: "@" + digestOf(manifest)},
		"an index":              {top: index, reference: ":1"},
		"an index in an index":  {top: indexOf(indexType, runtime.GOARCH, index), reference: ":1"},
		"a held configuration":  {top: holding(config), reference: ":1", altered: config},
		"another one held":      {top: holding("{}"), reference: ":1", refusal: changed},
		"another top":           {top: manifest, reference: "@" + digestOf(manifest), altered: manifest, refusal: changed},
		"another manifest":      {top: index, reference: ":1", altered: manifest, refusal: changed},
		"another configuration": {top: index, reference: ":1", altered: config, refusal: changed},
		"another processor":     {top: indexOf(manifestType, "other", manifest), reference: ":1", refusal: "not built for linux/"},
		"the first schema":      {top: `{"schemaVersion": 1, "fsLayers": []}`, reference: ":1", refusal: "names no configuration"},
		"no such tag":           {top: manifest, reference: ":2", refusal: "shows you no image"},
	} {
		t.Run(name, func(t *testing.T) {
			documents := map[string]string{"1": c.top, digestOf(index): index, digestOf(manifest): manifest, digestOf(config): config}
			documents[digestOf(c.altered)] += " "
			release, files, err := oci.Resolve(t.Context(), serve(t, documents, nil)+c.reference, dial.Terms{})
			switch {
			case c.refusal != "":
				if err == nil || !strings.Contains(err.Error(), c.refusal) {
					t.Errorf("got %v, want %q", err, c.refusal)
				}
			case err != nil:
				t.Error(err)
			case release.Version != digestOf(c.top) || files[0].Data != config || release.Start.Command[0] != "serve":
				t.Errorf("got %+v with %s", release, files[0].Data)
			}
		})
	}
}

func TestARegistryIsAskedAgain(t *testing.T) {
	for name, fault := range map[string]http.HandlerFunc{
		"when it is busy": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTooManyRequests) },
		"when it hangs up": func(w http.ResponseWriter, _ *http.Request) {
			conn, out, _ := http.NewResponseController(w).Hijack()
			_, _ = out.WriteString("HTTP/1.1 200 OK\r\n")
			_ = out.Flush()
			conn.Close()
		},
	} {
		t.Run(name, func(t *testing.T) {
			documents := map[string]string{"1": fmt.Sprintf(`{"config": {"digest": %q}}`, digestOf(config)), digestOf(config): config}
			if _, _, err := oci.Resolve(t.Context(), serve(t, documents, fault)+":1", dial.Terms{}); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestABadRedirectIsRefusedWithoutItsQuery(t *testing.T) {
	store := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	defer store.Close()
	for to, want := range map[string]string{store.URL + "/blob": "not a public address", "/blob%zz": "Location"} {
		image := serve(t, nil, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", to+"?sig=signature")
			w.WriteHeader(http.StatusTemporaryRedirect)
		})
		_, _, err := oci.Resolve(t.Context(), strings.Replace(image, "127.0.0.1", "localhost", 1)+":1", dial.Terms{})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "signature") {
			t.Errorf("%s: got %v", to, err)
		}
	}
}
