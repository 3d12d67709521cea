package surface

import (
	"cmp"
	"path"

	"trustwarden/internal/files/data"
	"trustwarden/internal/source/tree"
)

// installSteps reads the tools that OpenClaw and its kin offer to install for a skill.
// They are under the host's name in the metadata, and that name has changed twice.
func (f *finder) installSteps(s scope, metadata *data.Node) {
	for _, host := range metadata.Fields() {
		for _, step := range host.Value.Get("install").Items() {
			name := either(step, "package", "formula", "cask", "module", "url")
			if name.Text() == "" {
				continue
			}
			e := Entry{Kind: InstallScript, Name: "install step", Line: name.Line()}
			switch step.Get("kind").Text() {
			case "node", "npm":
				e.Argv = []string{"npm", "install", "--global", name.Text()}
			case "uv":
				e.Argv = []string{"uv", "tool", "install", name.Text()}
			case "go", "brew", "cargo", "pip":
				e.Argv = []string{step.Get("kind").Text(), "install", name.Text()}
			default:
				f.depend(s, name.Line(), "binary", name.Text())
				if e.URL = step.Get("url").Text(); e.URL == "" {
					continue
				}
			}
			f.add(s, e)
		}
	}
}

// hookFolder reads an OpenClaw hook: a HOOK.md that names the events, and a handler beside it.
func (f *finder) hookFolder(s scope) {
	s.dir = tree.Parent(s.file.File)
	var events []*data.Node
	for _, host := range parseFrontMatter(s.file.Text).Root.Get("metadata").Fields() {
		events = append(events, host.Value.Get("events").OneOrMany()...)
	}
	for _, name := range []string{"handler.ts", "handler.js", "index.ts", "index.js"} {
		handler := f.files.Get(join(s.dir, name))
		if handler == nil {
			continue
		}
		s.file.PromoteFor(s.role, s.project)
		for i := range max(len(events), 1) {
			event, line := path.Base(s.dir), 1
			if i < len(events) {
				event, line = cmp.Or(events[i].Text(), event), events[i].Line()
			}
			when := trigger(event, "")
			when.Type = "command"
			f.add(s, Entry{Kind: HookEntry, Name: event, Line: line, Path: handler.File, Hook: &when})
		}
	}
}
