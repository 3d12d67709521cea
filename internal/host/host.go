// Package host knows the agent hosts: how each is told to install something, how
// to tell it to install only what was vetted, and where it keeps what is installed.
// Each host has one file. [Parse] and [ParseScript] are pure: they run nothing,
// and touch neither the disk nor the network.
package host

import (
	"slices"
	"strings"

	"trustwarden/internal/files/match"
)

// A Host is a program that loads extensions.
type Host struct {
	Name  string // as --host takes it
	Title string

	// Skills is the user's folder of skills, and Agent is the host's name to the
	// skills installer. Both are empty if it loads none from disk.
	Skills, Agent string

	// A plugin is installed by AddMarketplace and then InstallPlugin, or else by InstallFolder.
	AddMarketplace, InstallPlugin, InstallFolder string
	// Catalogs are the files in which it looks for a marketplace's plugins, in order.
	Catalogs []string

	// Manifests are those of a plugin or marketplace that was made for it.
	Manifests []string
	// owns lists the folders and files of a candidate that are its own, and reads those of other hosts' that it loads too.
	owns, reads string

	// Config is the file that a block of servers goes in.
	Config string

	places func(Machine) []Place
	// Hook is nil unless it can ask a program before each tool call.
	Hook *Hook

	grammars []grammar
	link     func(address string) (Install, bool)
	// addServer returns the command that adds a server, or nil if no command says all of it.
	addServer func(s Server, flags []string) []string
	block     func(servers []Server, inputs any) string
}

// Default is the host that terms are for when nothing names another.
const Default = "claude-code"

func all() []*Host {
	return []*Host{&claudeCode, &claudeDesktop, &codex, &cursor, &gemini, &copilot, &vscode, &opencode, &windsurf}
}

// Names lists the hosts.
func Names() []string {
	var names []string
	for _, h := range all() {
		names = append(names, h.Name)
	}
	return names
}

// Named returns the host of that name, or nil.
func Named(name string) *Host {
	hosts := all()
	if i := slices.IndexFunc(hosts, func(h *Host) bool { return h.Name == name }); i >= 0 {
		return hosts[i]
	}
	return nil
}

// Catalogs lists the files in which any host looks for a marketplace's plugins.
func Catalogs() (files []string) {
	for _, h := range all() {
		for _, file := range h.Catalogs {
			if !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
	}
	return files
}

// MadeFor returns the first host whose own manifest a candidate has, or nil.
func MadeFor(has func(file string) bool) *Host {
	for _, h := range all() {
		if slices.ContainsFunc(h.Manifests, has) {
			return h
		}
	}
	return nil
}

// Foreign returns the part of a file's path that makes it another host's and one that h does not load, or "".
func (h *Host) Foreign(file string) (place string) {
	file = "/" + strings.ToLower(file) + "/"
	for _, other := range all() {
		for own := range strings.FieldsSeq(other.owns) {
			switch {
			case !strings.Contains(file, "/"+own+"/"):
			case other == h || match.Among(own, h.reads):
				return ""
			default:
				place = own
			}
		}
	}
	return place
}
