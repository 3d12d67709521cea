package oci_test

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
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

const config = `{"config": {"Entrypoint": ["serve"]}}`

func digestOf(text string) string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text))) }

func indexOf(processor, child string) string {
	return fmt.Sprintf(`{"manifests": [{"digest": %q, "platform": {"os": "linux", "architecture": %q}}]}`, digestOf(child), processor)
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
		case text == "", strings.Contains(text, `"manifests"`) && !strings.Contains(req.Header.Get("Accept"), "image.index"):
			w.WriteHeader(http.StatusNotFound)
		case folder == "blobs":
			http.Redirect(w, req, blobs.URL+"/"+id, http.StatusTemporaryRedirect)
		default:
			_, _ = io.WriteString(w, text)
		}
	}))
	t.Cleanup(registry.Close)
	return strings.TrimPrefix(registry.URL, "http://") + "/team/finder"
}

func TestADigestStandsForOneImage(t *testing.T) {
	manifest := fmt.Sprintf(`{"config": {"digest": %q}}`, digestOf(config))
	index := indexOf(runtime.GOARCH, manifest)
	holding := func(text string) string {
		return fmt.Sprintf(`{"config": {"digest": %q, "data": %q}}`, digestOf(config), base64.StdEncoding.EncodeToString([]byte(text)))
	}
	anywhere := func(child string) string { return fmt.Sprintf(`{"digest": %q}`, digestOf(child)) }
	nested := []string{index}
	for range 8 {
		nested = append(nested, indexOf(runtime.GOARCH, nested[len(nested)-1]))
	}
	const changed = "does not have the digest"
	for name, c := range map[string]struct {
		top, reference string
		altered        string // the document that is served with a blank after it
		refusal        string
	}{
		"a manifest":                   {top: manifest, reference: ":1"},
		"a manifest by digest":         {top: manifest, reference: "@" + digestOf(manifest)},
		"an index":                     {top: index, reference: ":1"},
		"an index in an index":         {top: nested[7], reference: ":1"},
		"too many indexes":             {top: nested[8], reference: ":1", refusal: "nested more than 8 deep"},
		"no platform":                  {top: `{"manifests": [` + anywhere(manifest) + "]}", reference: ":1"},
		"a decoy with none":            {top: strings.Replace(index, "[", "["+anywhere("decoy")+", ", 1), reference: ":1"},
		"a decoy for later processors": {top: strings.Replace(index, "[", fmt.Sprintf(`[{"digest": %q, "platform": {"os": "linux", "architecture": %q, "variant": "v99"}}, `, digestOf("decoy"), runtime.GOARCH), 1), reference: ":1"},
		"only for later processors":    {top: strings.Replace(index, `"os"`, `"variant": "v3", "os"`, 1), reference: ":1"},
		"two kinds at once":            {top: strings.TrimSuffix(index, "}") + ", " + manifest[1:], reference: ":1", refusal: "stands for two images"},
		"too large":                    {top: manifest + strings.Repeat(" ", 4<<20), reference: ":1", refusal: "over 4 MiB"},
		"no JSON":                      {top: "<html>", reference: ":1", refusal: "does not parse"},
		"neither kind":                 {top: "{}", reference: ":1", refusal: "names no configuration"},
		"a lost manifest":              {top: indexOf(runtime.GOARCH, "lost"), reference: ":1", refusal: "does not hand the image over (HTTP 404)"},
		"a held configuration":         {top: holding(config), reference: ":1", altered: config},
		"another one held":             {top: holding("{}"), reference: ":1", refusal: changed},
		"another top":                  {top: manifest, reference: "@" + digestOf(manifest), altered: manifest, refusal: changed},
		"another manifest":             {top: index, reference: ":1", altered: manifest, refusal: changed},
		"another configuration":        {top: index, reference: ":1", altered: config, refusal: changed},
		"another processor":            {top: indexOf("other", manifest), reference: ":1", refusal: "not built for linux/"},
		"the first schema":             {top: `{"schemaVersion": 1, "fsLayers": [], ` + manifest[1:], reference: ":1", refusal: "schema 1"},
		"no such tag":                  {top: manifest, reference: ":2", refusal: "shows you no image"},
	} {
		t.Run(name, func(t *testing.T) {
			documents := map[string]string{"1": c.top, digestOf(manifest): manifest, digestOf(config): config}
			for _, index := range nested {
				documents[digestOf(index)] = index
			}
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

func TestARedirectToAPrivateNumberIsRefused(t *testing.T) {
	store := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	defer store.Close()
	image := serve(t, nil, http.RedirectHandler(store.URL+"/blob?sig=signature", http.StatusTemporaryRedirect).ServeHTTP)
	_, _, err := oci.Resolve(t.Context(), strings.Replace(image, "127.0.0.1", "localhost", 1)+":1", dial.Terms{})
	if !errors.Is(err, dial.ErrPrivate) || strings.Contains(err.Error(), "signature") {
		t.Errorf("got %v", err)
	}
}
