package pypi

import (
	"crypto/ed25519"
	"crypto/sha256"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"errors"
	"fmt"
	"io"
	"math/big"
	"os"
	"slices"
	"strings"
	"testing"

	"trustwarden/internal/source/dial"
	"trustwarden/internal/source/registry"
	"trustwarden/internal/testutil"
)

type object = testutil.Object

func TestTheFileThatAnInstallerPicks(t *testing.T) {
	files := []file{
		{Filename: "my_tool-1.0-py3-none-any.whl"}, {Filename: "my-tool-1.0.tar.gz"}, {Filename: "my_tool-1.0.post1-py2.py3-none-any.whl"},
		{Filename: "my_tool-1.1.tar.gz"}, {Filename: "my_tool-1.1-cp311-cp311-win_amd64.whl"},
		{Filename: "my_tool-1.2-py3-none-any.whl"}, {Filename: "my_tool-1.2-cp39-abi3-manylinux_2_17_x86_64.manylinux2014_x86_64.whl"},
		{Filename: "my_tool-1.2-cp312-cp312-manylinux_2_17_x86_64.whl"}, {Filename: "my_tool-1.2-cp311-cp311-musllinux_1_2_x86_64.whl"},
		{Filename: "my_tool-1.10-py3-none-any.whl"}, {Filename: "my_tool-1.10-2-py3-none-any.whl"},
		{Filename: "my_tool-2.0-py3-none-any.whl", Yanked: "broken"}, {Filename: "my_tool-3.0-py3-none-any.whl", RequiresPython: ">=3.12"},
		{Filename: "my_tool-4.0rc1-py3-none-any.whl"}, {Filename: "other-9.0-py3-none-any.whl"},
	}
	for asked, want := range map[string]string{
		"": "1.10-2-py3", "@latest": "1.10-2-py3", "@1.0": "1.0-py3", "==1.0.*": "1.0.post1", "==1.1": "1.1.tar.gz", "<1.10": "1.2-cp39-abi3", "~=1.1,!=1.10": "1.2-cp39-abi3",
		"==2": "2.0-py3", ">=2,<3": "", "==3.0": "", ">=1.0rc1": "4.0rc1", ">3": "4.0rc1", "===1.1": "1.1.tar.gz", "[cli] (>=1, <1.1)": "1.0.post1",
	} {
		spec, err := ParseSpec("My.Tool" + asked)
		got, ok := machine{python: "3.11.7", os: "linux", arch: "amd64"}.pick(files, spec)
		if err != nil || ok != (want != "") || ok && !strings.HasPrefix(got.Filename, "my_tool-"+want) {
			t.Errorf("%q: got %q, %v, want %q", asked, got.Filename, err, want)
		}
	}
	if got, _ := (machine{python: "3.11.7"}).pick(files, Spec{Name: "my-tool", Range: ">=1.0rc1", Installer: UV}); got.written != "1.10" {
		t.Errorf("uv takes a final release where there is one, not %s", got.written)
	}
}

func TestWhichOfAVersionsWheelsIsTaken(t *testing.T) {
	for _, c := range []struct{ left, taken string }{
		{"py3-none-manylinux_2_17_x86_64", "py3-none-manylinux_2_28_x86_64"}, {"py3-none-manylinux1_x86_64", "py3-none-manylinux2014_x86_64"},
		{"py3-none-manylinux_2_28_x86_64", "cp311-cp311-manylinux_2_17_x86_64"}, {"py3-none-any", "py3-none-linux_x86_64"},
		{"py3-none-manylinux_2_99_x86_64", "py3-none-any"}, {"py3-none-manylinux_2_17_made_up_x86_64", "py3-none-any"}, {"cp38-abi3-any", "py3-none-any"},
		{"py3-none-manylinux_2_1_x86_64", "py3-none-any"}, {"py3-none-manylinux_02_17_x86_64", "py3-none-any"},
		{"py3-none-manylinux2014_x86_64", "py3-none-manylinux_2_17_x86_64"},
		{"1-py3-none-any", "2a-py3-none-any"}, {"2-py3-none-any", "2a-py3-none-any"}, {"py3-none-any", "0-py3-none-any"},
	} {
		files := []file{{Filename: "tool-1.0.0-" + c.left + ".whl"}, {Filename: "tool-1.0-" + c.taken + ".whl"}, {Filename: "tool-0.9-py3-none-any.whl"}}
		if got, _ := (machine{"3.11.7", "linux", "amd64", 236}).pick(files, Spec{Name: "tool"}); got.Filename != files[1].Filename || got.otherWheels != 1 {
			t.Errorf("got %s and %d others, want %s", got.Filename, got.otherWheels, c.taken)
		}
	}
}

func download(t *testing.T, spec Spec) string {
	r, _, err := Download(t.Context(), spec, dial.Terms{PublicOnly: true}, io.Discard)
	if err != nil {
		return err.Error()
	}
	return r.Version
}

