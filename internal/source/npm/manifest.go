package npm

import (
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"hash"
	"maps"
	"path"
	"slices"
	"strings"

	"trustwarden/internal/files/data"
)

// A Manifest is what a registry lists for one version. A publisher writes it apart from the tarball, so its keys are
// read as npm reads them: by their exact case, and the last of two.
type Manifest struct{ *data.Node }

func parseManifest(text string) Manifest {
	doc, _ := data.Parse(data.JSON, text) // one that does not parse lists nothing
	return Manifest{doc.Root}
}

// digest returns the strongest listed hash, or nil.
func (m Manifest) digest() (hash.Hash, []byte) {
	for _, algorithm := range []struct {
		prefix string
		start  func() hash.Hash
	}{{"sha512-", sha512.New}, {"sha384-", sha512.New384}, {"sha256-", sha256.New}, {"sha1-", sha1.New}} {
		for item := range strings.FieldsSeq(m.Get("dist", "integrity").Text()) {
			if encoded, ok := strings.CutPrefix(item, algorithm.prefix); ok {
				sum, _ := base64.StdEncoding.DecodeString(encoded) // a garbled digest matches nothing
				return algorithm.start(), sum
			}
		}
	}
	if sum, err := hex.DecodeString(m.Get("dist", "shasum").Text()); err == nil && len(sum) == sha1.Size {
		return sha1.New(), sum
	}
	return nil, nil
}

// needs returns the range of each package under some keys, by name.
func (m Manifest) needs(keys ...string) map[string]string {
	needs := map[string]string{}
	for _, key := range keys {
		maps.Copy(needs, m.Get(key).StringMap())
	}
	return needs
}

// Adds names what npm would do by the listing, and that the tarball's package.json does not say: an install
// script, a program or a dependency. It allows for the ways in which publishing respells those. It is "" if there is none.
func (m Manifest) Adds(packageJSON string) string {
	own := parseManifest(packageJSON)
	for _, event := range []string{"preinstall", "install", "postinstall"} {
		ours := own.Get("scripts", event).Text()
		shortened := strings.TrimPrefix(strings.TrimPrefix(ours, "./node_modules/.bin/"), "node_modules/.bin/")
		if !slices.Contains([]string{"", ours, shortened, "node-gyp rebuild"}, m.Get("scripts", event).Text()) {
			return "an install script"
		}
	}
	programs, folder := own.programs(), own.Get("directories", "bin").Text()
	for _, program := range m.programs() {
		inFolder := own.Get("bin") == nil && folder != "" && strings.HasPrefix(program, ProgramPath(folder)+"/")
		if !slices.Contains(programs, program) && !inFolder {
			return "a program"
		}
	}
	kinds := []string{"peerDependencies", "dependencies", "optionalDependencies"}
	declared, bundled := own.needs(kinds...), m.Get("bundleDependencies").Strings() // which npm does not fetch
	for name, wanted := range m.needs(kinds...) {
		ours, isDeclared := declared[name]
		if !isDeclared && !slices.Contains(bundled, name) || sourceIn(wanted) != sourceIn(ours) {
			return "a dependency"
		}
	}
	return ""
}

func (m Manifest) programs() (files []string) {
	bin := m.Get("bin")
	for _, file := range slices.AppendSeq(bin.Strings(), maps.Values(bin.StringMap())) {
		files = append(files, ProgramPath(file))
	}
	return files
}

// ProgramPath returns the file that npm links for a target of "bin": inside the package, however it is spelt.
func ProgramPath(file string) string {
	return path.Join(".", path.Clean("/"+strings.NewReplacer(`\`, "/", ":", "/").Replace(file)))
}

// sourceIn returns the package that an alias stands for, and "" for a range. Publishing respells
// any other address, so those count as one: a package.json that has one holds for that already.
func sourceIn(wanted string) string {
	switch {
	case strings.HasPrefix(wanted, "npm:"):
		return wanted
	case strings.ContainsAny(wanted, ":/"):
		return "an address"
	}
	return ""
}
