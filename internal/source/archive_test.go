package source

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"trustwarden/internal/problem"
	"trustwarden/internal/source/tree"
	"trustwarden/internal/testutil"
)

// zipOf and tgzOf take members as "path=data".
func zipOf(t *testing.T, members ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, m := range members {
		name, data, _ := strings.Cut(m, "=")
		member, err := w.Create(name)
		check(t, err)
		fmt.Fprint(member, data)
	}
	check(t, w.Close())
	return out.String()
}

func tgzOf(t *testing.T, members ...string) string {
	var out bytes.Buffer
	z := gzip.NewWriter(&out)
	w := tar.NewWriter(z)
	for _, m := range members {
		name, data, _ := strings.Cut(m, "=")
		check(t, w.WriteHeader(&tar.Header{Name: name, Size: int64(len(data)), Mode: 0o644}))
		fmt.Fprint(w, data)
	}
	check(t, w.Close())
	check(t, z.Close())
	return out.String()
}

func digest(data string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(data))) }

func saved(t *testing.T, name, data string) string {
	dir := t.TempDir()
	testutil.WriteFiles(t, dir, set{name: data})
	return filepath.Join(dir, name)
}

// serve answers each path with its page, which may be filled in afterwards.
func serve(t *testing.T, pages set) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		page, ok := pages[req.URL.Path]
		if !ok {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, page)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestArchiveIsTheCandidate(t *testing.T) {
	for members, want := range map[string]string{
		"demo-1/SKILL.md=s demo-1/a/b=x":        "SKILL.md=s a/b=x",
		"manifest.json=m server/index.js=i":     "manifest.json=m server/index.js=i",
		".claude-plugin/plugin.json=p":          ".claude-plugin/plugin.json=p",
		"hooks/hooks.json=h":                    "hooks/hooks.json=h",
		"demo/SKILL.md=s __MACOSX/demo/._x=r":   "SKILL.md=s __MACOSX/demo/._x=r",
		"SKILL.md=s ../../up=u":                 "SKILL.md=s demo.mcpb! up=u",
		"SKILL.md=s .git/config=c a=file a/b=x": `%2Egit/config! SKILL.md=s a/b=x a\2!`,
	} {
		for _, pack := range []func(*testing.T, ...string) string{zipOf, tgzOf} {
			data := pack(t, strings.Fields(members)...)
			c := mustFetch(t, saved(t, "demo.mcpb", data), Options{})
			equal(t, list(c.Files), want)
			equal(t, c.Name+" "+c.SHA, "demo sha256:"+digest(data))
		}
	}
}

func TestArchiveFromAServer(t *testing.T) {
	isolate(t)
	data := tgzOf(t, "top/LICENSE=l", "top/a/SKILL.md=s", "top/b/LICENSE=other", "top/b/big="+strings.Repeat("x", 5000))
	server := serve(t, set{"/demo.tar.gz": data, "/login.zip": "<html>"})
	target := server + "/demo.tar.gz"
	c := mustFetch(t, target+"?signature=private", Options{Path: "a"})
	equal(t, list(c.Files)+" "+list(c.Above), "SKILL.md=s LICENSE=l")
	equal(t, [...]string{c.Source, c.URL, c.SHA}, [...]string{target, target, "sha256:" + digest(data)})

	refuses(t, target, Options{Path: "c"}, problem.Misuse, "has no folder c")
	refuses(t, target, Options{Ref: "main"}, problem.Misuse, "no revisions")
	refuses(t, target, Options{PublicOnly: true}, problem.Misuse, "not a public address")
	refuses(t, target, Options{Limits: tree.Limits{Bytes: 1000}}, problem.Unfinished, "--max-bytes")
	refuses(t, target, Options{Limits: tree.Limits{Files: 2}}, problem.Unfinished, "--max-files")
	refuses(t, target, Options{Limits: tree.Limits{Download: 100}}, problem.Unfinished, "--max-download")
	refuses(t, server+"/gone.zip", Options{}, problem.Misuse, "not found")
	refuses(t, server+"/login.zip", Options{}, problem.Misuse, "zip or tar archive")
}

// serveRegistry serves @team/demo. Version 2.0.0 is not what its digest says.
func serveRegistry(t *testing.T, tarball string) string {
	pages := set{"/@team/demo/-/1.tgz": tarball, "/@team/demo/-/2.tgz": tarball + "\x00"}
	server := serve(t, pages)
	sum := sha512.Sum512([]byte(tarball))
	pages["/@team/demo"] = fmt.Sprintf(`{"dist-tags": {"latest": "1.2.0"}, "versions": {
		"1.2.0": {"dist": {"tarball": "%[1]s/@team/demo/-/1.tgz", "integrity": "sha512-%[2]s"}},
		"2.0.0": {"dist": {"tarball": "%[1]s/@team/demo/-/2.tgz", "integrity": "sha512-%[2]s"}},
		"3.0.0": {"dist": {"tarball": "%[1]s/@team/demo/-/1.tgz"}}}}`, server, base64.StdEncoding.EncodeToString(sum[:]))
	return server
}

func TestPackageFromTheRegistry(t *testing.T) {
	isolate(t)
	tarball := tgzOf(t, "package/package.json={}", "package/index.js=shown", "second/index.js=installed")
	t.Setenv("npm_config_registry", serveRegistry(t, tarball))
	for _, target := range []string{"npm:@team/demo", "npm:@team/demo@1.2.0", "npm:@team/demo@^1"} {
		c := mustFetch(t, target, Options{})
		equal(t, list(c.Files), `index.js=installed index.js\2! package.json={}`)
		equal(t, c.NPM+" "+c.SHA, "@team/demo@1.2.0 sha256:"+digest(tarball))
	}
	refuses(t, "npm:@team/demo@2.0.0", Options{}, problem.Unfinished, "fails its integrity check")
	refuses(t, "npm:@team/demo@3.0.0", Options{}, problem.Unfinished, "no tarball and digest")
	refuses(t, "npm:@team/demo@9.0.0", Options{}, problem.Misuse, "has no version 9.0.0")
	refuses(t, "npm:other", Options{}, problem.Misuse, "has no package other")
	refuses(t, "npm:../x", Options{}, problem.Misuse, "not the name of an npm package")
	refuses(t, "npm:@team/demo", Options{Offline: true}, problem.Misuse, "--offline")
}
