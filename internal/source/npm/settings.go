package npm

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"trustwarden/internal/home"
)

// setting returns key from the environment or the user's own .npmrc, or "".
func setting(key string) string {
	if value := fromEnvironment(key); value != "" {
		return value
	}
	text, _ := home.ReadRegular(userFile(), 1<<20)
	var value string
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		if strings.HasPrefix(line, "[") { // keys in a section are not npm's
			break
		}
		if name, rest, _ := strings.Cut(line, "="); strings.TrimSpace(name) == key {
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

// authorisation returns the header value that the user keeps for registry, or "".
func authorisation(registry *url.URL) string {
	for dir := registry.Path; dir != ""; dir = dir[:strings.LastIndexByte(dir[:len(dir)-1], '/')+1] {
		prefix := "//" + registry.Host + dir
		if token := setting(prefix + ":_authToken"); token != "" {
			return "Bearer " + token
		}
		if pair := setting(prefix + ":_auth"); pair != "" {
			return "Basic " + pair
		}
	}
	return ""
}
