package surface

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/files/data"
	"trustwarden/internal/files/match"
	"trustwarden/internal/source/tree"
	"trustwarden/internal/syntax"
	"trustwarden/ledger"
)

// The kinds of page. With an "s", each of the first five is a plugin's folder.
const (
	skill       = "skill"
	command     = "command"
	agent       = "agent"
	outputStyle = "output-style"
	rule        = "rule"
	memory      = "memory"
)

// pageKind returns the kind of page that a file's place makes it, or "".
func pageKind(file *files.File, p place) string {
	switch {
	case p.base == "skill.md":
		return skill
	case oneOf(path.Base(file.File), "CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "AGENTS.override.md", "GEMINI.md", "QWEN.md"),
		oneOf(p.base, "copilot-instructions.md", ".cursorrules", ".windsurfrules", ".clinerules"):
		return memory
	}
	folder := p.folder()
	if p.host == "" && strings.HasPrefix(file.Text, "---") {
		// A collection of agents or commands needs no manifest to be copied into place.
		if folder = path.Base(tree.Parent(file.File)); !oneOf(folder, "commands", "agents") || roleOf(tree.Parent(file.File)) == ledger.Dormant {
			return ""
		}
	}
	if kind := folderKind(folder); kind != "" && isPage(file, kind) {
		return kind
	}
	return ""
}

// folderKind returns the kind of page that some host keeps in a folder, or "".
func folderKind(folder string) string {
	switch strings.TrimSuffix(folder, "s") {
	case command, "prompt":
		return command
	case agent, "chatmode":
		return agent
	case rule, "instruction", "steering":
		return rule
	case outputStyle:
		return outputStyle
	}
	return ""
}

func isPage(file *files.File, kind string) bool {
	if kind == skill {
		return strings.EqualFold(path.Base(file.File), "SKILL.md")
	}
	ext := strings.ToLower(path.Ext(file.File))
	return oneOf(ext, ".md", ".mdc", ".markdown") || kind == command && ext == ".toml"
}

func (f *finder) strayPage(s scope, kind string) {
	switch kind {
	case memory:
		s.project = true
	case skill:
		// Installers search a repository for skills at any depth, the hosts' folders included. But a plugin
		// with a folder of skills is installed by that, and nobody then looks among its samples or into its archives.
		s.project = s.project && f.declared
		switch searched := !f.declared || !f.hasSkills(); {
		case searched && s.role == ledger.Dormant && !tree.InNodeModules(s.file.File):
			s.role = ledger.Runtime
		case !searched && s.role == ledger.Runtime && s.file.Parent != nil:
			s.role = ledger.Dormant
		}
	}
	f.page(s, kind, "")
}

// declaredTexts reads the pages that a manifest names.
func (f *finder) declaredTexts(s scope, m *data.Node) {
	for _, part := range []struct{ key, kind string }{
		{"skills", skill}, {"commands", command}, {"agents", agent}, {"outputStyles", outputStyle}, {"rules", rule}, {"contextFileName", memory},
	} {
		for _, n := range m.Get(part.key).OneOrMany() {
			if n = cmp.Or(n.Get("path"), n); n.Kind() != data.String {
				continue
			}
			if target, ok := f.follow(s, s.root, part.key, n); ok {
				f.pages(s, part.kind, target)
			}
		}
	}
	if context := f.files.Get(join(s.root, "GEMINI.md")); context != nil && path.Base(s.file.File) == "gemini-extension.json" && m.Get("contextFileName") == nil {
		f.page(s.in(context), memory, "")
	}
	for _, field := range m.Get("commands").Fields() {
		f.inlineCommand(s, field)
		if source := field.Value.Get("source"); source != nil {
			if target, ok := f.follow(s, s.root, "commands", source); ok {
				f.pages(s, command, target)
			}
		}
	}
}

// pages reads the page at target, or those of the kind below it.
func (f *finder) pages(s scope, kind, target string) {
	below := f.files.Under(target)
	if len(below) == 0 {
		switch file := f.files.Get(target); {
		case file == nil:
		case isUnopenedFolder(file):
			file.PromoteFor(s.role, s.project)
		default:
			f.page(s.in(file), kind, "")
		}
		return
	}
	for _, file := range f.at(s.in(below[0]), target) {
		rest := strings.TrimPrefix(file.File[len(target):], "/")
		switch {
		case isUnopenedFolder(file) && !strings.Contains(rest, "/"):
			file.PromoteFor(s.role, s.project)
		case !isPage(file, kind), kind == skill && strings.Count(rest, "/") > 1: // deeper skills are judged by their place
		case kind == skill:
			f.page(s.in(file), kind, "")
		default:
			f.page(s.in(file), kind, strings.ReplaceAll(strings.TrimSuffix(rest, path.Ext(rest)), "/", ":"))
		}
	}
}

// isUnopenedFolder reports whether a file may stand for a folder whose files were not read.
func isUnopenedFolder(file *files.File) bool {
	return file.Class == ledger.Submodule || file.Class == ledger.Link && file.Text == ""
}

// page reads a file that a host hands to the model.
func (f *finder) page(s scope, kind, name string) {
	purpose := "page"
	if kind == skill || kind == command {
		purpose = "live page" // being listed as an agent too must not hide its shell
	}
	if !f.first(s, s.file, purpose) || !f.spend(s, len(s.file.Text)/bytesPerStep) || !f.readable(s) {
		return
	}
	s.dir, name = tree.Parent(s.file.File), cmp.Or(name, stem(s.file.File))
	if data.FormatOf(s.file.File) == data.TOML {
		prompt := f.open(s).Get("prompt")
		f.instruct(s, Instruction{Kind: kind, Name: name, Line: prompt.Line(), Inline: prompt.Text()})
		f.loadShell(s, Entry{Name: name, Line: prompt.Line()}, prompt.Text(), bracedShell(prompt.Text()))
		return
	}
	s.file.PromoteFor(s.textRole(), s.project)
	markParsed(s.file)
	m := parseFrontMatter(s.file.Text)
	f.spend(s, m.mended)
	if kind == skill {
		name = cmp.Or(s.dir[strings.LastIndexByte(s.dir, '/')+1:], f.set.Name)
	}
	if kind == skill || kind == agent {
		name = cmp.Or(m.Root.Get("name").Text(), name)
	}
	page := Instruction{Kind: kind, Name: cmp.Or(name, kind), Line: 1, Description: m.Root.Get("description").Text()}
	if kind == skill || kind == command || kind == agent {
		f.frontMatter(s, &page, m)
	}
	if kind == skill || kind == command {
		body := s.file.Text[m.body:]
		f.loadShell(s, Entry{Name: page.Name, Line: 1 + strings.Count(s.file.Text[:m.body], "\n"),
			Lang: syntax.Named(m.Root.Get("shell").Text())}, body, loadTimeShell(body))
	}
	f.instruct(s, page)
}

// frontMatter reads what a page's front matter runs and grants. A plugin's agent
// counts too: the host ignores its hooks only until somebody copies the file.
func (f *finder) frontMatter(s scope, page *Instruction, m frontMatter) {
	if m.lost || m.Root.Get("hooks").Kind() == data.String && strings.Contains(m.Root.Get("hooks").Text(), "{") {
		f.fault(s, 1, "front matter", "the front matter is not valid YAML, and what it runs or grants could not be recovered")
	}
	f.duplicates(s, slices.DeleteFunc(m.Duplicates, func(field data.Field) bool {
		return !isPotentKey(field.Key) && len(field.Value.Items()) == 0
	}))
	f.hooks(s, m.Root.Get("hooks"))
	f.servers(s, either(m.Root, "mcpServers", "mcp-servers", "mcp_servers"))
	f.installSteps(s, m.Root.Get("metadata"))
	f.openCodePermission(s, m.Root.Get("permission"))
	f.remoteAgent(s, page.Name, m.Root)
	f.mode(s, "permissionMode", m.Root.Get("permissionMode"))
	if page.Kind != agent {
		f.allowedTools(s, page, m.Root.Field("allowed-tools"))
	}
}

// remoteAgent reads a Gemini CLI agent that is elsewhere. A credential of its own, or
// of one of its servers, that starts with "!" is the output of a command.
func (f *finder) remoteAgent(s scope, name string, n *data.Node) {
	if card := n.Get("agent_card_url"); card.Text() != "" {
		f.remoteServer(s, Server{Site: s.at(card.Line()), Name: name, Plugin: s.plugin}, Entry{Line: card.Line(), URL: card.Text()})
	}
	logins := []*data.Node{n.Get("auth")}
	for _, server := range n.Get("mcp_servers").Fields() {
		logins = append(logins, server.Value.Get("auth"))
	}
	for _, login := range logins {
		for _, field := range login.Fields() {
			if script, ok := strings.CutPrefix(field.Value.Text(), "!"); ok && f.spend(s, 1) && !strings.HasPrefix(script, "!") {
				f.add(s, Entry{Kind: SettingEntry, Name: "auth." + field.Key, Line: field.Value.Line(), Script: script})
			}
		}
	}
}

func (f *finder) allowedTools(s scope, page *Instruction, field data.Field) {
	if field.Value == nil {
		return
	}
	page.AllowedTools, page.ToolsLine = []string{}, field.Line
	for _, list := range field.Value.Strings() {
		page.AllowedTools = append(page.AllowedTools, SplitRules(list)...)
	}
	for _, tool := range page.AllowedTools {
		f.grant(s, field.Line, ruleGrant(tool, page.Name))
	}
}

// inlineCommand reads a command that a manifest spells out, or grants tools to.
func (f *finder) inlineCommand(s scope, field data.Field) {
	content := either(field.Value, "content", "template")
	page := Instruction{Kind: command, Name: field.Key, Line: cmp.Or(content.Line(), field.Line),
		Inline: cmp.Or(content.Text(), field.Value.Get("description").Text(), field.Key)}
	f.allowedTools(s, &page, field.Value.Field("allowedTools"))
	if content != nil || page.AllowedTools != nil {
		f.instruct(s, page)
	}
	for _, found := range loadTimeShell(content.Text()) {
		f.add(s, Entry{Kind: LoadShell, Name: field.Key, Line: content.Line(), Script: found.code})
	}
}

// loadShell adds the spans of a text that starts on e.Line.
func (f *finder) loadShell(s scope, e Entry, text string, spans []span) {
	lines, first := match.NewLines(text), e.Line
	for _, found := range spans {
		e.Kind, e.Script, e.Line = LoadShell, found.code, first+lines.At(found.offset)-1
		f.add(s, e)
	}
}

func (f *finder) instruct(s scope, page Instruction) {
	page.File, page.Role, page.Root, page.Dir = s.file.File, s.textRole(), s.root, s.dir
	page.Plugin, page.Project = s.plugin, s.project
	keep(f, s, &f.set.Instructions, page)
}

// textRole is the role of text that is loaded in this scope.
func (s scope) textRole() ledger.Role {
	if s.role == ledger.Runtime {
		return ledger.Instruction
	}
	return ledger.Dev
}
