package npm

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"trustwarden/internal/home"
)

// predict returns what the npm at program would answer, from the files that it
// would read. It knows only the standard layout and plain settings; for anything
// else it returns "", and npm has to be asked.
func predict(program string) string {
	prefix, root := installation(program)
	if root == "" || steered() {
		return ""
	}
	var address string
	for _, file := range []string{userFile(), filepath.Join(prefix, "etc", "npmrc"), filepath.Join(root, "npmrc")} {
		value, plain := registryIn(file)
		if !plain {
			return ""
		}
		address = cmp.Or(address, value)
	}
	if address == "" {
		address = shippedDefault(root)
	}
	if _, err := parseRegistry(address); err != nil {
		return ""
	}
	return address
}

// installation returns node's prefix and npm's folder, if program is the npm that
// came with the node that would run it, and not a version manager's shim.
func installation(program string) (prefix, root string) {
	node, err := exec.LookPath("node")
	if err != nil {
		return "", ""
	}
	node, nodeErr := filepath.EvalSymlinks(node)
	script, scriptErr := filepath.EvalSymlinks(program)
	prefix = filepath.Dir(filepath.Dir(node))
	root = filepath.Join(prefix, "lib", "node_modules", "npm")
	if nodeErr != nil || scriptErr != nil || script != filepath.Join(root, "bin", "npm-cli.js") {
		return "", ""
	}
	return prefix, root
}

// movesSettings reports whether a setting changes which files npm reads.
func movesSettings(key string) bool {
	return key == "prefix" || key == "globalconfig" || key == "userconfig"
}

// steered reports whether the environment has a say in npm's answer.
func steered() bool {
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		key, isNpm := strings.CutPrefix(strings.ToLower(name), "npm_config_")
		if value != "" && (isNpm && (key == "registry" || movesSettings(key)) || name == "PREFIX" || name == "DESTDIR" || name == "NODE_OPTIONS") {
			return true
		}
	}
	return os.Getenv("HOME") == ""
}

// registryIn returns the registry that an npmrc sets, if any, and whether all that
// bears on it is written without quotes, escapes, variables or sections.
func registryIn(file string) (address string, plain bool) {
	const special = "\"'\\$[;#\ufeff\x00"
	text, err := home.ReadRegular(file, 1<<20)
	if err != nil {
		return "", errors.Is(err, fs.ErrNotExist)
	}
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		key, value, _ := strings.Cut(line, "=")
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		switch {
		case key == "" || key[0] == ';' || key[0] == '#':
		case strings.ContainsAny(key, special) || movesSettings(key):
			return "", false
		case key == "registry":
			if address = value; value == "" || strings.ContainsAny(value, special+"@ ") {
				return "", false
			}
		}
	}
	return address, true
}

// shippedDefault reads the default from npm's own definition of the setting.
func shippedDefault(root string) string {
	text, _ := home.ReadRegular(filepath.Join(root, "node_modules", "@npmcli", "config", "lib", "definitions", "definitions.js"), 1<<20)
	_, definition, _ := strings.Cut(text, " registry: new Definition('registry', {")
	quoted, isFirst := strings.CutPrefix(strings.TrimSpace(definition), "default: '")
	address, rest, _ := strings.Cut(quoted, "'")
	if !isFirst || !strings.HasPrefix(rest, ",") {
		return ""
	}
	return address
}
