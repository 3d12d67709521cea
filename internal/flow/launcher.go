package flow

import (
	"cmp"
	"slices"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/value"
)

// A launcher is how one family of package runners is told what to fetch, and from where.
// Its lists hold options, and variables of the environment.
type launcher struct {
	instead string // a package that is fetched in the place of the first operand
	besides string // one that is fetched as well
	index   string // the registry
	extra   string // further registries
	steers  string // what changes the choice in ways that we do not follow
	other   string // the other options that take a value
}

func launcherOf(c *command) (installer string, l launcher) {
	switch {
	case c.name == "pipx":
		return "pip", launcher{
			instead: "--spec", besides: "--with", index: "-i --index-url PIP_INDEX_URL", extra: "PIP_EXTRA_INDEX_URL",
			steers: "--pip-args PIP_CONFIG_FILE PIP_FIND_LINKS PIP_PRE", other: "--python",
		}
	case c.Pin == "==":
		return "uv", launcher{
			instead: "--from", besides: "-w --with", index: "--default-index -i --index-url UV_DEFAULT_INDEX UV_INDEX_URL",
			extra: "--index --extra-index-url UV_INDEX UV_EXTRA_INDEX_URL",
			steers: "-f --find-links --config-file --index-strategy --resolution --prerelease --exclude-newer --no-binary-package " +
				"UV_FIND_LINKS UV_CONFIG_FILE UV_INDEX_STRATEGY UV_RESOLUTION UV_PRERELEASE UV_EXCLUDE_NEWER",
			other: "-p --python --env-file --directory --project --with-requirements --with-editable -c --constraints --overrides --cache-dir --refresh-package",
		}
	}
	return "npm", launcher{
		instead: "-p --package", index: "--registry npm_config_registry NPM_CONFIG_REGISTRY",
		steers: "--userconfig --globalconfig --before --tag npm_config_userconfig NPM_CONFIG_USERCONFIG npm_config_globalconfig NPM_CONFIG_GLOBALCONFIG",
		other:  "--cwd --prefix --cache --loglevel --node-options -w --workspace",
	}
}

func (l launcher) valued() string {
	return strings.Join([]string{l.instead, l.besides, l.index, l.extra, l.steers, l.other}, " ")
}

// settingsOf returns every value that own, a runner's own options, or the candidate's environment has for the names.
func (f *frame) settingsOf(own *command, names string) (values []string) {
	list := strings.Fields(names)
	for i, word := range own.words {
		if flag, text, joined := strings.Cut(word, "="); slices.Contains(list, flag) && joined {
			values = append(values, text)
		} else if slices.Contains(list, flag) && strings.HasPrefix(flag, "-") {
			values = append(values, own.word(i+1))
		}
	}
	for _, name := range list {
		if s := cmp.Or(f.scope.holder(name), f.proc.env.holder(name)); s != nil {
			values = append(values, f.word(s.Cell(name).Value))
		}
	}
	return values
}

// launchOf returns how spec is fetched, or nil if the command does not settle that.
func (f *frame) launchOf(own *command, spec string) *fact.Launch {
	installer, l := launcherOf(own)
	indexes := slices.Compact(f.settingsOf(own, l.index))
	launch := &fact.Launch{Installer: installer, Spec: spec, Registry: cmp.Or(indexes...)}
	for _, list := range f.settingsOf(own, l.extra) {
		launch.Extra = append(launch.Extra, strings.Fields(list)...)
	}
	unsure := len(indexes) > 1 || installer == "npm" && f.redirectsNPM(own, strings.Fields(l.index))
	if unsure || len(f.settingsOf(own, l.steers)) > 0 || value.HasHole(spec+launch.Registry+strings.Join(launch.Extra, "")) {
		return nil
	}
	return launch
}

// redirectsNPM reports whether a registry or a file of settings is named in any way but the known ones. npm takes
// a scope's registry, an option that is cut short and a variable in any case, and its kin have their own spellings.
func (f *frame) redirectsNPM(own *command, known []string) bool {
	redirects := func(name string, prefixes ...string) bool {
		lower := strings.ToLower(name)
		return !slices.Contains(known, name) && slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(lower, prefix) }) &&
			slices.ContainsFunc([]string{"registry", "-reg", "userc", "globalc"}, func(part string) bool { return strings.Contains(lower, part) })
	}
	for _, s := range []*scope{f.scope, f.proc.env} {
		for ; s != nil; s = s.parent {
			for name := range s.Fields() {
				if redirects(name, "npm_config_", "pnpm_config_", "bun_config_", "yarn_") {
					return true
				}
			}
		}
	}
	return slices.ContainsFunc(own.words, func(word string) bool {
		option, _, _ := strings.Cut(word, "=")
		return redirects(option, "-")
	})
}

// pinnedForm returns how to write spec so that it cannot move. mark is what the runner puts before a version.
func pinnedForm(spec, name, mark string) string {
	place, fragment, _ := strings.Cut(spec, "#")
	switch last := strings.LastIndexByte(place, '/'); {
	case !strings.Contains(spec, "git+") && !strings.HasPrefix(spec, "github:"):
		return name + mark + "<version>"
	case mark != "==":
		return place + "#<commit>"
	case strings.Contains(place[last+1:], "@"):
		place = place[:strings.LastIndexByte(place, '@')]
	}
	return strings.TrimSuffix(place+"@<commit>#"+fragment, "#")
}
