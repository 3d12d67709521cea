package testutil

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Registries is the user's npm registry, Python index and OSV server, all on one loopback address.
type Registries struct {
	URL string
	t   testing.TB

	mu    sync.Mutex
	pages map[string]any // by path: a string as it is, and anything else as JSON
	asked []string
}

// An Object is part of a JSON document.
type Object = map[string]any

// NewRegistries gives the test an empty home whose package managers use a new, empty server.
func NewRegistries(t testing.TB) *Registries {
	r := OtherRegistries(t)
	home := t.TempDir()
	for name := range strings.FieldsSeq("HOME USERPROFILE XDG_CONFIG_HOME XDG_CACHE_HOME XDG_STATE_HOME DOCKER_CONFIG CLAUDE_CONFIG_DIR") {
		t.Setenv(name, home)
	}
	for name := range strings.FieldsSeq("npm_config_userconfig NPM_CONFIG_USERCONFIG UV_INDEX UV_EXTRA_INDEX_URL UV_CONFIG_FILE PIP_EXTRA_INDEX_URL PIP_CONFIG_FILE") {
		t.Setenv(name, "")
	}
	for _, variable := range r.Environment() {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	return r
}

// OtherRegistries is a server that no setting names.
func OtherRegistries(t testing.TB) *Registries {
	r := &Registries{t: t, pages: map[string]any{}}
	server := httptest.NewServer(r)
	t.Cleanup(server.Close)
	r.URL = server.URL
	return r
}

// Environment returns the variables that point every client at r.
func (r *Registries) Environment() []string {
	return []string{"npm_config_registry=" + r.URL, "UV_DEFAULT_INDEX=" + r.URL + "/simple", "PIP_INDEX_URL=" + r.URL + "/simple", "TRUSTWARDEN_OSV_URL=" + r.URL}
}

func (r *Registries) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	body, _ := io.ReadAll(req.Body)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.asked = append(r.asked, strings.Join(strings.Fields(req.URL.Path+" "+req.Header.Get("Authorization")+" "+string(body)), " "))
	page := r.pages[req.URL.Path]
	if req.URL.Path == "/v1/query" {
		var q struct{ Package struct{ Name string } }
		_ = json.Unmarshal(body, &q)
		page = Object{"vulns": r.pages["osv "+q.Package.Name]}
	}
	switch page := page.(type) {
	case nil:
		http.NotFound(w, req)
	case string:
		_, _ = io.WriteString(w, page)
	default:
		_ = json.NewEncoder(w).Encode(page)
	}
}

// Asked returns each request so far: its path, any login and any body.
func (r *Registries) Asked() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.asked)
}

// Put serves a page.
func (r *Registries) Put(path string, page any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.pages[path] = page
}

// Advise lists OSV records against a name.
func (r *Registries) Advise(name string, records ...Object) { r.Put("osv "+name, records) }

// Publish adds an npm package, whose package.json is among files, as the latest. It returns the tarball's SHA-512.
func (r *Registries) Publish(date string, files map[string]string) (sum [sha512.Size]byte) {
	var manifest Object
	if err := json.Unmarshal([]byte(files["package.json"]), &manifest); err != nil {
		r.t.Fatal(err)
	}
	name, version := manifest["name"].(string), manifest["version"].(string)
	tarball, at := Tarball("package/", files), fmt.Sprintf("/%s/-/%s-%s.tgz", name, path.Base(name), version)
	sum = sha512.Sum512([]byte(tarball))
	manifest["dist"] = Object{
		"tarball": r.URL + at, "integrity": "sha512-" + base64.StdEncoding.EncodeToString(sum[:]),
		"attestations": Object{"url": r.URL + "/upstream/-/attestations/" + name + "@" + version},
	}
	r.Put(at, tarball)
	r.mu.Lock()
	defer r.mu.Unlock()
	listing, ok := r.pages["/"+name].(Object)
	if !ok {
		listing = Object{"versions": Object{}, "time": Object{}}
	}
	listing["dist-tags"], listing["versions"].(Object)[version], listing["time"].(Object)[version] = Object{"latest": version}, manifest, date
	r.pages["/"+name] = listing
	return sum
}

// Upload adds a wheel that holds files, besides its own METADATA, and returns its SHA-256.
// A path that starts with "info/" is in the wheel's dist-info folder.
func (r *Registries) Upload(name, version, requires string, files map[string]string) (sum string) {
	stem := strings.ReplaceAll(name, "-", "_") + "-" + version
	members := map[string]string{"info/METADATA": "Metadata-Version: 2.1\nName: " + name + "\nVersion: " + version + "\n" + requires}
	maps.Copy(members, files)
	var wheel bytes.Buffer
	z := zip.NewWriter(&wheel)
	for _, member := range slices.Sorted(maps.Keys(members)) {
		w, _ := z.Create(strings.Replace(member, "info/", stem+".dist-info/", 1)) // a buffer takes all that it is given
		_, _ = io.WriteString(w, members[member])
	}
	z.Close()
	file, sum := stem+"-py3-none-any.whl", fmt.Sprintf("%x", sha256.Sum256(wheel.Bytes()))
	r.Put("/files/"+file, wheel.String())
	r.mu.Lock()
	defer r.mu.Unlock()
	listing, _ := r.pages["/simple/"+name+"/"].(Object)
	listed, _ := listing["files"].([]Object)
	r.pages["/simple/"+name+"/"] = Object{"files": append(listed, Object{
		"filename": file, "url": "../../files/" + file, "hashes": Object{"sha256": sum}, "upload-time": "2020-01-02T03:04:05.678Z", "provenance": "/provenance/" + file,
	})}
	return sum
}

// Tarball returns a gzipped tar of files, each below prefix.
func Tarball(prefix string, files map[string]string) string {
	var b bytes.Buffer
	z := gzip.NewWriter(&b)
	w := tar.NewWriter(z)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		_ = w.WriteHeader(&tar.Header{Name: prefix + name, Mode: 0o644, Size: int64(len(files[name]))}) // a buffer takes all that it is given
		_, _ = io.WriteString(w, files[name])
	}
	w.Close()
	z.Close()
	return b.String()
}
