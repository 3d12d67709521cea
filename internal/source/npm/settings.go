package npm

import (
	"cmp"
	"context"
	"encoding/base64"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"trustwarden/internal/home"
	"trustwarden/internal/source/registry"
)

// settings are the texts of the files that npm reads, the strongest first. A
// project's .npmrc is never among them, since it may be the candidate's.
type settings []string

func readSettings(files ...string) settings {
	texts := make(settings, len(files))
	for i, file := range files {
		texts[i], _ = home.ReadRegular(file, 1<<20)
	}
	return texts
}

func userSettings() settings { return readSettings(userFile()) }

// allSettings adds the global file, which may cost a run of npm to find.
func allSettings(ctx context.Context) settings {
	user := userSettings()
	return append(user, readSettings(globalFile(ctx, user))...)
}

// get returns key from the environment or the first file that has it, or "".
func (s settings) get(key string) string {
	value := fromEnvironment(key)
	for _, text := range s {
		value = cmp.Or(value, valueIn(text, key))
	}
	return value
}

func valueIn(text, key string) (value string) {
	for line := range strings.FieldsFuncSeq(strings.TrimPrefix(text, "\ufeff"), func(r rune) bool { return r == '\n' || r == '\r' }) {
		if strings.HasPrefix(line, "[") { // keys in a section are not npm's
			break
		}
		if name, rest, _ := strings.Cut(line, "="); iniValue(strings.TrimSpace(name)) == key {
			value = iniValue(strings.TrimSpace(rest))
		}
	}
	return value
}

func iniValue(text string) string {
	if unquoted := strings.Trim(text, `"'`); len(unquoted) == len(text)-2 {
		text = unquoted
	} else if i := strings.IndexAny(text, ";#"); i >= 0 {
		text = strings.TrimSpace(text[:i])
	}
	var value strings.Builder
	for {
		before, rest, opened := strings.Cut(text, "${")
		name, after, closed := strings.Cut(rest, "}")
		if !opened || !closed {
			return value.String() + text
		}
		value.WriteString(before + os.Getenv(strings.TrimSuffix(name, "?")))
		text = after
	}
}

func fromEnvironment(key string) string {
	key = strings.ReplaceAll(key, "-", "_")
	return cmp.Or(os.Getenv("npm_config_"+key), os.Getenv("NPM_CONFIG_"+strings.ToUpper(key)))
}

func userFile() string {
	if file := fromEnvironment("userconfig"); file != "" {
		return file
	}
	dir, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, ".npmrc")
}

func globalFile(ctx context.Context, user settings) string {
	file := user.get("globalconfig")
	if prefix := user.get("prefix"); file == "" && prefix != "" {
		file = filepath.Join(prefix, "etc", "npmrc")
	}
	if below, ok := strings.CutPrefix(filepath.ToSlash(file), "~/"); ok {
		dir, _ := os.UserHomeDir()
		return filepath.Join(dir, below)
	}
	program, err := exec.LookPath("npm")
	if file != "" || err != nil {
		return file
	}
	if prefix, root := installation(program); root != "" && !steered() {
		if _, plain := registryIn(filepath.Join(root, "npmrc")); plain {
			return filepath.Join(prefix, "etc", "npmrc")
		}
	}
	return registry.AskOnce(ctx, program, "config", "get", "globalconfig")
}

// authorisation returns the header value that the user keeps for a registry, or "".
// The longest part of its address that has a login decides.
func (s settings) authorisation(at *url.URL) string {
	for key := "//" + at.Host + at.Path; key != "//"; {
		user, password := s.get(key+":username"), s.get(key+":_password")
		switch token, pair := s.get(key+":_authToken"), s.get(key+":_auth"); {
		case token != "":
			return "Bearer " + token
		case pair != "":
			return "Basic " + pair
		case user != "" && password != "":
			plain, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(password, "=")) // a garbled one is refused there
			return "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+string(plain)))
		}
		key = key[:min(strings.LastIndexByte(key, '/')+1, len(key)-1)]
	}
	return ""
}
