package npm

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"trustwarden/internal/testutil"
)

func TestPredictionAgreesWithNpm(t *testing.T) {
	program, err := exec.LookPath("npm")
	if err != nil {
		t.Skip("npm is not installed")
	}
	for _, npmrc := range []string{"", "; ours\r\nfund=false\r\nregistry=https://old.test/\r\nregistry = https://registry.example.test/a/\r\n"} {
		user(t, npmrc)
		got := predict(program)
		if got == "" {
			t.Skip("this npm is not installed in the standard way")
		}
		if want, err := ask(t.Context(), program); got != want {
			t.Errorf("with %q: predicted %q, and npm says %q, %v", npmrc, got, want, err)
		}
	}
}

func TestPredictionGivesUpOnAnythingUnusual(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("npm is always asked")
	}
	const (
		root        = "lib/node_modules/npm/"
		definitions = root + "node_modules/@npmcli/config/lib/definitions/definitions.js"
	)
	type files = map[string]string
	for name, c := range map[string]struct {
		files          files
		variable, want string
	}{
		"default":          {want: "https://shipped.test/"},
		"built in":         {files: files{root + "npmrc": "registry=https://built.test/"}, want: "https://built.test/"},
		"global first":     {files: files{root + "npmrc": "registry=https://built.test/", "etc/npmrc": "registry=https://all.test/"}, want: "https://all.test/"},
		"comment":          {files: files{"etc/npmrc": "# prefix=/x\n//a.test/:_authToken=${X}"}, want: "https://shipped.test/"},
		"prefix":           {files: files{root + "npmrc": "prefix = /opt"}},
		"user's prefix":    {files: files{".npmrc": "prefix=~/npm"}},
		"variable":         {files: files{"etc/npmrc": "registry=https://${HOST}/"}},
		"quoted key":       {files: files{"etc/npmrc": `"registry"=https://all.test/`}},
		"section":          {files: files{"etc/npmrc": "[x]\nregistry=https://all.test/"}},
		"unreadable":       {files: files{"etc/npmrc/x": ""}},
		"computed default": {files: files{definitions: " registry: new Definition('registry', {\n default: 'https://a.test' + path,"}},
		"PREFIX":           {variable: "PREFIX"},
		"mixed case":       {variable: "Npm_Config_Registry"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := user(t, "")
			all := files{"bin/node": "", root + "bin/npm-cli.js": "", definitions: "  registry: new Definition('registry', {\n    default: 'https://shipped.test/',\n"}
			maps.Copy(all, c.files)
			testutil.WriteFiles(t, dir, all)
			program := filepath.Join(dir, "bin", "npm")
			if os.Chmod(filepath.Join(dir, "bin", "node"), 0o755) != nil || os.Symlink("../"+root+"bin/npm-cli.js", program) != nil {
				t.Fatal("cannot lay out the installation")
			}
			t.Setenv("PATH", filepath.Dir(program))
			for _, variable := range []string{"PREFIX", "DESTDIR", "NODE_OPTIONS"} {
				t.Setenv(variable, "")
			}
			if c.variable != "" {
				t.Setenv(c.variable, "x")
			}
			if got := predict(program); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			if got := predict(filepath.Join(dir, "bin", "node")); got != "" {
				t.Errorf("got %q for a shim", got)
			}
		})
	}
}