func TestEachInstallerSearchesItsOwnIndexes(t *testing.T) {
	public, private := testutil.NewRegistries(t), testutil.OtherRegistries(t)
	public.Upload("tool", "9.0", "", nil)
	private.Upload("tool", "1.0", "", nil)
	testutil.WriteFiles(t, os.Getenv("XDG_CONFIG_HOME"), map[string]string{
		"uv/uv.toml":   fmt.Sprintf("[[index]]\nname = 'our-own'\nurl = '%s/simple'\n", private.URL),
		"pip/pip.conf": fmt.Sprintf("[global]\nextra_index_url =\n    %s/simple\n", private.URL),
	})
	t.Setenv("UV_INDEX_OUR_OWN_USERNAME", "me")
	t.Setenv("UV_INDEX_OUR_OWN_PASSWORD", "word")
	if got := download(t, Spec{Name: "tool", Installer: UV}); got != "1.0" || len(public.Asked()) > 0 || private.Asked()[1] != "/files/tool-1.0-py3-none-any.whl Basic bWU6d29yZA==" {
		t.Errorf("uv: got %s, and asked %q and %q", got, private.Asked(), public.Asked())
	}
	if got := download(t, Spec{Name: "tool", Installer: Pip}) + download(t, Spec{Name: "tool", Range: "<2", Installer: Pip}); got != "9.01.0" {
		t.Errorf("pip: got %s", got)
	}
}

func TestWithoutAnIndex(t *testing.T) {
	testutil.NewRegistries(t)
	for _, name := range []string{"PATH", "UV_DEFAULT_INDEX", "UV_INDEX_URL", "PIP_INDEX_URL"} {
		t.Setenv(name, "")
	}
	t.Setenv("PIP_CONFIG_FILE", os.DevNull)
	t.Setenv("UV_CONFIG_FILE", os.DevNull)
	if _, _, err := indexesFor(t.Context(), Spec{Name: "tool"}, dial.Terms{}); !errors.Is(err, registry.ErrUnknown) {
		t.Errorf("got %v", err)
	}
}

func TestAnIndexInHTML(t *testing.T) {
	reg := testutil.NewRegistries(t)
	reg.Put("/a/tool-1.0-py3-none-any.whl", "bytes")
	link := func(version, sum, more string) string {
		return fmt.Sprintf(`<a href="../../a/tool-%s-py3-none-any.whl#sha256=%s" %s>tool</a>`, version, sum, more)
	}
	good := link("1.0", fmt.Sprintf("%x", sha256.Sum256([]byte("bytes"))), `data-requires-python="&gt;=2"`)
	for page, want := range map[string]string{
		good + link("2.0", "00", "data-yanked"):                          "1.0",
		link("1.0", "00", ""):                                            "fails its integrity check",
		`<meta name="pypi:project-status" content="quarantined">` + good: "quarantined",
		strings.Replace(link("1.0", "00", ""), "sha256", "sha224", 1):    "fails its integrity check",
		`<base href="/a/">` + strings.Replace(good, "../../a/", "", 1):   "1.0",
		`{"files": [` + strings.Repeat("0,", maxFiles) + "0]}":           "lists over",
		"<html></html>": "has no package tool",
	} {
		reg.Put("/simple/tool/", page)
		if got := download(t, Spec{Name: "tool"}); !strings.Contains(got, want) || want == "1.0" && got != want {
			t.Errorf("%.200s: got %q, want %q", page, got, want)
		}
	}
}

func TestTheCommitIsInTheSignersCertificate(t *testing.T) {
	reg := testutil.NewRegistries(t)
	sum := reg.Upload("tool", "1.0", "", nil)
	template := &x509.Certificate{SerialNumber: big.NewInt(1)}
	for last, text := range map[int]string{12: "https://code.test/a/tool", 13: "abc"} {
		value, _ := asn1.MarshalWithParams(text, "utf8")
		template.ExtraExtensions = append(template.ExtraExtensions, pkix.Extension{Id: []int{1, 3, 6, 1, 4, 1, 57264, 1, last}, Value: value})
	}
	public, key, _ := ed25519.GenerateKey(nil)
	certificate, err := x509.CreateCertificate(nil, template, template, public, key)
	if err != nil {
		t.Fatal(err)
	}
	for subject, want := range map[string]string{sum: "&{https://code.test/a/tool abc false}", "00": "<nil>"} {
		reg.Put("/provenance/tool-1.0-py3-none-any.whl", object{"attestation_bundles": []object{{"attestations": []object{{
			"envelope":              object{"statement": []byte(`{"subject": [{"digest": {"sha256": "` + subject + `"}}]}`)},
			"verification_material": object{"certificate": certificate},
		}}}}})
		if r, _, err := Download(t.Context(), Spec{Name: "tool"}, dial.Terms{}, io.Discard); err != nil || fmt.Sprint(r.Attested) != want {
			t.Errorf("got %+v, %v, want %s", r, err, want)
		}
	}
}

func FuzzIndex(f *testing.F) {
	f.Add("tool[a]>=1", `<a href="tool-1.0-1-cp39-abi3-linux_x86_64.whl#md5=0">`)
	f.Fuzz(func(t *testing.T, text, page string) {
		spec, err := ParseSpec(text)
		if err == nil && strings.ContainsAny(spec.Name, "./?#%") {
			t.Errorf("%q could change the address that is asked", spec.Name)
		}
		files := readHTML([]byte(page)).Files
		if c, ok := (machine{"3.11.7", "linux", "amd64", 236}).pick(files, spec); ok && !slices.ContainsFunc(files, func(f file) bool { return f.URL == c.URL }) {
			t.Errorf("%s is not listed", c.URL)
		}
	})
}
