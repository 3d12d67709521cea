package pypi

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"trustwarden/internal/files/data"
	"trustwarden/internal/home"
	"trustwarden/internal/problem"
	"trustwarden/internal/source/registry"
)

// The installers, which read different settings and search several indexes differently.
const (
	Pip = "pip" // takes the best version that any index has
	UV  = "uv"  // stops at the first index that has the name
)

// Indexes are where an installer looks: Extra in order, and then Default.
type Indexes struct {
	Default string
	Extra   []string
}

func (x Indexes) isSet() bool { return x.Default != "" || len(x.Extra) > 0 }

// usersIndexes returns the installer that decides, and its settings. That is the
// one asked for, unless it is neither installed nor set up and the other is.
func usersIndexes(ctx context.Context, asked string) (installer string, x Indexes, builtIn string) {
	settings, order := map[string]Indexes{UV: uvIndexes(), Pip: pipIndexes()}, []string{UV, Pip}
	if asked == Pip || asked == "" && settings[Pip].isSet() && !settings[UV].isSet() {
		slices.Reverse(order)
	}
	for _, installer = range order {
		if x = settings[installer]; x.Default != "" {
			return installer, x, ""
		}
		if x.Default = shippedDefault(ctx, installer); x.isSet() {
			return installer, x, x.Default
		}
	}
	return order[0], x, ""
}

func errNoIndex() error {
	return problem.New(problem.Unfinished, "%w your Python index", registry.ErrUnknown).WithHint("install uv or pip, or set UV_DEFAULT_INDEX or PIP_INDEX_URL")
}

// shippedDefault reads the default index from the installer's own help, which is the only place where either prints it.
func shippedDefault(ctx context.Context, installer string) string {
	var help string
	if installer == UV {
		help = registry.AskOnce(ctx, "uv", "tool", "run", "--help")
	} else if help = registry.AskOnce(ctx, "pip3", "download", "--help"); help == "" {
		help = registry.AskOnce(ctx, "pip", "download", "--help")
	}
	_, about, _ := strings.Cut(help, "-i, --index-url")
	about, _, _ = strings.Cut(about, "--extra-index-url")
	for word := range strings.FieldsSeq(about) {
		if word = strings.Trim(word, "<>()."); strings.HasPrefix(word, "http") {
			return word
		}
	}
	return ""
}

// pipIndexes reads pip's files, of which the later wins, and then its variables.
func pipIndexes() Indexes {
	values := map[string]string{}
	for _, file := range pipFiles() {
		text, _ := home.ReadRegular(file, 1<<20)
		readINI(text, values)
	}
	get := func(key, variable string) string {
		return cmp.Or(os.Getenv(variable), values["install."+key], values["global."+key])
	}
	return Indexes{Default: strings.TrimSpace(get("index-url", "PIP_INDEX_URL")), Extra: strings.Fields(get("extra-index-url", "PIP_EXTRA_INDEX_URL"))}
}

func pipFiles() []string {
	named := os.Getenv("PIP_CONFIG_FILE")
	if named == os.DevNull {
		return nil
	}
	dir, _ := os.UserHomeDir()
	own, _ := os.UserConfigDir()
	name, system, user := "pip.conf", []string{"/etc/xdg/pip", "/etc", "/Library/Application Support/pip"},
		[]string{filepath.Join(dir, ".pip"), filepath.Join(configHome(), "pip"), filepath.Join(own, "pip")}
	if runtime.GOOS == "windows" {
		name, system, user[0] = "pip.ini", []string{filepath.Join(os.Getenv("ProgramData"), "pip")}, filepath.Join(dir, "pip")
	}
	if _, err := os.Stat(named); err == nil {
		user = nil
	}
	var files []string
	for _, dir := range slices.Concat(system, user, []string{os.Getenv("VIRTUAL_ENV")}) {
		if filepath.IsAbs(dir) { // a relative one could be the candidate's
			files = append(files, filepath.Join(dir, name))
		}
	}
	return append(files, named)
}

func configHome() string {
	if runtime.GOOS == "windows" {
		return os.Getenv("AppData")
	}
	dir, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(dir, ".config"))
}

// readINI adds each value under "section.key". An indented line goes on from the one before.
func readINI(text string, values map[string]string) {
	var section, key string
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		switch at := strings.IndexAny(trimmed, "=:"); {
		case trimmed == "" || trimmed[0] == '#' || trimmed[0] == ';':
		case trimmed[0] == '[':
			section, key = strings.Trim(trimmed, "[]"), ""
		case key != "" && (line[0] == ' ' || line[0] == '\t') && (at < 0 || strings.HasPrefix(trimmed[at:], "://")):
			values[key] += " " + trimmed
		case at > 0:
			key = section + "." + strings.ReplaceAll(strings.ToLower(strings.TrimSpace(trimmed[:at])), "_", "-")
			values[key] = strings.TrimSpace(trimmed[at+1:])
		}
	}
}

// uvIndexes reads uv's variables and then its files, of which the earlier wins. For a tool, uv reads no project's.
func uvIndexes() Indexes {
	x := Indexes{Default: named(cmp.Or(os.Getenv("UV_DEFAULT_INDEX"), os.Getenv("UV_INDEX_URL")))}
	for index := range strings.FieldsSeq(os.Getenv("UV_INDEX") + " " + os.Getenv("UV_EXTRA_INDEX_URL")) {
		x.Extra = append(x.Extra, named(index))
	}
	files := []string{filepath.Join(configHome(), "uv", "uv.toml"), "/etc/xdg/uv/uv.toml", "/etc/uv/uv.toml", filepath.Join(os.Getenv("ProgramData"), "uv", "uv.toml")}
	files = slices.DeleteFunc(files, func(file string) bool { return !filepath.IsAbs(file) })
	if named := os.Getenv("UV_CONFIG_FILE"); named != "" {
		files = []string{named}
	}
	for _, file := range files {
		text, _ := home.ReadRegular(file, 1<<20)
		doc, _ := data.Parse(data.TOML, text) // uv itself would stop at a broken one
		for _, index := range doc.Root.Get("index").Items() {
			switch address := withLogin(index.Get("name").Text(), index.Get("url").Text()); {
			case index.Get("explicit").True():
			case index.Get("default").True():
				x.Default = cmp.Or(x.Default, address)
			default:
				x.Extra = append(x.Extra, address)
			}
		}
		x.Default, x.Extra = cmp.Or(x.Default, doc.Root.Get("index-url").Text()), append(x.Extra, doc.Root.Get("extra-index-url").Strings()...)
	}
	return x
}

// named returns the address in uv's [NAME=]URL, with the login that the user keeps under that name.
func named(index string) string { return withLogin(splitName(index)) }

func splitName(index string) (name, address string) {
	if name, address, ok := strings.Cut(index, "="); ok && !strings.Contains(name, ":") {
		return name, address
	}
	return "", index
}

func withLogin(name, address string) string {
	prefix := "UV_INDEX_" + strings.ToUpper(strings.NewReplacer("-", "_", ".", "_").Replace(name))
	user, password := os.Getenv(prefix+"_USERNAME"), os.Getenv(prefix+"_PASSWORD")
	u, err := url.Parse(address)
	if err != nil || name == "" || user+password == "" {
		return address
	}
	u.User = url.UserPassword(user, password)
	return u.String()
}
